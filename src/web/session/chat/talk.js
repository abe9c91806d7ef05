// What the chat holds: the players' messages, with the games' rolls and big moments between them.

import { GAMES } from "../../games/index.js";
import { Handlers } from "../../lib/handlers.js";
import { perTable } from "../../lib/per-table.js";
import { load, save } from "../../lib/storage.js";
import { momentOf } from "../telling.js";

/** @import {LogEvent, Table} from "../../lib/table.js" */

/**
 * @typedef {object} Line
 * @property {number} seq
 * @property {number} time
 * @property {number} [player] Who wrote it, if it is a message.
 * @property {string | null} text Null for a message that the host has hidden.
 */

/**
 * Lines that are fetched page by page, from the newest back.
 * @typedef {object} Source
 * @property {number} next The latest event that is not fetched yet, or -1.
 * @property {(from: number) => Promise<number | null>} fetch Resolves to the next page's `from`.
 */

const PAGE = 50;
/** No list of the games' big moments is kept, so they are looked for among this many of the latest events. */
const EVENTS_SEARCHED = 300;
/** Past this many, each new line pushes the oldest one back behind "Earlier". */
const MOST_LINES = 500;

export const talkOf = perTable((table) => new Talk(table));

class Talk {
  /** @type {Set<number>} */
  silenced = new Set();
  /** @type {Map<number, Line>} By event. A line that changes is replaced. */
  #lines = new Map();
  /** @type {Map<number, boolean>} Whether each message that the host has acted on since the page opened is hidden. */
  #hidings = new Map();
  /** @type {Map<number, boolean>} The same for silenced players. Both are newer than any page under way. */
  #silencings = new Map();
  /** @type {Handlers<[arrived?: Line]>} */
  #handlers = new Handlers();
  /** @type {Source[]} The messages come first. */
  #sources;
  /** @type {number | null} The log's size when the page opened, until what came before is first asked for. */
  #unsearched;
  #firstPage;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.#unsearched = table.info.size;
    const recallers = GAMES.flatMap(({ recall }) => (recall ? [(/** @type {number} */ from) => this.#fetchMoments(recall, from)] : []));
    this.#sources = [this.#fetchMessages.bind(this), ...recallers].map((fetch) => ({ next: table.info.size - 1, fetch }));
    table.onEvent((event) => this.#receive(event));
    // The first page tells what is unread. If it fails, opening the chat asks again.
    this.#firstPage = this.#advance(this.#sources[0]).catch(() => {});
  }

  /** Oldest first, as far back as every source has come. */
  get lines() {
    const horizon = this.#horizon;
    return [...this.#lines.values()].filter(({ seq }) => seq > horizon).sort((a, b) => a.seq - b.seq);
  }

  get hasEarlier() {
    return this.#horizon >= 0;
  }

  get isFresh() {
    return this.#unsearched !== null;
  }

  /** The others' messages that came after the player last looked. */
  get unread() {
    const read = load(`read.${this.#table.id}`, -1);
    const isOthers = (/** @type {Line} */ { player }) => player !== undefined && player !== this.#table.me?.player;
    return [...this.#lines.values()].filter((line) => line.seq > read && line.text !== null && isOthers(line));
  }

  markRead() {
    const seqs = this.unread.map(({ seq }) => seq);
    if (seqs.length > 0) save(`read.${this.#table.id}`, Math.max(...seqs));
  }

  /**
   * Calls `handler` after each change, with the message if one has just arrived, until the returned function is called.
   * @param {(arrived?: Line) => void} handler
   */
  onChange(handler) {
    return this.#handlers.add(handler);
  }

  async fetchEarlier() {
    await this.#firstPage;
    const horizon = this.#horizon;
    const behind = this.#sources.filter(({ next }) => next === horizon && next >= 0);
    await Promise.all([...behind.map((source) => this.#advance(source)), this.#searchLatest()]);
    this.#changed();
  }

  get #horizon() {
    return Math.max(...this.#sources.map(({ next }) => next));
  }

  /** @param {Source} source */
  async #advance(source) {
    source.next = (await source.fetch(source.next)) ?? -1;
    this.#changed();
  }

  /**
   * @param {number} from
   * @param {number} [limit]
   */
  async #fetchMessages(from, limit = PAGE) {
    const { messages, silenced, next } = await this.#table.get("chat", { from, limit });
    for (const message of messages) this.#lines.set(message.seq, this.#hidings.get(message.seq) ? { ...message, text: null } : message);
    this.silenced = new Set([...silenced, ...this.#silencings.keys()].filter((player) => this.#silencings.get(player) ?? true));
    return next;
  }

  /**
   * @param {NonNullable<import("../../lib/game.js").Game["recall"]>} recall
   * @param {number} from
   */
  async #fetchMoments(recall, from) {
    const { events, next } = await recall(this.#table, from);
    await Promise.all(events.map((event) => this.#addMoment(event)));
    return next;
  }

  async #searchLatest() {
    const end = this.#unsearched ?? 0;
    for (let from = Math.max(0, end - EVENTS_SEARCHED); from < end; ) {
      const { events, next } = await this.#table.get("events", { from, limit: end - from });
      await Promise.all(events.map((/** @type {LogEvent} */ event) => this.#addMoment(event)));
      from = next ?? end;
    }
    this.#unsearched = null;
  }

  /**
   * A moment that cannot be told is left out: History still has its event.
   * @param {LogEvent} event
   */
  async #addMoment(event) {
    const text = await momentOf(event, this.#table).catch(() => "");
    if (text) this.#lines.set(event.seq, { seq: event.seq, time: event.time, text });
    return Boolean(text);
  }

  /** @param {LogEvent} event */
  async #receive(event) {
    const { seq, time, actor, command } = event;
    if (command.type === "say") {
      this.#lines.set(seq, { seq, time, player: actor, text: command.text });
    } else if (command.type === "hide_message") {
      this.#hidings.set(command.seq, command.hidden);
      const line = this.#lines.get(command.seq);
      if (line && command.hidden) this.#lines.set(line.seq, { ...line, text: null });
      else if (line) await this.#fetchMessages(line.seq, 1);
    } else {
      if (command.type === "silence_player") {
        this.#silencings.set(command.player, command.silenced);
        this.silenced[command.silenced ? "add" : "delete"](command.player);
      }
      if (!(await this.#addMoment(event))) return;
    }
    if (this.#lines.size > MOST_LINES) this.#dropOldest();
    this.#changed(command.type === "say" ? this.#lines.get(seq) : undefined);
  }

  #dropOldest() {
    const oldest = Math.min(...this.#lines.keys());
    this.#lines.delete(oldest);
    for (const source of this.#sources) source.next = Math.max(source.next, oldest);
  }

  /** @param {Line} [arrived] */
  #changed(arrived) {
    this.#handlers.call(arrived);
  }
}
