// A slider through the past, with a button on each side. Each place costs the server a replay, so one is asked for at
// a time, and always the latest wanted.

import { Problem, backOff } from "./api.js";
import { el } from "./dom.js";
import { showProblem } from "./toast.js";

export class Scrubber {
  #shown = -1;
  #isFetching = false;
  #show;
  #moved;

  /**
   * @param {string} noun What one place is called, such as "Step".
   * @param {(place: number) => Promise<void>} show Fetches a place, and shows it.
   * @param {() => void} [moved] Called at once, whenever the slider may have moved.
   */
  constructor(noun, show, moved) {
    this.#show = show;
    this.#moved = moved;
    this.slider = el("input", { class: "grow", type: "range", min: 0, max: 0, value: 0, "aria-label": noun, oninput: () => this.#catchUp() });
    /** @type {(sign: string, way: string, by: number) => HTMLElement} */
    const step = (sign, way, by) => el("button", { "aria-label": `${way} ${noun.toLowerCase()}`, onclick: () => this.go(this.slider.valueAsNumber + by) }, sign);
    this.controls = [step("‹", "Previous", -1), this.slider, step("›", "Next", 1)];
  }

  /** @param {number} place The slider keeps it within its range. */
  go(place) {
    this.slider.value = String(place);
    this.#catchUp();
  }

  async #catchUp() {
    this.#moved?.();
    if (this.#isFetching) return;
    this.#isFetching = true;
    for (let failures = 0; this.#shown !== this.slider.valueAsNumber; ) {
      const place = this.slider.valueAsNumber;
      try {
        await this.#show(place);
        this.#shown = place;
      } catch (problem) {
        if (!this.slider.isConnected) break;
        showProblem(problem);
        if (!(problem instanceof Problem && problem.isPassing)) break;
        await backOff(failures++, problem);
      }
    }
    this.#isFetching = false;
  }
}
