// A match that has ended, step by step, with what every seat saw.

import { el, fill } from "../../lib/dom.js";
import { Scrubber } from "../../lib/scrubber.js";
import { Drawing } from "./drawn/drawing.js";
import { jsonBox } from "./parts.js";
import { withNames } from "./words.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Match, Step} from "./wire.js" */

export class Replay {
  #scrubber = new Scrubber("Step", (step) => this.#fetch(step));
  #place = el("output");
  #caption = el("p", { role: "status" });
  #state = el("div");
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
    const controls = el(
      "div",
      { class: "panel stack replay-controls" },
      el("div", { class: "row spread" }, el("h2", {}, `Replay of ${match.title}`), el("button", { onclick: close }, "Close the replay")),
      el("div", { class: "row" }, this.#scrubber.controls, this.#place),
      this.#caption,
    );
    const state = el("details", { class: "panel" }, el("summary", {}, "The whole state"), this.#state);
    this.element = el("div", { class: "stack" }, controls, el("div", { class: "side-by-side" }, seats), state);
    this.#scrubber.go(0);
  }

  /** @param {number} number */
  async #fetch(number) {
    const { players, hidden, ended } = this.#match;
    /** @type {Step} */
    const step = await this.#table.get("match/replay", { step: number, at: Number(ended) + 1 });
    this.#scrubber.slider.max = String(step.steps - 1);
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
