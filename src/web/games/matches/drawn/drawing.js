// Draws what a game's `screen` gives. That is plain data, so no game's code runs in the page, and its text stays text.

import { refill } from "../../../lib/controls.js";
import { confirm } from "../../../lib/dialog.js";
import { el } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { withNames } from "../words.js";
import { fallback } from "./fallback.js";
import { Inputs } from "./inputs.js";
import { card, die } from "./pieces.js";

/** @import {Button, Cards, Dice, List} from "/assets/astragal/src/game.js" */
/** @import {Seated, Seen} from "../wire.js" */
/** @typedef {(move: string, args: unknown) => Promise<unknown>} Play Rejects once it has shown a refusal. */

/** As deep as `astragal game check` allows. */
const MAX_DEPTH = 16;

export class Drawing {
  element = el("div", { class: "drawn", tabindex: -1 });
  #inputs = new Inputs();
  /** @type {Seated[]} */
  #players = [];
  /** @type {Play | null} */
  #play = null;
  #shown = "";
  #redraw = () => {};
  /** @type {(() => void)[]} Each shows whether one piece is picked. */
  #marks = [];

  /**
   * @param {Seen} seen
   * @param {{players: Seated[], moves: string[]}} match
   * @param {Play | null} play Without it, no control is drawn.
   */
  show({ view, screen, screen_error: error }, { players, moves }, play) {
    [this.#players, this.#play] = [players, play];
    const shown = JSON.stringify([screen ?? view, error, players.map(({ name }) => name), play !== null]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const draw = () => {
      if (screen !== null) return this.#draw(screen, "", 0);
      const send = play && ((/** @type {string} */ move, /** @type {unknown} */ args) => this.#send(move, args, []));
      return [error && faultNote(`This screen cannot be shown: ${error}`), fallback(view, moves, this.#inputs, send)];
    };
    this.#redraw = () => {
      this.#marks = [];
      refill(this.element, () => this.#inputs.redraw(draw));
      this.#markPicks();
    };
    this.#redraw();
  }

  #words = (/** @type {unknown} */ text) => withNames(text, this.#players);

  #markPicks() {
    for (const mark of this.#marks) mark();
  }

  /**
   * @param {any} part
   * @param {string} path Where it is in the screen, by which a control gets the focus back.
   * @param {number} depth
   * @returns {HTMLElement | null}
   */
  #draw(part, path, depth) {
    if (part === null || part === false || part === "") return null;
    try {
      if (depth > MAX_DEPTH) throw new Error("it is nested too deep");
      if (typeof part !== "object") return el("p", {}, this.#words(part));
      if (Array.isArray(part)) return this.#box({ column: part }, path, depth);
      if ("text" in part) return el("p", { "data-tone": part.tone }, this.#words(part.text));
      if ("heading" in part) return el("h3", {}, this.#words(part.heading));
      if ("list" in part) return this.#list(part);
      if ("cards" in part || "dice" in part) return this.#pieces(part, path);
      if ("input" in part) return this.#play && this.#inputs.field(part, this.#words);
      if ("button" in part) return this.#play && this.#button(part, path);
      if ("row" in part || "column" in part || "grid" in part) return this.#box(part, path, depth);
      throw new Error("it is of no known kind");
    } catch {
      return faultNote(`The game's screen has a part that cannot be drawn: ${JSON.stringify(part).slice(0, 120)}`);
    }
  }

  /** @param {any} box @param {string} path @param {number} depth */
  #box({ row, column, grid, columns, label, active }, path, depth) {
    /** @type {(HTMLElement | null)[]} */
    const parts = (row ?? column ?? grid).map((/** @type {any} */ part, /** @type {number} */ place) => {
      const below = `${path}.${place}`;
      if (!grid) return this.#draw(part, below, depth + 1);
      // A board keeps its buttons for those who only watch it.
      return el("div", {}, part?.button === undefined ? this.#draw(part, below, depth + 1) : this.#button(part, below));
    });
    if (label === undefined && !parts.some(Boolean)) return null;
    const look = grid ? "drawn-grid" : row ? "drawn-row" : "drawn-column";
    const inner = el("div", { class: look, style: grid && { "--columns": Number(columns), "--rows": Math.ceil(grid.length / columns) } }, parts);
    // A board that is too wide for fingers can be panned.
    const content = grid ? el("div", { class: "drawn-board", tabindex: 0, role: "group", "aria-label": "Board" }, inner) : inner;
    return label === undefined ? content : this.#labelled(`drawn-frame${active ? " active" : ""}`, label, content);
  }

  /** @param {string} look @param {unknown} label @param {HTMLElement} content */
  #labelled(look, label, content) {
    const words = this.#words(label);
    return el("div", { class: look, role: "group", "aria-label": words }, el("span", { class: "drawn-label", "aria-hidden": "true" }, words), content);
  }

  /** @param {List} list */
  #list({ list, numbered }) {
    const items = el(numbered ? "ol" : "ul");
    for (const item of list) items.append(el("li", {}, this.#words(item)));
    return el("div", { class: "drawn-list", tabindex: 0, role: "group", "aria-label": counted(list.length, "item") }, items);
  }

  /** @param {Cards | Dice} pieces @param {string} path */
  #pieces(pieces, path) {
    const { label, marked = [], name, many, value, move, args } = pieces;
    // A choice with a default, such as the face to bid on, is a control and no part of the table.
    if (!this.#play && value !== undefined && !many) return null;
    const labelled = (/** @type {HTMLElement} */ content) => (label === undefined ? content : this.#labelled("drawn-pile", label, content));
    if ("cards" in pieces && pieces.stacked) return labelled(stack(pieces.cards));

    const drawn = "cards" in pieces ? pieces.cards.map((face) => card(face)) : pieces.dice.map((face) => die(face, pieces.sides));
    const values = drawn.map((_, place) => (name && this.#play ? (pieces.values ? (pieces.values[place] ?? null) : place) : null));
    const picker = name && this.#play && !move ? this.#inputs.picker({ name, many, value }, values.filter((item) => item !== null)) : null;
    const items = drawn.map(({ picture, words }, place) => {
      const [isMarked, given] = [marked.includes(place), values[place]];
      const attributes = { class: `piece${isMarked ? " marked" : ""}`, "aria-label": isMarked ? `${words}, marked` : words };
      if (given === null) return el("span", { ...attributes, role: "img" }, picture);
      const onclick = () => {
        if (move) return this.#send(move, { ...args, [String(name)]: given }, []);
        picker?.toggle(given);
        return this.#markPicks();
      };
      const button = el("button", { ...attributes, "data-key": `${path} ${place}`, onclick }, picture);
      if (picker) this.#marks.push(() => (button.ariaPressed = String(picker.has(given))));
      return button;
    });
    return labelled(el("div", { class: "pieces" }, items));
  }

  /** @param {Button} button @param {string} path */
  #button({ button, move, args, inputs = [], label, confirm: question, primary, disabled }, path) {
    const text = this.#words(button);
    const onclick = async () => {
      if (question && !(await confirm(`${text}?`, this.#words(question), text))) return;
      await this.#send(move, inputs.length > 0 ? { ...Object(args), ...this.#inputs.read(inputs) } : args, inputs);
    };
    const name = label === undefined ? text.trim() === "" && `${move} ${JSON.stringify(args ?? "")}` : this.#words(label);
    return el("button", { class: primary && "primary", disabled: Boolean(disabled) || !this.#play, "aria-label": name, "data-key": path, onclick }, text);
  }

  /**
   * A second tap while a move is on its way is ignored. What was typed stays if the move is refused.
   * @param {string} move @param {unknown} args @param {string[]} used
   */
  async #send(move, args, used) {
    if (this.element.ariaBusy || !this.#play) return;
    this.element.ariaBusy = "true";
    await this.#play(move, args).finally(() => (this.element.ariaBusy = null));
    this.#inputs.forget(used);
    if (used.length > 0) this.#redraw();
  }
}

/** A pile, of which only the last card shows. @param {unknown[]} cards */
function stack(cards) {
  const top = cards.length > 0 ? card(cards.at(-1)) : { picture: el("span", { class: "playing-card gap" }), words: "" };
  const words = counted(cards.length, "card") + (cards.at(-1) ? `, with ${top.words} on top` : "");
  const look = `piece${cards.length > 1 ? " stacked" : ""}`;
  return el("span", { class: look, role: "img", "aria-label": words }, top.picture, el("b", { class: "tally" }, cards.length));
}

/** @param {string} text */
const faultNote = (text) => el("p", { class: "drawn-fault", role: "alert" }, text);
