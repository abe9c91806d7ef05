// One seat's place at a match: whose turn it is, the clock or the result, the latest line and the game's own screen.

import { el } from "../../lib/dom.js";
import { countdown } from "../../lib/time.js";
import { Drawing } from "./drawn/drawing.js";
import { isOwnTurn } from "./wire.js";
import { resultWords, turnWords, withNames } from "./words.js";

/** @import {Play} from "./drawn/drawing.js" */
/** @import {Match} from "./wire.js" */

const HURRY_SECONDS = 10;

export class Board {
  #turn = el("strong", { role: "status" });
  #clock = el("span", { class: "match-clock", role: "timer", "aria-label": "Time left in the turn" });
  #line = el("p", { class: "latest-line", "aria-live": "polite" });
  #drawing = new Drawing();
  #timer = 0;
  #title = el("h2");
  element = el(
    "section",
    { class: "felt match-board" },
    el("header", {}, this.#title, el("div", { class: "turn" }, this.#turn, this.#clock)),
    this.#line,
    this.#drawing.element,
  );

  /**
   * @param {Match} match
   * @param {Play | null} play Null for one who cannot act.
   * @param {{title?: string, now?: () => number}} [manner] `now` is the server's time.
   */
  show(match, play, { title = match.title, now = Date.now } = {}) {
    const { phase, seat, players, lines } = match;
    const isPlaying = phase === "running" && seat !== null && !players[seat].left;
    this.element.dataset.state = phase === "ended" ? "ended" : isOwnTurn(match) ? "yours" : "theirs";
    setText(this.#title, title);
    setText(this.#turn, phase === "ended" ? resultWords(match) : turnWords(match));
    setText(this.#line, withNames(lines.at(-1)?.text ?? "", players));
    this.#drawing.show(match, match, isPlaying ? play : null);
    this.#startClock(match, now);
  }

  close() {
    clearInterval(this.#timer);
  }

  /** @param {Match} match @param {() => number} now */
  #startClock({ deadline, turn_seconds }, now) {
    this.close();
    this.#clock.hidden = deadline === null;
    if (deadline === null || !turn_seconds) return;
    const tick = () => {
      const left = Math.min(turn_seconds, Math.max(0, Math.ceil((deadline - now()) / 1000)));
      setText(this.#clock, countdown(left));
      this.#clock.classList.toggle("hurry", left <= HURRY_SECONDS);
    };
    tick();
    this.#timer = setInterval(tick, 250);
  }
}

/** A screen reader speaks a status each time that it is set, even to the same words. @param {Element} element @param {string} text */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}
