// Who is here now and where, and telling the others the same of this player.

import { Handlers } from "../lib/handlers.js";
import { perTable } from "../lib/per-table.js";

/** @import {Table} from "../lib/table.js" */
/** @typedef {{player: number, place: string | null, away: boolean}} Present */

export const presenceOf = perTable((table) => new Presence(table));

class Presence {
  /** @type {Present[]} */
  players = [];
  spectators = 0;
  #handlers = new Handlers();
  /** @type {number | undefined} The server's name for the open feed. */
  #visit;
  #place = "";
  /** What the server was last told. */
  #told = "";
  #isTelling = false;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    table.onMessage("visit", ({ visit }) => {
      this.#visit = visit;
      this.#tell();
    });
    table.onMessage("presence", (present) => this.#take(present));
    table.onChange(() => table.connection !== "live" && this.#take({ players: [], spectators: 0 }));
  }

  /**
   * Call it also when the page is hidden or shown.
   * @param {string} place
   */
  moveTo(place) {
    this.#place = place;
    this.#tell();
  }

  /**
   * Calls `handler` after each change, until the returned function is called.
   * @param {() => void} handler
   */
  onChange(handler) {
    return this.#handlers.add(handler);
  }

  /** @param {{players: Present[], spectators: number}} present */
  #take({ players, spectators }) {
    Object.assign(this, { players, spectators });
    this.#handlers.call();
  }

  /** One request is under way at most, so that an earlier place cannot overtake a later one. */
  async #tell() {
    const whereabouts = { visit: this.#visit, place: this.#place, away: document.hidden };
    const text = JSON.stringify(whereabouts);
    if (this.#isTelling || text === this.#told || this.#visit === undefined || !this.#place || !this.#table.me) return;
    [this.#isTelling, this.#told] = [true, text];
    await this.#table.post("presence", whereabouts).catch(() => {});
    this.#isTelling = false;
    this.#tell();
  }
}
