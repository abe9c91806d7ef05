// Keys on the board. Most run an action once; those that scroll act for as long as they are held.

import { isTyping } from "../../../lib/dom.js";
import { keys } from "../keys.js";
import { STEP } from "../model/geometry.js";

/** @import {Direction, Point} from "../model/geometry.js" */
/** @import {Game} from "../screen.js" */

const SCROLL_PIXELS_PER_SECOND = 700;
const SHIFT_SPEEDUP = 2.5;
/** @type {Record<string, Direction>} */
const SCROLLS = { scroll_up: "north", scroll_right: "east", scroll_down: "south", scroll_left: "west" };
/** @type {Record<string, Direction>} */
const ARROWS = { ArrowUp: "north", ArrowRight: "east", ArrowDown: "south", ArrowLeft: "west" };
/** Keys that work as well as the ones in the options, unless they are bound to something else. */
const SPARES = /** @type {Record<string, string>} */ ({
  Escape: "escape",
  NumpadAdd: "zoom_in",
  NumpadSubtract: "zoom_out",
  Backspace: "remove",
});
/** The same with Ctrl, by the letter. */
const CHORDS = /** @type {Record<string, string>} */ ({ c: "copy", x: "cut", v: "paste" });
const REPEATING = ["zoom_in", "zoom_out", "undo", "redo"];

export class Keyboard {
  /** @type {Set<Direction>} */
  #scrolling = new Set();
  #game;
  #actions;

  /** @param {Game} game @param {Record<string, () => void>} actions @param {AbortSignal} signal */
  constructor(game, actions, signal) {
    this.#game = game;
    this.#actions = actions;
    addEventListener("keydown", (event) => this.#press(event), { signal });
    addEventListener("keyup", (event) => this.#release(event), { signal });
    addEventListener("blur", () => this.#scrolling.clear(), { signal });
    // A modifier may be pressed or let go while another window has the keys.
    game.surface.canvas.addEventListener("pointermove", (event) => this.#noteModifiers(event), { capture: true });
  }

  /** How far the held keys scroll in this time, in pixels. @param {number} seconds @returns {Point | undefined} */
  scrollIn(seconds) {
    if (this.#scrolling.size === 0) return undefined;
    const pixels = seconds * SCROLL_PIXELS_PER_SECOND * (this.#game.builder.held.straight ? SHIFT_SPEEDUP : 1);
    const sum = (/** @type {"x" | "y"} */ axis) => [...this.#scrolling].reduce((sum, way) => sum + STEP[way][axis], 0);
    return { x: sum("x") * pixels, y: sum("y") * pixels };
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    this.#noteModifiers(event);
    // The focus falls out of a dialog when the button that had it is replaced.
    if (isTyping(event) || document.querySelector("dialog[open]") || this.#isForThePage(event)) return;
    const { builder } = this.#game;
    const action = keys.actionOf(event) ?? SPARES[event.code] ?? chordOf(event) ?? "";
    const arrow = !event.altKey && !event.metaKey && ARROWS[event.code];
    if (action in SCROLLS) this.#scrolling.add(SCROLLS[action]);
    else if (action === "rotate" && event.shiftKey) builder.turn(-1);
    else if (action === "undo" && event.shiftKey) this.#actions.redo();
    else if (action && (!event.repeat || REPEATING.includes(action))) this.#actions[action]();
    else if (!action && arrow) builder.turn(arrow);
    if (action || arrow) event.preventDefault();
  }

  /** @param {KeyboardEvent} event */
  #release(event) {
    this.#noteModifiers(event);
    this.#scrolling.delete(SCROLLS[keys.actionOf(event) ?? ""]);
  }

  /** Shift+Tab always leaves the board, and a focused control keeps Tab, Space and Enter. */
  #isForThePage(/** @type {KeyboardEvent} */ { code, shiftKey, target }) {
    const isOnControl = target instanceof Element && target.matches("a, button");
    if (code === "Tab") return shiftKey || target !== this.#game.surface.canvas;
    return isOnControl && (code === "Space" || code === "Enter");
  }

  /** @param {KeyboardEvent | PointerEvent} event */
  #noteModifiers({ shiftKey, ctrlKey, metaKey }) {
    const { builder } = this.#game;
    const manual = ctrlKey || metaKey;
    if (builder.held.straight === shiftKey && builder.held.manual === manual) return;
    builder.held = { straight: shiftKey, manual };
    builder.changed();
  }
}

/** While text is selected, the clipboard's keys are the page's. @param {KeyboardEvent} event */
function chordOf({ ctrlKey, metaKey, altKey, shiftKey, key }) {
  const isChord = (ctrlKey || metaKey) && !altKey && !shiftKey && !String(getSelection());
  return isChord ? CHORDS[key.toLowerCase()] : undefined;
}
