// What the checks of a player's own receipts found, in a player's words.

import { load, save } from "./storage.js";
import { sentence } from "./words.js";

/** How many of this browser's latest draws in one game are remembered. */
const REMEMBERED = 256;

/** @type {Record<string, string>} */
const WORDS = {
  "nonce-moved":
    "Other draws were logged in your name first. If you played on another device, all is well. If not, look in History: the server may have rolled this more than once.",
  "seed-unchecked": "The server says that this was rolled earlier. Unless you sent it then, the server could have chosen the result.",
  "chain-replaced": "The server replaced the secret that it had promised for your rolls, as it does after a restore from a backup.",
  "required-changed": "The host changed the required witnesses just before this draw.",
  "witness-saw-loss": "A witness has seen a restore take moves back, so this draw may be a second try.",
};

export class SenderWarnings {
  #name;
  #nextNonce;

  /**
   * @param {string} id The session's.
   * @param {{player: number, nonce?: number} | null} me
   */
  constructor(id, me) {
    this.#name = `drawn.${id}`;
    this.#nextNonce = me?.nonce ?? 1;
  }

  /**
   * Give it every command of this tab. Draws that its other tabs made are no cause for a warning.
   * @param {{code: string, message: string}[]} warnings
   * @param {{nonce: number}} [draw]
   */
  wordsFor(warnings, draw) {
    const skippedOnlyOwn = draw !== undefined && this.#note(draw.nonce);
    // A missed draw is told to the whole table, by `witness/banner.js`.
    const told = warnings.filter(({ code }) => code !== "witness-missed" && !(code === "nonce-moved" && skippedOnlyOwn));
    return told.map(({ code, message }) => WORDS[code] ?? sentence(message));
  }

  /**
   * @param {number} nonce
   * @returns {boolean} Whether draws came between this tab's last one and this, and this browser made them all.
   */
  #note(nonce) {
    const earlier = load(this.#name, /** @type {number[]} */ ([])).filter((own) => own < nonce);
    const from = this.#nextNonce;
    save(this.#name, [...earlier, nonce].slice(-REMEMBERED));
    this.#nextNonce = nonce + 1;
    return nonce > from && earlier.filter((own) => own >= from).length === nonce - from;
  }
}
