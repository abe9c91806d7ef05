// Keeps the part of the factory that the camera sees up to date, and trades cursors with other players.

import { backOff } from "../../lib/api.js";
import { Deposits } from "./model/deposits.js";
import { HUB, encloses, grown } from "./model/geometry.js";
import { Playback } from "./model/playback.js";
import { Rates } from "./model/rates.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Camera} from "./draw/camera.js" */
/** @import {Point, Rect} from "./model/geometry.js" */
/** @import {Frame, Held, Overview, State} from "./model/wire.js" */
/** @typedef {Point & {holds?: Held, shown: Point, seenAt: number}} Cursor `shown` glides after the tile pointed at. */

/** Watched beyond the screen, so that a little scrolling needs no new stream. */
const MARGIN_TILES = 10;
const REWATCH_MS = 200;
const CURSOR_EVERY_MS = 120;
const CURSOR_LIFE_MS = 30_000;

export class Feed {
  playback = new Playback();
  deposits = new Deposits();
  rates = new Rates();
  /** Whether the first frame and the deposits have both come. */
  isReady = false;
  /** By player. @type {Map<number, Cursor>} */
  cursors = new Map();
  #table;
  #onChange;
  /** With no rectangle, it is the overview of the whole map. @type {{rect?: Rect, since: number, stop: () => void} | undefined} */
  #stream;
  /** The cursor that was last sent, as JSON, and when. */
  #pointed = { text: "", at: 0 };
  #isAskingForDeposits = false;

  /** @param {Table} table @param {() => void} onChange */
  constructor(table, onChange) {
    this.#table = table;
    this.#onChange = onChange;
  }

  get world() {
    return this.playback.world;
  }

  /** Only to be read after the first frame. */
  get state() {
    return /** @type {State} */ (this.playback.state);
  }

  get unlocked() {
    return this.state.unlocked;
  }

  /** Call it before each drawing. @param {Camera} camera @param {number} seconds since the last call */
  follow({ visible, isFar }, seconds) {
    this.#watch(isFar ? undefined : visible);
    this.playback.advance(seconds);
    for (const [player, { x, y, shown, seenAt }] of this.cursors) {
      const gap = Math.hypot(x - shown.x, y - shown.y);
      const share = gap < 0.02 ? 1 : Math.min(seconds * 12, 1);
      if (gap > 0) this.#onChange();
      shown.x += (x - shown.x) * share;
      shown.y += (y - shown.y) * share;
      if (performance.now() - seenAt > CURSOR_LIFE_MS && this.cursors.delete(player)) this.#onChange();
    }
  }

  /** Tells the other players where this one points, and with what. @param {Point} tile @param {Held | undefined} holds */
  point({ x, y }, holds) {
    const at = performance.now();
    if (!this.#table.canPlay) return;
    const text = JSON.stringify({ x, y, holds });
    if (text === this.#pointed.text || at - this.#pointed.at < CURSOR_EVERY_MS) return;
    // One at a time, so that they arrive in order and leave connections for edits. One that is lost is soon replaced.
    this.#pointed = { text, at: Infinity };
    const release = () => (this.#pointed.at = at);
    this.#table.post("factory/cursor", { x, y, holds }).then(release, release);
  }

  /** This player's undo and redo as they are now, which frames tell a moment late. */
  async freshHistory() {
    return this.historyIn(await this.#table.get("factory", HUB));
  }

  /** The edits that this player's undo and redo would take back. @param {State} state */
  historyIn({ history }) {
    return history.find(({ player }) => player === this.#table.me?.player);
  }

  /** Closes the stream, until the next `follow`. */
  stop() {
    this.#stream?.stop();
    this.#stream = undefined;
  }

  /**
   * What is on the screen stays there until the new stream's first message.
   * @param {Rect | undefined} needed nothing for the overview
   */
  #watch(needed) {
    const since = performance.now();
    if (this.#stream && (serves(this.#stream.rect, needed) || since - this.#stream.since < REWATCH_MS)) return;
    this.stop();
    const rect = needed && grown(needed, MARGIN_TILES);
    const stop = this.#table.stream(rect ? "factory/frames" : "factory/overview", rect ?? {}, (data, name) =>
      name === "cursor" ? this.#receiveCursor(data) : this.#receiveChange(data, name),
    );
    this.#stream = { rect, since, stop };
  }

  /** @param {Frame & Overview} change @param {string} name which of the two it is */
  #receiveChange(change, name) {
    if (name === "overview") this.playback.receiveOverview(change);
    else this.playback.receive(change);
    this.rates.record(this.state);
    if (!this.#isAskingForDeposits) void this.#loadDeposits();
    if (change.placed || change.removed || change.state || !this.playback.isRunning) this.#onChange();
  }

  /** @param {Point & {player: number, holds?: Held}} cursor */
  #receiveCursor({ player, x, y, holds }) {
    if (player === this.#table.me?.player) return;
    const shown = this.cursors.get(player)?.shown ?? { x, y };
    this.cursors.set(player, { x, y, holds, shown, seenAt: performance.now() });
    this.#onChange();
  }

  async #loadDeposits() {
    this.#isAskingForDeposits = true;
    try {
      this.deposits = new Deposits((await this.#table.get("factory/deposits")).deposits);
      this.isReady = true;
      this.#onChange();
    } catch (problem) {
      // A factory at rest sends no further frame to try again on, but a new stream does.
      await backOff(2, problem);
      this.#isAskingForDeposits = false;
      this.stop();
    }
  }
}

/** Whether a stream gives what is needed, and not much more. @param {Rect | undefined} watched @param {Rect | undefined} needed */
function serves(watched, needed) {
  if (!watched || !needed) return watched === needed;
  return encloses(watched, grown(needed, 2)) && encloses(grown(needed, 4 * MARGIN_TILES), watched);
}
