// Who witnessed a draw, in words.

import { listed } from "../lib/words.js";

/** @typedef {{player: number, key: string}} Named A witness, and the seat that the server says it has. */
/** @typedef {{by: Named[], missed: Named[], pledge: number, link: string}} Witnessed */

/**
 * The witnesses whose shares count. The sender's own protects nobody else.
 * @param {{actor: number, witnessed?: Witnessed}} event
 */
export function othersOf({ actor, witnessed }) {
  return witnessed?.by.filter(({ player }) => player !== actor) ?? [];
}

/**
 * @param {{actor: number, witnessed?: Witnessed}} event One that drew.
 * @param {(witness: Named) => string} nameOf
 * @returns {{standing: "witnessed" | "unwitnessed" | "missed", text: string}}
 */
export function witnessesOf(event, nameOf) {
  const [others, missed] = [othersOf(event), event.witnessed?.missed ?? []];
  const names = (/** @type {Named[]} */ witnesses) => listed(witnesses.map(nameOf));
  if (missed.length > 0) return { standing: "missed", text: `Missed by ${names(missed)}` };
  if (others.length > 0) return { standing: "witnessed", text: `Witnessed by ${names(others)}` };
  return { standing: "unwitnessed", text: "No witness" };
}

export const MEANINGS = {
  witnessed: "Unless every witness helped, nobody could foresee or choose this result, not even with the server's key.",
  unwitnessed: "Whoever holds the server's key could have foreseen this result.",
  missed: "A witness is logged as not answering in time, so whoever holds the server's key may have picked this result.",
};
