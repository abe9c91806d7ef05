// One fight, for its players and for whoever watches.

import { refill } from "../../../lib/controls.js";
import { confirm, openDialog } from "../../../lib/dialog.js";
import { el, fill } from "../../../lib/dom.js";
import { onOptions } from "../../../lib/options.js";
import { Board } from "../board/board.js";
import { play } from "../sound.js";
import { fighterAt, fighterOf, fighterPlayedBy, stepsOf } from "../wire.js";
import { nameOf, resultWords } from "../words.js";
import { Aim } from "./aim.js";
import { Clock } from "./clock.js";
import { ending, verdictOf } from "./ending.js";
import { openHelp } from "./help.js";
import { Hotbar } from "./hotbar.js";
import { listen } from "./input.js";
import { CombatLog } from "./log.js";
import { turnOrder } from "./order.js";
import { Playback } from "./playback.js";
import { fighterSheet, spellSheet } from "./sheet.js";

/** @import {LogEvent, Tagged} from "../../../lib/table.js" */
/** @import {Arena} from "../screen.js" */
/** @import {Card, Cell, Fight, Standing} from "../wire.js" */

const BOARD_LABEL = "The board. Arrow keys point, and Enter walks or casts.";

export class FightScreen {
  board = new Board({ tabindex: 0, role: "application", "aria-label": BOARD_LABEL }, () => this.#showSight());
  #sight = el("button", { class: "small corner", hidden: true, onclick: () => this.board.toggleSight() });
  #side = el("div", { class: "fight-side" });
  /** @type {HTMLDialogElement | undefined} A narrow screen shows the side in this. */
  #drawer;
  #playback = new Playback(this.board);
  #clock = new Clock();
  #order = el("div", { class: "grow" });
  #prompt = el("p", { class: "arena-prompt", role: "status", tabindex: 0 });
  #overlay = el("div", { class: "overlay" });
  #sheet = el("section", { class: "panel sheet", "aria-label": "Details", tabindex: 0 });
  #actions = el("div", { class: "row" });
  #life = new AbortController();
  /** @type {Card | null} The spell under the pointer. */
  #reading = null;
  /** @type {number | null} The fighter that was last pointed at. */
  #inspected = null;
  /** The latest turn of this player's to be announced. */
  #announced = 0;
  /** The latest turn for which the board has moved to whoever plays. */
  #followed = 0;
  #isSending = false;
  #isPlaying = true;
  #arena;
  #log;
  #hotbar;

  /**
   * @param {Arena} arena
   * @param {Fight} fight
   * @param {number} firstLive The log is asked for the events before this one.
   */
  constructor(arena, fight, firstLive) {
    this.#arena = arena;
    this.number = fight.number;
    /** As it is shown. While outcomes are acted out, this lags behind the server. */
    this.fight = structuredClone(fight);
    this.aim = new Aim(arena.table, () => this.#showAim());
    this.#log = new CombatLog(arena.table);
    this.#log.recall(firstLive, fight);
    const read = (/** @type {Card | null} */ card) => {
      this.#reading = card;
      this.#showSheet();
    };
    const handlers = { choose: this.choose.bind(this), read, endTurn: this.endTurn.bind(this) };
    this.#hotbar = this.mine && new Hotbar(this.mine, handlers);

    this.board.element.append(this.#overlay);
    const more = el("button", { class: "small corner more", onclick: () => this.#openDrawer() }, "Log & more");
    const top = el("div", { class: "field-top" }, this.#order, this.#clock.element, this.#sight, more);
    const field = el("div", { class: "arena-field" }, top, this.board.element, this.#prompt, this.#hotbar?.element);
    const title = el("h2", { class: "eyebrow" }, `Fight ${fight.number}`);
    const story = el("section", { class: "panel story" }, title, this.#log.element);
    this.#side.append(this.#sheet, story, this.#actions);
    this.element = el("div", { class: "fight", "aria-busy": "true" }, field, this.#side);
    listen(this, this.#life.signal);
    this.#life.signal.addEventListener("abort", onOptions(() => this.#showAim()));
  }

  get mine() {
    return fighterPlayedBy(this.fight, this.#arena.table.me?.player);
  }

  get #isCutShort() {
    return this.#arena.table.info.closed && !this.fight.result;
  }

  /**
   * @param {LogEvent[]} events
   * @param {Fight} after
   */
  async play(events, after) {
    const steps = stepsOf(events);
    if (steps.length === 0) return;
    this.#isPlaying = true;
    this.aim.close();
    const isActedOut = this.#playback.prepare(steps.length);
    for (const { outcome, event } of steps) {
      if (this.#life.signal.aborted) return;
      this.#log.add({ outcome, event }, after);
      const acting = this.#playback.act(outcome, this.fight, after);
      if (isActedOut) this.#showScene();
      await acting;
      if (outcome.type === "fight_ended") play(this.#verdict(after) === "Victory" || !this.mine ? "victory" : "defeat");
    }
  }

  /**
   * @param {Fight} fight
   * @param {Standing[]} standings
   */
  show(fight, standings) {
    this.fight = structuredClone(fight);
    this.#isPlaying = false;
    const { result } = fight;
    const isMyTurn = this.#arena.table.canPlay && this.mine?.id === fight.active;
    if (!isMyTurn) this.aim.choice = null;
    this.#clock.start(this.#isCutShort ? { ...fight, deadline: null } : fight, () => this.#arena.feed.now, isMyTurn);
    if (result) {
      this.#drawer?.close();
      refill(this.#overlay, () => ending(this.#arena, fight, { verdict: this.#verdict(fight), result, standings }));
    } else if (isMyTurn && fight.turn !== this.#announced) {
      this.#announceTurn();
    }
    const active = fighterOf(fight, fight.active);
    if (active && fight.turn !== this.#followed) this.board.keepInSight(active);
    this.#followed = fight.turn;
    refill(this.#actions, () => this.#buttons());
    this.#resume();
  }

  /**
   * Picks a spell up, or puts it down again.
   * @param {Card} spell
   */
  choose({ id }) {
    play("choose");
    this.#reading = null;
    this.aim.choose(this.aim.choice?.spell === id ? null : { spell: id });
    this.board.canvas.focus({ preventScroll: true });
  }

  /**
   * Points at a cell that may be out of sight.
   * @param {Cell | null} cell
   */
  lookAt(cell) {
    if (cell) this.board.keepInSight(cell);
    this.aim.point(cell);
  }

  confirm() {
    const { command } = this.aim;
    if (command) this.#act(command);
  }

  endTurn() {
    if (this.aim.isOpen) this.#act({ type: "end_turn" });
  }

  close() {
    this.#life.abort();
    this.aim.close();
    this.#clock.stop();
    this.#drawer?.close();
    this.board.close();
  }

  /** @param {Tagged} command */
  async #act(command) {
    const { choice, isTapped: wasTapped } = this.aim;
    this.#isSending = true;
    this.aim.close();
    this.aim.choose(null);
    // A finger has left the cell, and no move of it will say so.
    if (wasTapped) this.aim.point(null);
    try {
      await this.#arena.feed.send({ ...command, fight: this.number, turn: this.fight.turn });
    } catch {
      // The refusal has been shown. The spell stays in hand, for another try.
      this.aim.choice = choice;
    }
    this.#isSending = false;
    if (!this.#life.signal.aborted) this.#resume();
  }

  /** Lets the player act, if it is their turn and the screen has caught up. */
  #resume() {
    const { fight, mine } = this;
    const canAct = this.#arena.table.canPlay && !this.#isSending && !this.#isPlaying;
    if (canAct && mine?.id === fight.active) this.aim.open(fight, mine);
    else this.aim.close();
    this.#showScene();
  }

  #openDrawer() {
    this.#drawer = openDialog("Log and details", this.#side);
    this.#drawer.classList.add("arena-dialog");
    this.#drawer.addEventListener("close", () => this.element.append(this.#side));
  }

  #showSight() {
    const { sight } = this.board;
    this.#sight.hidden = !sight;
    this.#sight.textContent = sight === "whole" ? "Zoom in" : "Whole map";
  }

  #announceTurn() {
    this.#announced = this.fight.turn;
    play("turn");
    fill(this.#overlay, el("p", { class: "your-turn", "aria-hidden": "true" }, "Your turn"));
  }

  /** @param {Fight} fight */
  #verdict(fight) {
    return fight.result ? verdictOf(fight.result, fighterPlayedBy(fight, this.#arena.table.me?.player)) : "";
  }

  #showScene() {
    const { fight, mine } = this;
    this.board.show(fight);
    refill(this.#order, () => turnOrder(fight, (fighter) => this.lookAt(fighter)));
    const current = this.#order.querySelector("[aria-current]");
    if (current instanceof HTMLElement) {
      current.parentElement?.scrollTo(current.offsetLeft - current.offsetWidth / 2, current.offsetTop);
    }
    if (mine) this.#hotbar?.showVitals(mine, mine.id === fight.active);
    const isOver = this.#isCutShort || (fight.result !== null && !this.#isPlaying);
    if (this.#hotbar) this.#hotbar.element.hidden = !mine?.alive || isOver;
    this.#showAim();
  }

  #showAim() {
    const { aim, fight, mine } = this;
    const pointed = fighterAt(fight, aim.cursor);
    this.#inspected = pointed?.id ?? this.#inspected;
    this.board.marks = aim.marks();
    this.board.redraw();
    this.element.ariaBusy = String(this.#isPlaying || this.#isSending || aim.isWaiting);
    if (mine) this.#hotbar?.showControls(mine, { canAct: aim.isOpen, chosen: aim.choice?.spell });
    const other = pointed !== mine && pointed;
    const place = other ? `${nameOf(other)} at (${other.x}, ${other.y}) has ${other.hp} HP. ` : "";
    const words = aim.words() || place + this.#situation();
    if (!aim.isWaiting && words !== this.#prompt.textContent) this.#prompt.textContent = words;
    this.#showSheet();
  }

  #situation() {
    const { fight, mine } = this;
    if (this.#isCutShort) return "The game was closed during this fight, so it has no result.";
    if (fight.result && !this.#isPlaying) return resultWords(fight.result);
    if (this.aim.isOpen && mine) {
      const moves = [
        this.aim.options.length > 0 && "walk to a dotted cell",
        mine.spells.some(({ error }) => !error) && "pick a spell",
        "end the turn",
      ];
      return `Your turn: ${moves.filter(Boolean).slice(0, 2).join(", or ")}.`;
    }
    const active = fighterOf(fight, fight.active);
    const role = mine ? (mine.alive ? "" : "You have fallen. ") : "You are watching. ";
    return active && active !== mine ? `${role}${nameOf(active)} is playing.` : "";
  }

  #showSheet() {
    const { aim, fight, mine } = this;
    const chosen = aim.card ?? mine?.spells.find(({ id }) => id === aim.choice?.spell);
    const pointed = fighterAt(fight, aim.cursor);
    const fighter = fighterOf(fight, this.#inspected ?? mine?.id ?? fight.active ?? fight.order[0]);
    refill(this.#sheet, () => {
      if (this.#reading && this.#reading.id !== chosen?.id) return spellSheet(this.#reading);
      if (chosen && !pointed) return spellSheet(chosen, (level) => aim.choose({ spell: chosen.id, level }));
      return fighter && fighterSheet(fight, fighter);
    });
  }

  #buttons() {
    const isOn = this.#arena.table.canPlay && !this.fight.result;
    /** @type {(verb: string, consequence: string, type: string) => HTMLElement} */
    const askingFirst = (verb, consequence, type) => {
      const onclick = async () => (await confirm(`${verb}?`, consequence, verb)) && this.#arena.feed.send({ type });
      return el("button", { class: "small danger", "data-key": type, onclick }, verb);
    };
    const surrender = askingFirst("Surrender", "Your fighter falls, and the fight counts as lost.", "surrender");
    const callOff = askingFirst("Call off", "The fight ends for everyone, and counts for nothing.", "cancel_fight");
    return [
      el("button", { class: "small", "data-key": "help", onclick: openHelp }, "Help"),
      isOn && this.mine?.alive && surrender,
      isOn && this.#arena.table.canHost && callOff,
    ];
  }
}
