// This tab as a witness. It hears of pledges on the session's feed, and needs no timer, so it works in the background.

import { AlarmError, AstragalError, Witness } from "/assets/astragal/src/index.js";
import { backOff } from "../lib/api.js";
import { Handlers } from "../lib/handlers.js";
import { keepSeat, seats } from "../lib/seats.js";
import { Notices } from "./notices.js";

/** @import { Player, WitnessReport } from "/assets/astragal/src/index.js" */
/** @import { LogEvent, Table } from "../lib/table.js" */
/** @import { Named } from "./words.js" */

/** @typedef {{required: {key: string, player: number | null, present: boolean}[], present: Named[]}} Presence */

/** A command that was on its way when this tab arrived could not ask for it. */
const ARRIVAL_MS = 2000;
/** A player's commands go one at a time, so a longer wait would hold up the host's dropping of that witness. */
const WAIT_SECONDS = 10;

export class TabWitness {
  /** @type {Presence} */
  presence = { required: [], present: [] };
  /** @type {string | undefined} */
  key;
  /** @type {string | undefined} Why it cannot witness, if it has tried. */
  obstacle;
  #handlers = new Handlers();
  #table;
  #player;
  #signal;
  #presentSince = Infinity;
  #failures = 0;
  /** It also stops the news that the listener has taken, and not yet come to. */
  #stopping = new AbortController();
  /** @type {ReturnType<Witness["listener"]> | undefined} */
  #listener;

  /**
   * @param {Table} table
   * @param {Player | undefined} player A spectator only learns who is present.
   * @param {AbortSignal} signal
   */
  constructor(table, player, signal) {
    this.#table = table;
    this.#player = player;
    this.#signal = signal;
    if (player) player.witnessWait = WAIT_SECONDS;
    this.notices = new Notices(table.id, () => this.#changed());
    /** Resolves once `key` is known, if there is to be one. */
    this.ready = this.#open();
    table.onMessage("witnesses", (presence) => this.#see(presence));
    for (const name of ["challenge", "news"]) table.onMessage(name, (data) => this.#hear(name, data));
    table.onEvent((event) => this.#lookForShare(event));
    addEventListener("storage", ({ key }) => key?.includes("witness") && this.#changed(), { signal });
  }

  get isPresent() {
    return this.presence.present.some(({ key }) => key === this.key);
  }

  /** A receipt of this session, verified. */
  async verified(/** @type {number} */ seq) {
    return (await this.#player?.session.receipt(seq))?.verified;
  }

  /** @param {() => void} handler */
  onChange(handler) {
    return this.#handlers.add(handler);
  }

  /** The feed has closed, and with it this tab's presence. */
  disconnected() {
    this.#see({ ...this.presence, present: [] });
  }

  /**
   * Witnesses again after an alarm.
   * @param {{newKey: boolean}} manner A new key remembers nothing of the history that the server has left.
   */
  resume({ newKey }) {
    const { id } = this.#table;
    if (newKey) keepSeat(id, { witnessesRetired: (seats()[id]?.witnessesRetired ?? 0) + 1 });
    for (const notice of this.notices.all) if (notice.kind === "alarm") this.notices.dismiss(notice);
    this.ready = this.#open();
    this.#table.reconnect();
  }

  async #open() {
    const [{ id }, player] = [this.#table, this.#player];
    this.#listener = this.obstacle = undefined;
    if (!player) return;
    try {
      const witness = await Witness.open(`${id}.${player.number}.${seats()[id]?.witnessesRetired ?? 0}`);
      const onReport = (/** @type {WitnessReport} */ report) => this.#report(report);
      this.#stopping = new AbortController();
      const signal = AbortSignal.any([this.#signal, this.#stopping.signal]);
      this.#listener = witness.listener(player, { allowRestores: true, onReport, signal });
      this.key = witness.publicKey;
      keepSeat(id, { witnessKey: this.key });
    } catch (error) {
      if (!(error instanceof AstragalError)) throw error;
      this.obstacle = error.message;
    }
    this.#changed();
  }

  /**
   * @param {string} name
   * @param {unknown} data
   */
  async #hear(name, data) {
    await this.ready;
    if (this.notices.all.some(({ kind }) => kind === "alarm")) {
      if (name === "challenge") this.#showKeptCheckpoint();
      // News shows that this tab is still present, after another tab's alarm.
      if (name === "news" && this.#listener) this.#table.reconnect();
      return;
    }
    const listener = this.#listener;
    if (!listener) return;
    try {
      await listener(name, data);
      if (name === "news") this.#failures = 0;
    } catch (error) {
      if (Witness.isPassing(error)) await backOff(this.#failures++, error);
      else this.#stop(error);
      // Only closing the feed ends this tab's presence, and only a new one brings a new challenge.
      this.#table.reconnect();
    }
  }

  /** @param {unknown} error */
  #stop(error) {
    this.#listener = undefined;
    if (error instanceof AlarmError) {
      this.notices.add({ kind: "alarm", seq: this.#table.info.size, count: 1, reason: error.reason, evidence: error.evidence });
    } else if (error instanceof AstragalError) {
      this.obstacle = error.message;
    } else {
      reportError(error);
    }
  }

  /**
   * An honest server that has lost events learns that from this, and logs a restore. It is sent with every new feed,
   * because the same loss reloads the page, which can cut a request off.
   */
  #showKeptCheckpoint() {
    const checkpoint = JSON.parse(this.notices.evidence.at(-1) ?? "{}").alarm?.kept;
    if (checkpoint) this.#table.post("checkpoint", { checkpoint }).catch(() => {});
  }

  /** @param {Presence} presence */
  #see(presence) {
    this.presence = presence;
    this.#changed();
  }

  #changed() {
    const player = this.#player;
    this.#presentSince = this.isPresent ? Math.min(this.#presentSince, performance.now()) : Infinity;
    const hasCompany = this.presence.present.some((witness) => witness.player !== player?.number);
    if (player) player.witness = this.isPresent && hasCompany ? this.key : undefined;
    this.#handlers.call();
  }

  /** @param {WitnessReport} report */
  #report(report) {
    if (report.type === "missed") {
      const kind = !report.blamed ? "set aside" : report.answered ? "blamed" : "missed";
      this.notices.add({ kind, seq: report.pledge, count: report.count });
    } else if (report.type === "unsettled") {
      this.notices.add({ kind: "unsettled", seq: report.pledge, count: 1 });
    } else if (report.type === "restored" && typeof report.unsettled === "number") {
      const reason = `a restore took back the draw after #${report.unsettled}, whose result the server knew and never showed`;
      this.#stopping.abort();
      throw new AlarmError({ code: "unsettled", reason, message: report.message }, report.evidence);
    } else if (report.type === "restored") {
      this.notices.add({ kind: "restored", seq: report.seq, count: 1, evidence: report.evidence });
    }
  }

  /**
   * A draw that never named this witness is in none of its news.
   * @param {LogEvent} event
   */
  #lookForShare({ seq, actor, draw, witnessed }) {
    if (!draw || actor === this.#player?.number || performance.now() - this.#presentSince < ARRIVAL_MS) return;
    if (witnessed?.missed.length || witnessed?.by.some(({ key }) => key === this.key)) return;
    this.notices.add({ kind: "without", seq, count: 1, actor });
  }
}
