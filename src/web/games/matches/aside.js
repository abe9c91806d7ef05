// Beside a match's board: its seats, and what has been said.

import { avatar } from "../../lib/avatar.js";
import { el } from "../../lib/dom.js";
import { winnersOf, withNames } from "./words.js";

/** @import {Match} from "./wire.js" */

/** @param {Match} match */
export function aside(match) {
  const { players, lines } = match;
  const said = lines.toReversed().map(({ text }) => el("li", {}, withNames(text, players)));
  return [
    el("ul", { class: "plain panel match-seats", "aria-label": "Seats" }, players.map((_, seat) => seatRow(match, seat))),
    said.length > 0 && el("section", { class: "panel stack" }, el("h3", {}, "So far"), el("ol", { class: "plain said", tabindex: 0, "aria-label": "Latest first" }, said)),
  ];
}

/** @param {Match} match @param {number} seat */
function seatRow({ players, seat: own, waiting_for: waiting, result }, seat) {
  const { player, name, left } = players[seat];
  const [mark, look] = winnersOf(result).includes(seat) ? ["Winner", "good"] : left ? ["Left", ""] : waiting.includes(seat) ? ["To play", "brass"] : [];
  return el("li", {}, avatar(player, name), el("span", { class: "grow" }, name, seat === own && el("small", {}, " (you)")), mark && el("span", { class: `badge ${look}` }, mark));
}
