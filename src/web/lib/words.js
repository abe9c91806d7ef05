// Wording that every screen shares.

import { el } from "./dom.js";

const AND = new Intl.ListFormat("en-GB");

/**
 * As "Ana, Bo and Cy".
 * @param {string[]} names
 */
export function listed(names) {
  return AND.format(names);
}

/**
 * As "1 spell" or "1,200 spells".
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun, plural = `${noun}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** @param {unknown} error Whatever was thrown. */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The messages of the server and of the WebAssembly core start in lower case and have no full stop.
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
  return distinctName(players.find((seated) => seated.player === player)?.name ?? `Player ${player}`, player);
}

/**
 * A player's name, which cannot be taken for the server's.
 * @param {string} name
 * @param {number} player
 */
export function distinctName(name, player) {
  return isTheServers(name) ? `${name} (player ${player})` : name;
}

/**
 * The server and the core put notation and the names of fields between backticks.
 * @param {string} message
 */
export function withCode(message) {
  return message.split("`").map((part, index) => (index % 2 === 1 ? el("code", {}, part) : part));
}
