// Refusals in a player's words. The server's own are for those who write requests, and name fields and ids.

import { sentence } from "./words.js";

/**
 * A sentence for each code. A function makes one from the refusal's facts and the server's words, or gives nothing
 * if this refusal is not its game's, as an `invalid_command` may not be.
 * @typedef {Record<string, string | ((facts: Record<string, any>, detail: string) => string | undefined)>} Refusals
 */

/**
 * For a refusal that the server already words for players.
 * @param {unknown} _facts
 * @param {string} detail
 */
export const asTold = (_facts, detail) => sentence(detail);

/** @type {Map<string, Refusals>} By whose they are. */
const known = new Map();
let preferred = "";

/**
 * @param {string} owner
 * @param {Refusals} refusals
 */
export function addRefusals(owner, refusals) {
  known.set(owner, refusals);
}

/**
 * Two games may share a code, and the one on the screen is then asked first.
 * @param {string} owner
 */
export function preferRefusals(owner) {
  preferred = owner;
}

/**
 * Nothing for a code that no game knows, such as one of the client's own.
 * @param {string} code
 * @param {string} detail
 * @param {Record<string, any>} facts
 */
export function wordsFor(code, detail, facts) {
  for (const refusals of [known.get(preferred), ...known.values()]) {
    const words = refusals?.[code];
    const text = typeof words === "function" ? words(facts, detail) : words;
    if (text) return text;
  }
  return undefined;
}
