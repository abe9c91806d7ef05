// A player's counter: their initial, on a colour that follows from their number.

import { el } from "./dom.js";

/** The golden angle, which keeps any number of hues apart. */
const HUE_STEP = 137.5;

/** @param {number} player */
export function colourOf(player) {
  return `hsl(${(38 + (player - 1) * HUE_STEP) % 360} 55% 72%)`;
}

/**
 * @param {number} player
 * @param {string} name
 */
export function avatar(player, name) {
  const style = { background: colourOf(player) };
  return el("span", { class: "avatar", style, "aria-hidden": "true" }, [...name][0]?.toUpperCase());
}
