// Keeps up with a session's match. The screen and the turn alerts share one request for each change.

import { Problem, backOff } from "../../lib/api.js";
import { perTable } from "../../lib/per-table.js";
import { touchesMatch } from "./wire.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Match} from "./wire.js" */

export const followerOf = perTable((table) => new Follower(table));

class Follower {
  /** @type {Match | null} */
  #match = null;
  /** @type {Set<(match: Match) => void>} */
  #handlers = new Set();
  /** @type {Promise<void> | null} */
  #fetching = null;
  #isStale = false;
  /** How far this device's clock is ahead of the server's. An event that comes late only overstates it. */
  #skew = Infinity;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    const known = table.info.size;
    table.onEvent((event) => {
      if (event.seq >= known) this.#skew = Math.min(this.#skew, Date.now() - event.time);
      if (touchesMatch(event)) this.#refreshIfWanted();
    });
    // A restarted server moves the deadline without an event, and a player's seat can be taken away.
    table.onChange(() => this.#refreshIfWanted());
  }

  /** The server's time, in Unix milliseconds. */
  now = () => Date.now() - (Number.isFinite(this.#skew) ? this.#skew : 0);

  /**
   * Calls `handler` with the match as it is, and after each change, until the returned function is called.
   * @param {(match: Match) => void} handler
   * @param {(problem: unknown) => void} [onFailure] If the match cannot be read at first.
   */
  subscribe(handler, onFailure = () => {}) {
    this.#handlers.add(handler);
    if (this.#match) handler(this.#match);
    else (this.#fetching ?? this.refresh()).catch(onFailure);
    return () => void this.#handlers.delete(handler);
  }

  /** Resolves once the handlers have seen the match as it is now. */
  refresh() {
    this.#isStale = true;
    return (this.#fetching ??= this.#catchUp().finally(() => (this.#fetching = null)));
  }

  #refreshIfWanted() {
    if (this.#handlers.size > 0) this.refresh();
    else this.#match = null;
  }

  async #catchUp() {
    for (let failures = 0; this.#isStale && this.#handlers.size > 0; ) {
      this.#isStale = false;
      try {
        const match = (this.#match = await this.#table.get("match"));
        for (const handler of [...this.#handlers]) handler(match);
      } catch (problem) {
        if (!(problem instanceof Problem && problem.isPassing)) throw problem;
        this.#isStale = true;
        await backOff(failures++, problem);
      }
    }
  }
}
