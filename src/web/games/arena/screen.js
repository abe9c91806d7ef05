// The arena's tab: the hall between fights, the lobby, and the fight.

import { refill } from "../../lib/controls.js";
import { el, fill } from "../../lib/dom.js";
import { Feed } from "./feed.js";
import { FightScreen } from "./fight/screen.js";
import { BuildPicker } from "./setup/build.js";
import { hall } from "./setup/hall.js";
import { lobby } from "./setup/lobby.js";
import { hasBegun } from "./wire.js";

/** @import {LogEvent, Table} from "../../lib/table.js" */
/** @import {Fight, View} from "./wire.js" */

/** @type {import("../../lib/game.js").Mount} */
export function mount(root, table) {
  const life = new AbortController();
  const arena = new Arena(table, life.signal);
  fill(root, arena.element);
  return () => life.abort();
}

export class Arena {
  element = el("div", { class: "arena" }, el("p", { class: "arena-waiting muted" }, "Opening the arena…"));
  /** @type {FightScreen | null} */
  #fight = null;
  /** @type {View | null} */
  #view = null;
  /** The first event that no fight's screen has been handed yet. */
  #unplayed;
  #isPassingLobby = false;

  /**
   * @param {Table} table
   * @param {AbortSignal} life
   */
  constructor(table, life) {
    this.table = table;
    this.build = new BuildPicker(table);
    this.feed = new Feed(table, this, life);
    this.#unplayed = this.feed.firstLive;
    life.addEventListener("abort", () => this.#fight?.close());
  }

  /** Between fights, it lists the classes and the monsters too. */
  get spellbook() {
    return this.#view?.spellbook;
  }

  /**
   * @param {LogEvent[]} events
   * @param {View} after
   */
  async play(events, { fight }) {
    const latestStart = events.findLastIndex(({ command }) => command.type === "start_fight");
    const recent = events.slice(Math.max(0, latestStart));
    const begins = recent.some(({ outcomes }) => outcomes.some(({ type }) => type === "fight_began"));
    if (begins && hasBegun(fight)) this.#openFight(fight, recent[0].seq);
    if (events.length > 0) this.#unplayed = events[events.length - 1].seq + 1;
    if (hasBegun(fight) && fight.number === this.#fight?.number) await this.#fight.play(recent, fight);
  }

  /** @param {View} view */
  show(view) {
    this.#view = view;
    const { phase, fight, spellbook } = view;
    if (phase !== "running") this.build.update(spellbook, phase === "lobby" ? fight?.options : undefined);
    if (phase === "lobby" && this.#isPassingLobby) return;
    // Whoever was watching stays to see how it ended.
    if (hasBegun(fight) && (phase === "running" || fight.number === this.#fight?.number)) this.showFight(fight);
    else this.showMenu();
  }

  /**
   * Keeps the lobby from flashing by while `enter` opens it and takes its only seat.
   * @param {() => Promise<unknown>} enter
   */
  async passLobby(enter) {
    this.#isPassingLobby = true;
    try {
      await enter();
    } finally {
      this.#isPassingLobby = false;
      if (this.#view?.phase === "lobby") this.showMenu();
    }
  }

  /** @param {Fight} fight */
  showFight(fight) {
    this.#openFight(fight, this.#unplayed).show(fight, this.#view?.standings ?? []);
  }

  showMenu() {
    const view = this.#view;
    if (!view) return;
    this.#fight?.close();
    this.#fight = null;
    const { phase, fight } = view;
    refill(this.element, () => (phase === "lobby" && fight ? lobby(this, view, fight) : hall(this, view)));
  }

  /**
   * @param {Fight} fight
   * @param {number} firstLive
   */
  #openFight(fight, firstLive) {
    if (this.#fight?.number === fight.number) return this.#fight;
    this.#fight?.close();
    this.#fight = new FightScreen(this, fight, firstLive);
    const hadFocus = this.element.contains(document.activeElement);
    fill(this.element, this.#fight.element);
    if (hadFocus) this.#fight.board.canvas.focus({ preventScroll: true });
    this.element.parentElement?.scrollTo(0, 0);
    return this.#fight;
  }
}
