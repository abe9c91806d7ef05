// The tab of matches: the list of games, a lobby, a match, or its replay.

import { tone } from "../../lib/audio.js";
import { refill } from "../../lib/controls.js";
import { confirm } from "../../lib/dialog.js";
import { el, fill } from "../../lib/dom.js";
import { showProblem } from "../../lib/toast.js";
import { aside } from "./aside.js";
import { Board } from "./board.js";
import { Fairness } from "./fairness.js";
import { followerOf } from "./follow.js";
import { lobby } from "./lobby.js";
import { actionButton } from "./parts.js";
import { Replay } from "./replay.js";
import { askToOpen, fetchOffers, shelf } from "./shelf.js";
import { isOwnTurn } from "./wire.js";
import { resultWords, withNames } from "./words.js";

/** @import {Child} from "../../lib/dom.js" */
/** @import {Table, Tagged} from "../../lib/table.js" */
/** @import {Match, Offer} from "./wire.js" */

/** @type {import("../../lib/game.js").Mount} */
export function mount(root, table) {
  const tab = new Matches(table);
  fill(root, tab.element);
  return () => tab.close();
}

export class Matches {
  element = el("div", { class: "match-tab stack", tabindex: -1 }, el("p", { class: "muted" }, "Fetching the games…"));
  /** @type {Offer[]} */
  offers = [];
  /** @type {Match | null} */
  #match = null;
  /** @type {"match" | "shelf" | "replay"} Where the player is once a match has ended. */
  #place = "match";
  /** @type {{opened: number, options: Record<string, unknown>}} */
  #opening = { opened: -1, options: {} };
  #board = new Board();
  #actions = el("div", { class: "row match-actions", tabindex: -1 });
  #aside = el("div", { class: "stack", tabindex: -1 });
  #fairness;
  #playing = el("div", { class: "match" }, el("div", { class: "stack" }, this.#board.element, this.#actions));
  /** @type {Element | undefined} */
  #replay;
  #follower;
  #stop;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    this.#fairness = new Fairness(table);
    this.#playing.append(el("aside", { class: "stack" }, this.#aside, this.#fairness.element));
    this.#follower = followerOf(table);
    this.#stop = this.#follower.subscribe((match) => this.#take(match), showProblem);
    fetchOffers().then((offers) => {
      this.offers = offers;
      this.#show();
    }, showProblem);
  }

  close() {
    this.#stop();
    this.#match = null;
    this.#board.close();
  }

  /**
   * Resolves once the screen shows what the command did.
   * @param {Tagged} command @param {{quiet?: boolean}} [manner] With `quiet`, the caller shows a refusal.
   */
  async send(command, { quiet = false } = {}) {
    const { event } = await this.table.send(command, { quiet: true }).catch((problem) => {
      if (!quiet) showProblem(problem.code === "move_refused" ? withNames(problem.message, this.#match?.players ?? []) : problem);
      throw problem;
    });
    if (event.outcomes.some(({ type }) => type === "move_failed")) showProblem("The game failed at that move, so nothing changed.");
    if ((this.#match?.size ?? 0) <= event.seq) await this.#follower.refresh();
  }

  /** The host is given a seat, and may leave it. @param {Offer} offer */
  open(offer) {
    askToOpen(offer, this.table.id, async (command) => {
      await this.send(command, { quiet: true });
      this.send({ type: "join_match" });
    });
  }

  /** @param {Match} match */
  #take(match) {
    if (match.number !== this.#match?.number) this.#go("match", false);
    // The shell sounds only for one who is looking elsewhere.
    if (this.#match && !isOwnTurn(this.#match) && isOwnTurn(match) && document.hasFocus()) tone({ hertz: 740, seconds: 0.3, volume: 0.2 });
    this.#match = match;
    if (match.phase === "lobby" && this.#opening.opened !== match.opened) this.#readOptions(match.opened);
    this.#show();
  }

  /** @param {number} opened */
  async #readOptions(opened) {
    const opening = (this.#opening = { opened, options: {} });
    const { events } = await this.table.get("events", { from: opened, limit: 1 });
    opening.options = Object(events[0].command.options);
    this.#show();
  }

  /** @param {"match" | "shelf" | "replay"} place */
  #go(place, show = true) {
    [this.#place, this.#replay] = [place, undefined];
    if (show) this.#show();
    this.element.parentElement?.scrollTo(0, 0);
  }

  #show() {
    const match = this.#match;
    if (!match) return;
    const hasBegun = match.steps > 0;
    if (match.phase === "lobby") this.#put(lobby(this, match, this.#opening.options));
    else if (!hasBegun || this.#place === "shelf") this.#put(this.#shelf(match));
    else if (this.#place === "replay") this.#put((this.#replay ??= new Replay(this.table, match, () => this.#go("match")).element));
    else this.#showMatch(match);
  }

  /** @param {Element} content */
  #put(content) {
    if (content.parentElement !== this.element) refill(this.element, () => content);
  }

  /** @param {Match} match */
  #shelf(match) {
    const advice = this.table.canHost ? "Choose a game. Every shuffle and roll can be checked afterwards." : "The host chooses a game, and you can then take a seat.";
    const last = match.steps > 0 && [el("p", { class: "grow" }, `${match.title}: ${resultWords(match)}`), actionButton("See the last match", () => this.#go("match"))];
    return el(
      "div",
      { class: "stack" },
      el("section", { class: "felt stack shelf-of-games" }, el("h2", {}, "Games"), el("p", {}, advice), shelf(this.offers, this.table.canHost ? (offer) => this.open(offer) : null)),
      last && el("div", { class: "panel row last-match" }, last),
    );
  }

  /** @param {Match} match */
  #showMatch(match) {
    const play = (/** @type {string} */ move, /** @type {unknown} */ args) => this.send({ type: "play", move, args });
    this.#board.show(match, this.table.canPlay ? play : null, { now: this.#follower.now });
    refill(this.#actions, () => (match.phase === "ended" ? this.#afterwards(match) : this.#exits(match)));
    refill(this.#aside, () => aside(match));
    this.#fairness.show(match);
    const hasJustEnded = match.phase === "ended" && this.#playing.dataset.phase === "running";
    this.#playing.dataset.phase = match.phase;
    this.#put(this.#playing);
    if (hasJustEnded) this.element.parentElement?.scrollTo(0, 0);
  }

  /** @param {Match} match @returns {Child} */
  #afterwards(match) {
    const offer = this.offers.find(({ name }) => name === match.game);
    return [
      actionButton(match.hidden ? "Replay with every hand" : "Replay", () => this.#go("replay"), this.table.canHost ? undefined : "primary"),
      this.table.canHost && offer && actionButton("Play again", () => this.open(offer), "primary"),
      actionButton("All games", () => this.#go("shelf")),
    ];
  }

  /** @param {Match} match @returns {Child} */
  #exits({ seat, players, hidden }) {
    /** @type {(label: string, consequence: string, type: string) => HTMLElement} */
    const asks = (label, consequence, type) => {
      return actionButton(label, async () => (await confirm(`${label}?`, consequence, label)) && this.send({ type }), "quiet small");
    };
    return [
      this.table.canPlay && seat !== null && !players[seat].left && asks("Leave the match", "You cannot come back to it, and it may end for everyone.", "leave_match"),
      this.table.canHost && asks("Call off the match", `It ends for everyone, with no winner${hidden ? ", and every hand is shown" : ""}.`, "cancel_match"),
    ];
  }
}
