// What a check found of witnesses.

import { el } from "../../lib/dom.js";
import { MEANINGS, witnessesOf } from "../../witness/words.js";

/** @typedef {import("/assets/astragal/src/index.js").Report} Report */

/** @param {import("/assets/astragal/src/index.js").Verified["event"]} event */
export function witnessesOfDraw(event) {
  if (!event.draw) return [];
  const { actor, witnessed } = /** @type {import("../../lib/table.js").LogEvent} */ (event);
  const { standing, text } = witnessesOf({ actor, witnessed }, ({ player }) => `player ${player}`);
  /** @type {(note: string) => (witness: import("../../witness/words.js").Named) => HTMLElement} */
  const item = (note) => ({ player, key }) => keyItem(`Player ${player}${player === actor ? ", the sender" : ""}: ${note}`, key);
  return [
    el("p", { class: "witness-mark", "data-standing": standing }, text),
    el("p", {}, MEANINGS[standing]),
    el("ul", { class: "plain rows" }, witnessed?.by.map(item("its share is in the draw")), witnessed?.missed.map(item("missed it"))),
  ];
}

/** @param {Report} report */
export function witnessesOfLog({ witnesses, required, players }) {
  const nameOf = (/** @type {number} */ player) => players.find((seat) => seat.player === player)?.name ?? `Player ${player}`;
  const changes = required.map(({ seq, keys }) => keyItem(`From event ${seq}, the host requires ${keys.length || "none"}`, ...keys));
  const parts = witnesses.map(({ player, key, shares, missed }) => keyItem(`${nameOf(player)}: ${shares} with its share, ${missed} missed`, key));
  return parts.length + changes.length > 0 ? el("ul", { class: "plain rows" }, parts, changes) : el("p", {}, "No draw had a witness.");
}

/** @param {Report["players"][number]["draws"]} draws */
export function drawsLine({ witnessed, missed, unwitnessed }) {
  const mark = el("span", missed > 0 ? { class: "witness-mark", "data-standing": "missed" } : {}, `${missed} missed`);
  return witnessed + missed + unwitnessed > 0 && el("p", {}, `Draws: ${witnessed} witnessed, `, mark, `, ${unwitnessed} with no witness.`);
}

/**
 * @param {string} title
 * @param {...string} keys
 */
function keyItem(title, ...keys) {
  return el("li", { class: "titled" }, el("bdi", {}, title), keys.map((key) => el("code", { class: "witness-key" }, key)));
}
