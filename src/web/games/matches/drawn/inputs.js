// The inputs of a screen or of a game's options, and what the player has put in them.

import { el, field } from "../../../lib/dom.js";

/** @import {Input} from "/assets/astragal/src/game.js" */

export class Inputs {
  /** @type {Map<string, any>} What the player chose, which outlasts a redrawing. */
  #chosen;
  /** @type {Map<string, () => unknown>} Reads each input of the latest drawing. */
  #readers = new Map();

  /** @param {Record<string, unknown>} [chosen] */
  constructor(chosen = {}) {
    this.#chosen = new Map(Object.entries(chosen));
  }

  /**
   * Runs `draw`, and forgets what was chosen in any input that it did not draw.
   * @template Drawn
   * @param {() => Drawn} draw
   */
  redraw(draw) {
    this.#readers.clear();
    this.#offered.clear();
    const drawn = draw();
    this.forget([...this.#chosen.keys()].filter((name) => !this.#readers.has(name)));
    return drawn;
  }

  /** @param {string[]} [names] */
  read(names = [...this.#readers.keys()]) {
    return Object.fromEntries(names.map((name) => [name, this.#readers.get(name)?.()]));
  }

  /** @param {string[]} names */
  forget(names) {
    for (const name of names) this.#chosen.delete(name);
  }

  /** @type {Map<string, string[]>} By name, the JSON of each piece that can be picked. Several rows may share a name. */
  #offered = new Map();

  /**
   * Lets the player pick among `values`.
   * @param {{name: string, many?: boolean, value?: unknown}} pieces
   * @param {unknown[]} values
   */
  picker({ name, many, value }, values) {
    const asJson = (/** @type {unknown} */ item) => JSON.stringify(item);
    this.#offered.set(name, [...(this.#offered.get(name) ?? []), ...values.map(asJson)]);
    const first = (many && Array.isArray(value) ? value : [value]).map(asJson);
    /** @type {() => string[]} */
    const picked = () => (this.#chosen.get(name) ?? first).filter((/** @type {string} */ item) => this.#offered.get(name)?.includes(item));
    this.#readers.set(name, () => (many ? picked().map((item) => JSON.parse(item)) : JSON.parse(picked()[0] ?? "null")));
    const has = (/** @type {unknown} */ item) => picked().includes(asJson(item));
    /** @param {unknown} item */
    const toggle = (item) => {
      const others = many ? picked().filter((other) => other !== asJson(item)) : [];
      this.#chosen.set(name, many && has(item) ? others : [...others, asJson(item)]);
    };
    return { has, toggle };
  }

  /**
   * @param {Input} input
   * @param {(text: unknown) => string} words
   */
  field(input, words) {
    const [label, hint, key] = [words(input.label), input.hint && words(input.hint), `input ${input.name}`];
    const value = this.#chosen.get(input.name) ?? input.value;
    /** @type {<Control extends HTMLElement>(control: Control, read: (control: Control) => unknown) => Control} */
    const kept = (control, read) => {
      control.dataset.key = key;
      control.addEventListener("input", () => this.#chosen.set(input.name, read(control)));
      this.#readers.set(input.name, () => read(control));
      return control;
    };
    switch (input.input) {
      case "number": {
        const { min, max } = input;
        const box = el("input", { type: "number", required: true, min, max, value: Math.min(max, Math.max(min, value ?? min)), "aria-label": label });
        return stepper(kept(box, ({ value }) => (value === "" ? null : Number(value))), label, hint);
      }
      case "checkbox": {
        const box = kept(el("input", { type: "checkbox", checked: value === true }), ({ checked }) => checked);
        return el("div", { class: "field" }, el("label", { class: "check" }, box, label), hint && el("small", {}, hint));
      }
      case "choice": {
        const choices = input.choices.map((choice) => (typeof choice === "object" ? choice : { value: choice, label: choice }));
        const options = choices.map((choice) => el("option", { selected: choice.value === value }, words(choice.label)));
        return field(label, kept(el("select", {}, options), ({ selectedIndex }) => choices[selectedIndex]?.value), hint);
      }
      case "lines":
        return field(label, kept(el("textarea", { rows: 5 }, value ?? ""), (box) => box.value), hint);
      default:
        return field(label, kept(el("input", { value: value ?? "", autocomplete: "off" }), (box) => box.value), hint);
    }
  }
}

/**
 * A number between two buttons, so that a phone needs no keyboard.
 * @param {HTMLInputElement} box
 * @param {string} label
 * @param {string} [hint]
 */
function stepper(box, label, hint) {
  /** @type {(sign: string, words: string, by: number) => HTMLElement} */
  const step = (sign, words, by) => {
    const onclick = () => {
      box.stepUp(by);
      box.dispatchEvent(new Event("input"));
    };
    // The box takes the arrow keys, so a keyboard has no need of these.
    return el("button", { type: "button", tabindex: -1, "aria-label": `${label}: ${words}`, onclick }, sign);
  };
  const controls = el("div", { class: "stepper" }, step("−", "less", -1), box, step("+", "more", 1));
  return el("div", { class: "field" }, el("span", { "aria-hidden": "true" }, label), controls, hint && el("small", {}, hint));
}
