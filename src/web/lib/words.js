// The server and the WebAssembly core word their messages alike.

import { el } from "./dom.js";

/**
 * Their messages start in lower case and have no full stop.
 * @param {string} text
 */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
}

/**
 * Whether a player's name would pass for the server's.
 * @param {string} name
 */
export function isTheServers(name) {
  return name.toLowerCase().replace(/[^a-z0-9]/g, "") === "theserver";
}

/**
 * @param {{player: number, name: string}[]} players
 * @param {number} player
 */
export function nameAmong(players, player) {
  if (player === 0) return "The server";
  const name = players.find((seated) => seated.player === player)?.name ?? `Player ${player}`;
  return isTheServers(name) ? `${name} (player ${player})` : name;
}

/**
 * They put notation and the names of fields between backticks.
 * @param {string} message
 */
export function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 === 1 ? el("code", {}, part) : part));
}
