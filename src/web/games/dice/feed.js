// The table's rolls, newest first: the latest at once, new ones as they fall, and older ones when asked for.

import { Problem, backOff, open } from "../../lib/api.js";
import { tone } from "../../lib/audio.js";
import { el, fill } from "../../lib/dom.js";
import { download } from "../../lib/share.js";
import { showProblem } from "../../lib/toast.js";
import { Card } from "./card.js";
import { ROLLS, sentenceOf } from "./telling.js";

/** @typedef {import("./telling.js").RollEvent} RollEvent */

const PAGE = 30;
/** Past this many, each new roll pushes the oldest one back behind "Older rolls". */
const MOST_CARDS = 300;

export class Feed {
  #list = el("ol", { class: "plain rolls" });
  #end = el("div", { class: "feed-end" });
  #voice = el("div", { class: "unseen", role: "log" });
  /** @type {Map<number, Card>} */
  #cards = new Map();
  /**
   * Amendments and reveals, by the seq of the roll that they concern, and then by their own.
   * @type {Map<number, Map<number, RollEvent>>}
   */
  #sequels = new Map();
  /**
   * Where the next page of older rolls starts, or null if there is none.
   * @type {number | null}
   */
  #older;
  /** New rolls from `#unread` up to `#latest` are still to be fetched. */
  #unread;
  #latest = -1;
  #busy = { older: false, newer: false };
  #table;

  /** @param {import("../../lib/table.js").Table} table */
  constructor(table) {
    this.#table = table;
    this.#unread = table.info.size;
    this.#older = table.info.size - 1;
    const title = el("h2", { class: "unseen" }, "Rolls");
    const sheet = el("button", { class: "small sheet", onclick: () => this.#saveSheet().catch(showProblem) }, "Download as CSV");
    this.element = el("section", { class: "feed felt", tabindex: 0, "aria-label": "Rolls" }, title, this.#list, this.#end, sheet, this.#voice);
    this.#loadOlder();
  }

  /** @param {import("../../lib/table.js").LogEvent} event */
  notice({ seq, command }) {
    if (!ROLLS.includes(command.type)) return;
    this.#latest = seq;
    this.#loadNewer();
  }

  /** Offers only the actions that the player still has. */
  refresh() {
    for (const seq of this.#cards.keys()) this.#update(seq);
  }

  /** Every die that was thrown here, however long the file takes to come. */
  async #saveSheet() {
    const { id, token } = this.#table;
    const response = await open(`/v1/sessions/${id}/rolls.csv`, { token, signal: new AbortController().signal });
    download(`astragal-${id}.csv`, await response.blob());
  }

  /** A live event has only the faces, so each die's fate is fetched. */
  async #loadNewer() {
    if (this.#busy.newer) return;
    this.#busy.newer = true;
    for (let failures = 0; this.#unread <= this.#latest && this.element.isConnected; ) {
      try {
        const [from, latest] = [this.#unread, this.#latest];
        const { events, next } = await this.#table.get("rolls", { from, limit: PAGE, amendments: true });
        this.#unread = next ?? Math.max(latest, events.at(-1)?.seq ?? 0) + 1;
        for (const event of events) this.#arrive(event);
        if (events.some((/** @type {RollEvent} */ event) => event.roll)) clatter();
      } catch (problem) {
        if (!(problem instanceof Problem && problem.isPassing)) break;
        await backOff(failures++, problem);
      }
    }
    this.#busy.newer = false;
  }

  /** @param {RollEvent} event */
  #arrive(event) {
    this.#voice.append(el("p", {}, `${sentenceOf(event, this.#table)}.`));
    if (this.#voice.children.length > PAGE) this.#voice.firstChild?.remove();
    const card = this.#take(event);
    if (!card) return;
    card.classList.add("fresh");
    this.#list.prepend(card);
    if (event.actor === this.#table.me?.player) card.scrollIntoView({ block: "nearest" });
    const oldest = /** @type {HTMLElement} */ (this.#list.lastElementChild);
    if (this.#cards.size > MOST_CARDS && !this.#busy.older) {
      this.#older = Number(oldest.dataset.seq);
      this.#cards.delete(this.#older);
      oldest.remove();
    }
    if (!this.#busy.older) this.#showEnd();
  }

  async #loadOlder() {
    if (this.#busy.older) return;
    this.#busy.older = true;
    try {
      /** @type {HTMLElement[]} */
      let cards = [];
      // A page searches only so much of the log, which a factory may have filled.
      while (cards.length === 0 && this.#older !== null) {
        const { events, next } = await this.#table.get("rolls", { order: "newest", from: this.#older, limit: PAGE, amendments: true });
        cards = events.flatMap((/** @type {RollEvent} */ event) => this.#take(event) ?? []);
        this.#older = next;
      }
      this.#list.append(...cards);
      if (this.#end.contains(document.activeElement)) cards[0]?.focus();
      this.#showEnd();
    } catch (problem) {
      fill(this.#end, el("p", { role: "alert" }, /** @type {Error} */ (problem).message), this.#olderButton("Try again"));
    }
    this.#busy.older = false;
  }

  /**
   * @param {RollEvent} event
   * @returns {HTMLElement | undefined} Its card, unless it only amends another.
   */
  #take(event) {
    const { seq, command } = event;
    if (command.seq !== undefined) {
      this.#sequels.set(command.seq, (this.#sequels.get(command.seq) ?? new Map()).set(seq, event));
      this.#update(command.seq);
    }
    if (command.type === "amend") return undefined;
    const card = new Card(event, this.#table, this.#table);
    this.#cards.set(seq, card);
    this.#update(seq);
    return card.element;
  }

  /** @param {number} seq */
  #update(seq) {
    this.#cards.get(seq)?.update([...(this.#sequels.get(seq)?.values() ?? [])].sort((a, b) => a.seq - b.seq));
  }

  #showEnd() {
    const empty = [
      el("img", { src: "/assets/games/dice/picture.svg", alt: "" }),
      el("h3", {}, "No dice have fallen yet"),
      el("p", {}, "Every roll lands here for the whole table, with a page that proves it fair."),
      this.#table.isHost && el("a", { class: "button", href: `#/play/${this.#table.id}/players` }, "Invite friends"),
    ];
    fill(this.#end, this.#older === null ? this.#cards.size === 0 && empty : this.#olderButton("Older rolls"));
  }

  /** @param {string} words */
  #olderButton(words) {
    return el("button", { onclick: () => this.#loadOlder() }, words);
  }
}

function clatter() {
  for (const delay of [0, 0.07, 0.16, 0.22, 0.31]) {
    tone({ hertz: 900 + Math.random() * 700, glideTo: 240, seconds: 0.05, delay, volume: 0.3 - delay / 2 });
  }
}
