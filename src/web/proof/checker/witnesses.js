// What a check found of witnesses.

import { el } from "../../lib/dom.js";
import { counted } from "../../lib/words.js";
import { MEANINGS, witnessesOf } from "../../witness/words.js";
import { isolated, rows } from "./parts.js";

/** @import { DrawCounts, Report, Verified } from "/assets/astragal/src/checks.js" */
/** @import { LogEvent } from "../../lib/table.js" */
/** @import { Named } from "../../witness/words.js" */

/** @param {Verified["event"]} event One that drew. */
export function witnessesOfDraw(event) {
  const { actor, witnessed } = /** @type {LogEvent} */ (event);
  const { standing, text } = witnessesOf({ actor, witnessed }, ({ player }) => `player ${player}`);
  /** @type {(witnesses: Named[] | undefined, note: string) => HTMLElement[] | undefined} */
  const items = (witnesses, note) =>
    witnesses?.map(({ player, key }) =>
      keyItem(`Player ${player}${player === actor ? ", the sender" : ""}: ${note}`, key),
    );
  return [
    el("p", { class: "witness-mark", "data-standing": standing }, text),
    el("p", {}, MEANINGS[standing]),
    rows(items(witnessed?.by, "its share is in the draw"), items(witnessed?.missed, "missed it")),
  ];
}

/** @param {Report} report */
export function witnessesOfLog({ witnesses, required, players }) {
  if (witnesses.length + required.length === 0) return el("p", {}, "No draw had a witness.");
  const tallies = witnesses.map(({ player, key, shares, missed }) => {
    const name = players.find((seat) => seat.player === player)?.name ?? `Player ${player}`;
    return keyItem(`${name}: in ${counted(shares, "draw")}, ${missed} missed`, key);
  });
  const changes = required.map(({ seq, keys }) => {
    const many = keys.length > 0 ? counted(keys.length, "witness", "witnesses") : "no witness";
    return keyItem(`From event ${seq}, the host requires ${many}`, ...keys);
  });
  return rows(tallies, changes);
}

/** @param {DrawCounts} draws */
export function drawsLine({ witnessed, missed, unwitnessed }) {
  if (witnessed + missed + unwitnessed === 0) return undefined;
  const mark = el("span", missed > 0 ? { class: "witness-mark", "data-standing": "missed" } : {}, `${missed} missed`);
  return el("p", {}, `Draws: ${witnessed} witnessed, `, mark, `, ${unwitnessed} with no witness.`);
}

/**
 * @param {string} title
 * @param {...string} keys
 */
function keyItem(title, ...keys) {
  const codes = keys.map((key) => el("code", { class: "witness-key" }, key));
  return el("li", { class: "titled" }, isolated(title), codes);
}
