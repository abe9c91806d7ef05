// The chat's scrolling list. It follows new lines unless the player has scrolled back.

import { colourOf } from "../../lib/avatar.js";
import { whileBusy } from "../../lib/controls.js";
import { el, fill } from "../../lib/dom.js";
import { when } from "../../lib/time.js";
import { offerUndo, showProblem } from "../../lib/toast.js";
import { talkOf } from "./talk.js";

/** @import {Line} from "./talk.js" */

/** This close to the end counts as being there. */
const END_PX = 40;

export class Lines {
  #start = el("div", { class: "lines-start" });
  #earlier = el("button", { class: "small", onclick: () => this.fetchEarlier() }, "Earlier");
  #list = el("ol", { class: "plain" });
  element = el("div", { class: "lines", tabindex: 0, role: "group", "aria-label": "Messages" }, this.#start, this.#list);
  /** @type {Map<Line, HTMLElement>} */
  #rows = new Map();
  /** @type {number | undefined} The first message that was unread when the player came back. */
  #firstNew;
  #table;
  #talk;

  /** @param {import("../../lib/table.js").Table} table */
  constructor(table) {
    this.#table = table;
    this.#talk = talkOf(table);
  }

  get isAtEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.element;
    return scrollHeight - scrollTop - clientHeight < END_PX;
  }

  /** Draws a rule above what is unread now, if anything is. */
  markNew() {
    const seqs = this.#talk.unread.map(({ seq }) => seq);
    this.#firstNew = seqs.length > 0 ? Math.min(...seqs) : undefined;
  }

  fetchEarlier() {
    return whileBusy(this.#earlier, () => this.#talk.fetchEarlier().catch(showProblem));
  }

  /** @param {boolean} [toEnd] */
  render(toEnd = this.isAtEnd) {
    const { lines, hasEarlier } = this.#talk;
    const [hadFocus, anchor] = [this.element.contains(document.activeElement), this.#list.lastElementChild];
    const before = anchor?.getBoundingClientRect().top ?? 0;
    const rows = new Map(lines.map((line) => [line, this.#rows.get(line) ?? this.#row(line)]));
    for (const [line, row] of this.#rows) if (!rows.has(line)) row.remove();
    let place = this.#list.firstElementChild;
    for (const [line, row] of rows) {
      row.classList.toggle("first-new", line.seq === this.#firstNew);
      if (row === place) place = row.nextElementSibling;
      else this.#list.insertBefore(row, place);
    }
    this.#rows = rows;
    if (!hasEarlier) fill(this.#start, lines.length === 0 && el("small", {}, "Messages, rolls and big moments appear here."));
    else if (!this.#earlier.isConnected) fill(this.#start, this.#earlier);
    if (hadFocus && !this.element.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    if (toEnd) this.element.scrollTop = this.element.scrollHeight;
    else if (anchor?.isConnected) this.element.scrollTop += anchor.getBoundingClientRect().top - before;
  }

  /** @param {Line} line */
  #row({ seq, time, player, text }) {
    if (player === undefined) {
      const page = el("a", { href: this.#table.pageOf(seq), target: "_blank", title: "Check it" }, `#${seq}`);
      return el("li", { class: "moment", title: when(time) }, `${text} `, page);
    }
    const name = this.#table.nameOf(player);
    const heading = el("div", {}, el("bdi", { class: "speaker", style: { color: colourOf(player) } }, name), " ", el("small", {}, when(time)));
    const words = text === null ? el("p", { class: "muted" }, el("em", {}, "The host hid this message.")) : el("p", { dir: "auto" }, text);
    const verb = text === null ? "Show" : "Hide";
    const onclick = () => this.#hide(seq, text !== null);
    const button = el("button", { class: "small quiet", "aria-label": `${verb} message ${seq}, by ${name}`, onclick }, verb);
    return el("li", { class: "message" }, el("div", { class: "grow" }, heading, words), this.#table.canHost && button);
  }

  /**
   * @param {number} seq
   * @param {boolean} hidden
   */
  async #hide(seq, hidden) {
    await this.#table.send({ type: "hide_message", seq, hidden });
    if (hidden) offerUndo("Hidden from the chat. The log still holds it.", () => this.#hide(seq, false));
  }
}
