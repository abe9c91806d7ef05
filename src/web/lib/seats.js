// The games that this browser has played or watched.

import { load, save } from "./storage.js";

/**
 * @typedef {object} Seat
 * @property {string} [token] A member's token, or a private session's read-only one.
 * @property {string} [name] The session's name.
 * @property {string} [playerName] Absent for a spectator.
 * @property {string} [key] The server's key when it was first seen. Receipts must verify with it.
 * @property {string} [playerKey] The secret key that signs this seat's commands, if it signs them.
 * @property {boolean} [closed]
 * @property {string} [witnessKey] The public key of this browser's witness in that game.
 * @property {number} [witnessesRetired] How many earlier ones the player has given up.
 * @property {number} [visited] Unix milliseconds.
 */

/** @returns {Record<string, Seat>} By session id. */
export function seats() {
  return load("seats", {});
}

/**
 * @param {string} id
 * @param {Seat} changes
 */
export function keepSeat(id, changes) {
  save("seats", { ...seats(), [id]: { ...seats()[id], ...changes } });
}

/**
 * The secrets of unrevealed rolls stay, since a personal link can bring the seat back but not them.
 * @param {string} id
 */
export function forgetSeat(id) {
  save("seats", { ...seats(), [id]: undefined });
  save(`receipt.${id}`, null);
  save(`drawn.${id}`, null);
}
