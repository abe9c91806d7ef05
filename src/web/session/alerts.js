// Tells the player that a game waits for them, wherever they are.

import { GAMES } from "../games/index.js";
import { tone } from "../lib/audio.js";
import { allowNotifications, canAskToNotify, notify } from "../lib/notifications.js";
import { load, save } from "../lib/storage.js";
import { offer } from "../lib/toast.js";

/** @import {Call, Game} from "../lib/game.js" */

export class Alerts {
  /** @type {Map<string, Call>} What now waits, by game. */
  calls = new Map();
  /** @type {Map<string, {key: string, withdraw: () => void}>} Each game's latest alert. */
  #raised = new Map();
  /** @type {(() => void)[]} */
  #stops = [];
  #tab = "";
  /** Whether an alert came while the page was hidden. */
  #wasMissed = false;
  #table;
  #changed;

  /**
   * @param {import("../lib/table.js").Table} table
   * @param {() => void} changed Called whenever `calls` may have changed.
   */
  constructor(table, changed) {
    this.#table = table;
    this.#changed = changed;
  }

  start() {
    if (!this.#table.canPlay) return;
    this.#stops = GAMES.flatMap((game) => game.watch?.(this.#table, (call) => this.#take(game, call)) ?? []);
    this.#stops.push(this.#table.onChange(() => this.#table.canPlay || this.stop()));
  }

  stop() {
    for (const stop of this.#stops.splice(0)) stop();
    for (const game of GAMES) this.#take(game, null);
  }

  /**
   * Call it also when the page is hidden or shown.
   * @param {string} tab
   */
  lookAt(tab) {
    this.#tab = tab;
    if (document.hidden) return;
    this.#raised.get(tab)?.withdraw();
    if (!this.calls.get(tab)?.isTurn) this.calls.delete(tab);
    this.#changed();
    if (this.#wasMissed && canAskToNotify() && !load("notifications.offered", false)) {
      save("notifications.offered", true);
      offer("This browser can notify you when it is your turn.", "Allow", allowNotifications);
    }
  }

  /**
   * @param {Game} game
   * @param {Call | null} call
   */
  #take(game, call) {
    const raised = this.#raised.get(game.name);
    if (call && call.key === raised?.key) {
      if (call.isTurn) this.calls.set(game.name, call);
      return this.#changed();
    }
    raised?.withdraw();
    const isInView = this.#tab === game.name && !document.hidden;
    if (call && (call.isTurn || !isInView)) this.calls.set(game.name, call);
    else this.calls.delete(game.name);
    if (call) this.#raised.set(game.name, { key: call.key, withdraw: this.#raise(game, call) });
    this.#changed();
  }

  /**
   * @param {Game} game
   * @param {Call} call
   * @returns {() => void} Takes the alert down.
   */
  #raise({ name, title }, { text }) {
    const { id, info } = this.#table;
    const [isElsewhere, isAway] = [this.#tab !== name, document.hidden || !document.hasFocus()];
    const go = () => void (location.hash = `#/play/${id}/${name}`);
    if (isElsewhere || isAway) [587, 880].forEach((hertz, beat) => tone({ hertz, seconds: 0.5, delay: beat * 0.14, volume: 0.3 }));
    this.#wasMissed ||= document.hidden;
    const shown = [isElsewhere && offer(text, `Go to ${title}`, go), isAway && notify(text, `${title} · ${info.name}`, `${id} ${name}`, go)];
    return () => shown.forEach((withdraw) => withdraw && withdraw());
  }
}
