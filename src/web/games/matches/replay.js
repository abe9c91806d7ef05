// A match that has ended, step by step, with what every seat saw.

import { Problem, backOff } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { showProblem } from "../../lib/toast.js";
import { Drawing } from "./drawn/drawing.js";
import { jsonBox } from "./parts.js";
import { withNames } from "./words.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Match, Step} from "./wire.js" */

export class Replay {
  #slider = el("input", { class: "grow", type: "range", min: 0, max: 0, value: 0, "aria-label": "Step", oninput: () => this.#catchUp() });
  #place = el("output");
  #caption = el("p", { role: "status" });
  #state = el("div");
  #shown = -1;
  #isFetching = false;
  #drawings;
  #table;
  #match;

  /** @param {Table} table @param {Match} match @param {() => void} close */
  constructor(table, match, close) {
    this.#table = table;
    this.#match = match;
    // Where nothing was hidden, one picture shows all.
    const names = match.hidden ? match.players.map(({ name }) => `What ${name} saw`) : ["The table"];
    this.#drawings = names.map(() => new Drawing());
    const seats = names.map((name, seat) => el("section", { class: "felt match-board" }, el("h3", {}, name), this.#drawings[seat].element));
    /** @type {(sign: string, words: string, by: number) => HTMLElement} */
    const step = (sign, words, by) => el("button", { "aria-label": words, onclick: () => this.#go(by) }, sign);
    const controls = el(
      "div",
      { class: "panel stack replay-controls" },
      el("div", { class: "row spread" }, el("h2", {}, `Replay of ${match.title}`), el("button", { onclick: close }, "Close the replay")),
      el("div", { class: "row" }, step("‹", "Previous step", -1), this.#slider, step("›", "Next step", 1), this.#place),
      this.#caption,
    );
    const state = el("details", { class: "panel" }, el("summary", {}, "The whole state"), this.#state);
    this.element = el("div", { class: "stack" }, controls, el("div", { class: "side-by-side" }, seats), state);
    this.#catchUp();
  }

  /** @param {number} by */
  #go(by) {
    this.#slider.stepUp(by);
    this.#catchUp();
  }

  /** A step costs the server a replay, so one is asked for at once, and always the latest wanted. */
  async #catchUp() {
    if (this.#isFetching) return;
    this.#isFetching = true;
    for (let failures = 0; this.#shown !== this.#slider.valueAsNumber; ) {
      try {
        this.#show(await this.#table.get("match/replay", { step: this.#slider.value, at: Number(this.#match.ended) + 1 }));
      } catch (problem) {
        showProblem(problem);
        if (!(problem instanceof Problem && problem.isPassing && this.element.isConnected)) break;
        await backOff(failures++, problem);
      }
    }
    this.#isFetching = false;
  }

  /** @param {Step} step */
  #show(step) {
    const { players, hidden } = this.#match;
    this.#shown = step.step;
    this.#slider.max = String(step.steps - 1);
    this.#place.textContent = `${step.step} of ${step.steps - 1}`;
    const name = players[step.seat ?? -1]?.name;
    const args = JSON.stringify(step.args ?? {}).replace(/^\{\}$/, "");
    const what = { setup: "The deal.", timeout: "Time ran out.", leave: `${name} left.`, move: `${name}: ` }[step.kind];
    const lines = [...step.lines.map((line) => withNames(line, players)), step.error && `It failed: ${step.error}`];
    const move = step.kind === "move" && el("code", {}, `${step.move} ${args.slice(0, 200)}`);
    fill(this.#caption, el("span", {}, lines.filter(Boolean).join(" ")), el("small", {}, what, move));
    this.#drawings.forEach((drawing, seat) => drawing.show(hidden ? step.seats[seat] : step.spectator, this.#match, null));
    fill(this.#state, jsonBox(step.state, "The whole state"));
  }
}
