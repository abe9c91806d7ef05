// Where a roll is typed or tapped together, and sent.

import { Problem } from "../../lib/api.js";
import { choice, el, field, fill } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { showProblem } from "../../lib/toast.js";
import { numberedPicture } from "./die.js";
import { NOTATIONS } from "./notations.js";
import { Preview } from "./preview.js";
import { sendable } from "./reading.js";
import { rollSealed } from "./seals.js";

const TRAY = [4, 6, 8, 10, 12, 20, 100];
const REMEMBERED_ROLLS = 50;
/** A second tap on Roll this soon is a slip, not a second roll. */
const DOUBLE_TAP_MS = 500;
const ROUNDINGS = {
  floor: "Down",
  ceil: "Up",
  toward_zero: "Toward zero",
  away_from_zero: "Away from zero",
  half_away: "Nearest, halves away from zero",
  half_toward_zero: "Nearest, halves toward zero",
  half_even: "Nearest, halves to even",
  half_odd: "Nearest, halves to odd",
};
/** A phone's keyboard would cover the table each time that the box took the focus. */
const HAS_KEYS = matchMedia("(hover: hover)").matches;

export class Composer {
  #box = el("input", {
    class: "expr grow",
    placeholder: "d20 + 5",
    "aria-label": "Roll",
    "aria-describedby": "reading",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    enterkeyhint: "send",
    oninput: () => this.#edited(),
    onkeydown: (/** @type {KeyboardEvent} */ event) => this.#press(event),
  });
  #label = el("input", { class: "grow", placeholder: "What for? (optional)", "aria-label": "Label", maxlength: 200, autocomplete: "off" });
  #sealed = el("input", { type: "checkbox", onchange: () => this.#setSealed(this.#sealed.checked) });
  #button = el("button", { class: "primary", onclick: (/** @type {MouseEvent} */ event) => this.#tap(event) }, "Roll");
  #waiting = el("p", { class: "muted waiting", role: "status" });
  #tappedAt = -Infinity;
  /** @type {string[]} The custom dice, such as "d{sky}", that have no values, so that nothing can be added to them. */
  symbolDice = [];
  #notation = this.#setting("notation", NOTATIONS);
  #rounding = this.#setting("rounding", ROUNDINGS);
  /** Whether the box holds what was just rolled, which a tapped die then replaces. */
  #isSpent = false;
  /** How far the up arrow has gone back, and what was typed before that. */
  #recall = { depth: -1, draft: "" };
  /**
   * The rolls under way, so that pressing again while the server is slow is no second roll.
   * @type {Set<string>}
   */
  #underWay = new Set();
  #preview;
  #table;

  /** @param {import("../../lib/table.js").Table} table */
  constructor(table) {
    this.#table = table;
    this.#preview = new Preview(table, this.#box, (suggestion) => this.set(suggestion));
    const tray = TRAY.map((sides) =>
      el("button", { type: "button", class: "die quiet", onclick: () => this.add(`d${sides}`) },
        numberedPicture(sides, String(sides)), el("span", { class: "unseen" }, `Add a d${sides}`)),
    );
    const sealing = el("label", { class: "check", title: "Hide the roll from the table and the server until you reveal it" }, this.#sealed, "Sealed");
    const form = el(
      "form",
      { class: "stack", onsubmit: (/** @type {Event} */ event) => this.#submit(event) },
      el("div", { class: "tray", role: "group", "aria-label": "Dice to add" }, tray),
      el("div", { class: "row throw" }, this.#box, this.#button),
      this.#waiting,
      this.#preview.reading,
      el("div", { class: "row" }, this.#label, sealing),
    );
    this.element = el("section", { class: "panel stack composer", "aria-label": "Make a roll" }, form, this.#preview.odds);
    this.settings = el("div", { class: "pairs" }, field("Language", this.#notation), field("Round divisions", this.#rounding));
    this.#recallSealed();
    this.refresh();
  }

  get expr() {
    return this.#box.value;
  }

  get notation() {
    return this.#notation.value;
  }

  focus() {
    if (HAS_KEYS) this.#box.focus();
  }

  /** Reads the roll again, as when a macro has changed. */
  refresh() {
    this.#preview.show(this.#request());
  }

  /** Says so while a roll waits for the connection. */
  showWaiting() {
    const isWaiting = this.#underWay.size > 0 && (this.#table.connection === "reconnecting" || !navigator.onLine);
    fill(this.#waiting, isWaiting && "No connection. Your roll is sent when it is back.");
  }

  /**
   * @param {string} expr
   * @param {string} [notation] What it is written in, if that may not be what the player has chosen.
   */
  set(expr, notation = this.notation) {
    this.#box.value = expr;
    this.#notation.value = notation;
    this.#edited();
    this.#box.scrollIntoView({ block: "nearest" });
    this.focus();
  }

  /**
   * Adds one more of a die: `2d6` becomes `3d6`, and anything else gains `+ d6`, or `, d6` where symbols are.
   * @param {string} die Such as "d6" or "d{sky}".
   */
  add(die) {
    const typed = this.#isSpent ? "" : this.expr.trim();
    const [, before, count] = (typed.endsWith(die) && typed.slice(0, -die.length).match(/^(|.*[+,;] *)(\d*)$/)) || [];
    if (before !== undefined) return this.set(`${before}${Number(count || 1) + 1}${die}`);
    const standsAlone = this.symbolDice.some((symbols) => symbols === die || typed.endsWith(symbols));
    if (standsAlone && /[^,;]$/.test(typed)) this.set(`${typed.replace(/ *[-+*/]$/, "")}, ${die}`);
    else this.set(/(^|[-+*/,;(])$/.test(typed) ? `${typed} ${die}`.trim() : `${typed} + ${die}`);
  }

  /** @param {MouseEvent} event Enter makes one too, which counts no taps. */
  #tap(event) {
    if (event.detail === 0) return;
    if (event.timeStamp - this.#tappedAt < DOUBLE_TAP_MS) event.preventDefault();
    else this.#tappedAt = event.timeStamp;
  }

  /**
   * The choice outlasts this screen, or the next roll would be public for good without the player's noticing.
   * @param {boolean} isSealed
   */
  #setSealed(isSealed) {
    save(`sealing.${this.#table.id}`, isSealed || null);
    this.#recallSealed();
  }

  #recallSealed() {
    this.#sealed.checked = load(`sealing.${this.#table.id}`, false);
    this.#button.textContent = this.#sealed.checked ? "Seal" : "Roll";
  }

  #request() {
    return { expr: this.expr, notation: this.notation, rounding: /** @type {import("./reading.js").Rounding} */ (this.#rounding.value) };
  }

  #edited() {
    this.#isSpent = false;
    this.#tappedAt = -Infinity;
    this.#recall.depth = -1;
    this.refresh();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.key === "Enter" && event.repeat) event.preventDefault();
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    // Earlier rolls include those of this browser's other tabs, where Sealed may have been ticked since.
    if (!this.#sealed.checked) this.#recallSealed();
    if (this.#recall.depth < 0) this.#recall.draft = this.expr;
    const earlier = load("rolled", [""]).filter((expr) => expr && expr !== this.#recall.draft);
    const depth = Math.max(-1, Math.min(this.#recall.depth + step, earlier.length - 1));
    this.set(earlier[depth] ?? this.#recall.draft);
    this.#recall.depth = depth;
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    const request = { ...this.#request(), label: this.#label.value.trim() || undefined };
    if (request.expr.trim() === "") return this.#box.focus();
    const identity = JSON.stringify([request, this.#sealed.checked]);
    if (this.#underWay.has(identity)) return;
    this.#underWay.add(identity);
    this.#button.ariaBusy = "true";
    this.showWaiting();
    this.#isSpent = true;
    if (HAS_KEYS) this.#box.select();
    this.focus();
    try {
      if (this.#sealed.checked) await rollSealed(this.#table, request);
      else await this.#table.send({ type: "roll", ...(await sendable(this.#table, request)) }, { quiet: true });
      save("rolled", [...new Set([request.expr, ...load("rolled", [])])].slice(0, REMEMBERED_ROLLS));
      // A label left behind would be logged, for good, with a roll that it was not meant for.
      if (this.#label.value.trim() === request.label) this.#label.value = "";
      if (this.#preview.reading.querySelector(".fault")) this.refresh();
    } catch (problem) {
      this.#isSpent = false;
      if (this.expr === request.expr) this.#box.selectionStart = this.expr.length;
      this.#preview.refuse(problem, request.expr);
      // The next key replaces the preview, and only a fault in the notation may go with it.
      if (problem instanceof Problem && problem.status !== 422) showProblem(problem);
    } finally {
      this.#underWay.delete(identity);
      if (this.#underWay.size === 0) this.#button.ariaBusy = null;
      this.showWaiting();
    }
  }

  /**
   * @param {string} name
   * @param {Record<string, string>} choices
   */
  #setting(name, choices) {
    const select = choice(choices, load(name, ""));
    select.addEventListener("change", () => {
      save(name, select.value);
      this.refresh();
    });
    return select;
  }
}
