// The tabs of a session by name, and the game that this browser last played in it.

import { GAMES } from "../games/index.js";
import { load, save } from "../lib/storage.js";

/** In the order of the tabs. */
export const TITLES = new Map([...GAMES.map(({ name, title }) => /** @type {const} */ ([name, title])), ["history", "History"], ["players", "Players"]]);

/** @param {import("./presence.js").Present} present */
export function whereabouts({ place, away }) {
  const title = TITLES.get(place ?? "");
  return away ? "away" : title ? `in ${title}` : "here";
}

/**
 * @param {string} id
 * @param {string} tab
 */
export function rememberTab(id, tab) {
  save(`tab.${id}`, tab);
  if (GAMES.some(({ name }) => name === tab)) save(`game.${id}`, tab);
}

/** @param {string} id */
export function lastTab(id) {
  const tab = load(`tab.${id}`, "");
  return TITLES.has(tab) ? tab : GAMES[0].name;
}

/** @param {string} id */
export function lastGame(id) {
  return GAMES.find(({ name }) => name === load(`game.${id}`, "")) ?? GAMES[0];
}
