// Keeps the screen in step with the log: new events are acted out in order, and then the server's own view is shown.

import { Problem, backOff, open } from "../../lib/api.js";
import { showProblem } from "../../lib/toast.js";
import { touchesArena } from "./wire.js";

/** @import {LogEvent, Table, Tagged} from "../../lib/table.js" */
/** @import {View} from "./wire.js" */

/** The `Date` header counts whole seconds, so a smaller difference may be none. */
const LEAST_SKEW_MS = 1500;

/**
 * @typedef {object} Audience
 * @property {(events: LogEvent[], after: View) => Promise<void>} play `after` may be ahead of the events, but never behind.
 * @property {(view: View) => void} show
 */

export class Feed {
  /** @type {LogEvent[]} */
  #pending = [];
  #isStale = false;
  #isCatchingUp = false;
  /** @type {{seq: number, resolve: () => void}[]} */
  #senders = [];
  /** How far this device's clock is ahead of the server's. */
  #skew = 0;
  #table;
  #audience;
  #life;

  /**
   * @param {Table} table
   * @param {Audience} audience
   * @param {AbortSignal} life
   */
  constructor(table, audience, life) {
    this.#table = table;
    this.#audience = audience;
    this.#life = life;
    /** The first event that will be acted out. */
    this.firstLive = table.info.size;
    const stopEvents = table.onEvent((event) => {
      if (!touchesArena(event)) return;
      this.#pending.push(event);
      this.#catchUp();
    });
    // A restarted server moves the deadline without an event, and a player's seat can be taken away.
    const stopChanges = table.onChange(() => this.#catchUp());
    for (const stop of [stopEvents, stopChanges]) life.addEventListener("abort", stop);
    this.#catchUp();
    // Without an answer, the first receipt sets the clock.
    this.#readClock().catch(() => {});
  }

  /** The server's time, in Unix milliseconds. */
  get now() {
    return Date.now() - this.#skew;
  }

  /**
   * Resolves once the screen shows what the command did.
   * @param {Tagged} command
   * @param {{quiet?: boolean}} [manner]
   */
  async send(command, manner) {
    const receipt = await this.#table.send(command, manner);
    const { seq, time } = receipt.event;
    this.#skew = Date.now() - time;
    const isShown = seq < this.#table.info.size && !this.#isCatchingUp;
    if (!isShown) await new Promise((resolve) => this.#senders.push({ seq, resolve: () => resolve(null) }));
    return receipt;
  }

  async #readClock() {
    const asked = Date.now();
    const { headers } = await open("/v1/key");
    const skew = (asked + Date.now()) / 2 - (Date.parse(headers.get("Date") ?? "") + 500);
    if (Math.abs(skew) > LEAST_SKEW_MS + (Date.now() - asked) / 2) this.#skew = skew;
  }

  async #catchUp() {
    this.#isStale = true;
    if (this.#isCatchingUp) return;
    this.#isCatchingUp = true;
    try {
      while (this.#isStale) {
        this.#isStale = false;
        const events = this.#pending.splice(0);
        const view = await this.#fetch();
        if (!this.#life.aborted) await this.#audience.play(events, view);
        if (!this.#life.aborted && !this.#isStale) this.#audience.show(view);
      }
    } catch (problem) {
      if (!(problem instanceof Problem)) reportError(problem);
      if (!this.#life.aborted) showProblem(problem);
    }
    this.#isCatchingUp = false;
    for (const sender of this.#senders.splice(0)) {
      if (sender.seq < this.#table.info.size) sender.resolve();
      else this.#senders.push(sender);
    }
  }

  /** @returns {Promise<View>} */
  async #fetch() {
    for (let failures = 0; ; failures++) {
      try {
        return await this.#table.get("arena");
      } catch (problem) {
        if (this.#life.aborted || !(problem instanceof Problem && problem.isPassing)) throw problem;
        await backOff(failures, problem);
      }
    }
  }
}
