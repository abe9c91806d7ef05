// Why a match's draws can be believed: who witnessed them, and the pages that prove them.

import { el, fill } from "../../lib/dom.js";
import { witnessMark } from "../../witness/mark.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Match} from "./wire.js" */

export class Fairness {
  #secrecy = el("p");
  #opening = el("a", { class: "button small", target: "_blank" }, "Check the opening");
  #deal = el("div", { class: "row" });
  #latest = el("div", { class: "row" });
  element = el("section", { class: "panel stack fairness" }, el("h3", {}, "Fair play"), this.#secrecy, this.#deal, this.#latest, el("div", {}, this.#opening));
  #number = 0;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /** @param {Match} match */
  show({ number, deal, hidden, phase, opened, lines }) {
    if (number !== this.#number) for (const row of [this.#deal, this.#latest]) fill(row);
    this.#number = number;
    const sealed = phase === "ended" ? "The seal is lifted, so an audit can check every move." : "Moves are sealed in the log until the end. Whoever runs this server can see every hand.";
    this.#secrecy.textContent = hidden ? sealed : "Nothing is hidden: every move is in the log as it is made.";
    this.#opening.href = this.#table.pageOf(opened);
    this.#showDraw(this.#deal, "Check the deal", deal?.seq);
    // An open game, such as a raffle, may draw only as it goes.
    if (!hidden) this.#showDraw(this.#latest, "Check the last draw", lines.findLast(({ seq }) => seq !== deal?.seq)?.seq);
  }

  /** Leaves `row` as it is if the event drew nothing. @param {HTMLElement} row @param {string} words @param {number} [seq] */
  async #showDraw(row, words, seq) {
    if (seq === undefined || row.dataset.seq === String(seq)) return;
    row.dataset.seq = String(seq);
    const { events } = await this.#table.get("events", { from: seq, limit: 1 });
    const mark = row.dataset.seq === String(seq) && witnessMark(events[0], this.#table);
    if (mark) fill(row, el("a", { class: "button small", href: this.#table.pageOf(seq), target: "_blank" }, words), mark);
  }
}
