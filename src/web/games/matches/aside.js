// Beside a match's board: its seats, what has been said, and why its deal can be believed.

import { avatar } from "../../lib/avatar.js";
import { el } from "../../lib/dom.js";
import { listed, winnersOf, withNames } from "./words.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Match} from "./wire.js" */

/** @param {Match} match @param {Table} table */
export function aside(match, table) {
  const { players, lines } = match;
  const said = lines.toReversed().map(({ text }) => el("li", {}, withNames(text, players)));
  return [
    el("ul", { class: "plain panel match-seats", "aria-label": "Seats" }, players.map((_, seat) => seatRow(match, seat))),
    said.length > 0 && el("section", { class: "panel stack" }, el("h3", {}, "So far"), el("ol", { class: "plain said", tabindex: 0, "aria-label": "Latest first" }, said)),
    el("section", { class: "panel stack fairness" }, el("h3", {}, "Fair play"), fairness(match, table)),
  ];
}

/** @param {Match} match @param {number} seat */
function seatRow({ players, seat: own, waiting_for: waiting, result }, seat) {
  const { player, name, left } = players[seat];
  const [mark, look] = winnersOf(result).includes(seat) ? ["Winner", "good"] : left ? ["Left", ""] : waiting.includes(seat) ? ["To play", "brass"] : [];
  return el("li", {}, avatar(player, name), el("span", { class: "grow" }, name, seat === own && el("small", {}, " (you)")), mark && el("span", { class: `badge ${look}` }, mark));
}

/** @param {Match} match @param {Table} table */
function fairness({ deal, hidden, phase, opened }, table) {
  /** @param {{player: number}[]} witnesses */
  const names = (witnesses = []) => listed([...new Set(witnesses.map(({ player }) => table.nameOf(player)))]);
  const [by, missed] = [names(deal?.witnessed?.by), names(deal?.witnessed?.missed)];
  const witnessed = by ? `The deal was witnessed by ${by}.` : "Nobody witnessed the deal, so it rests on the server's commitment and one player's seed.";
  const sealed = phase === "ended" ? "The seal is lifted, so an audit can check every move." : "Moves are sealed in the log until the end. Whoever runs this server can see every hand.";
  /** @type {(seq: number, words: string) => HTMLElement} */
  const link = (seq, words) => el("a", { class: "button small", href: table.pageOf(seq), target: "_blank" }, words);
  return [
    deal && el("p", {}, witnessed, missed && ` ${missed} did not answer.`),
    el("p", {}, hidden ? sealed : "Nothing is hidden: every move is in the log as it is made."),
    el("div", { class: "row" }, link(opened, "Check the opening"), deal && link(deal.seq, "Check the deal")),
  ];
}
