// The macros and custom dice that this player can roll.

import { el, fill } from "../../lib/dom.js";
import { openDieMaker } from "./die-maker.js";
import { facePicture } from "./die.js";
import { openGuide } from "./guide.js";
import { openMacro } from "./macro.js";
import { refreshDefinitions } from "./reading.js";

/** @typedef {import("./macro.js").Macro} Macro */

export class Shelf {
  #macros = el("ul", { class: "plain chips" });
  #dice = el("ul", { class: "plain chips" });
  #turn = 0;
  #table;
  #composer;

  /**
   * @param {import("../../lib/table.js").Table} table
   * @param {import("./composer.js").Composer} composer
   */
  constructor(table, composer) {
    this.#table = table;
    this.#composer = composer;
    /** @type {(title: string, verb: string, onclick: () => void) => HTMLElement} */
    const heading = (title, verb, onclick) =>
      el("div", { class: "row spread" }, el("h3", { class: "eyebrow" }, title), el("button", { class: "small quiet", onclick }, verb));
    const sections = [
      [heading("Macros", "New macro", () => openMacro(table, { expr: composer.expr }, composer.notation)), this.#macros],
      [heading("Custom dice", "New die", () => openDieMaker(table)), this.#dice],
      [heading("Notation", "Examples", () => openGuide(composer.notation, (expr) => composer.set(expr))), composer.settings],
    ].map((parts) => el("section", {}, parts));
    const isWide = matchMedia("(width >= 52rem)").matches;
    this.element = el("details", { class: "panel shelf", open: isWide }, el("summary", {}, "Macros, dice and notation"), sections);
    this.refresh();
  }

  async refresh() {
    const turn = ++this.#turn;
    /** @type {{macros: Macro[], dice: import("./record.js").CustomDie[]} | Error} */
    const view = await refreshDefinitions(this.#table).catch((problem) => problem);
    if (turn !== this.#turn) return;
    if (view instanceof Error) return fill(this.#macros, el("li", { class: "fault" }, view.message));
    const usable = view.macros.filter((macro) => macro.shared || (macro.player === this.#table.me?.player && !macro.for));
    const isOwn = (/** @type {string} */ name) => usable.some((macro) => macro.name === name && !macro.shared);
    this.#composer.symbolDice = view.dice.filter(({ faces }) => typeof faces[0].value !== "number").map(({ name }) => `d{${name}}`);
    /** @param {string} words */
    const none = (words) => el("li", {}, el("small", {}, words));
    fill(this.#macros, usable.length > 0 ? usable.map((macro) => this.#macroChip(macro, macro.shared && isOwn(macro.name))) : none("Name a roll that you make often."));
    fill(this.#dice, view.dice.length > 0 ? view.dice.map((die) => this.#dieChip(die)) : none("Dice with symbols or words of your own."));
  }

  /**
   * @param {Macro} macro
   * @param {boolean} isShadowed Whether its name would roll the player's own macro instead.
   */
  #macroChip(macro, isShadowed) {
    const { name, expr, shared, player } = macro;
    const use = () => (isShadowed ? this.#composer.set(expr, "en") : this.#composer.set(`$${name}`));
    const edit = () => openMacro(this.#table, macro);
    return el(
      "li",
      {},
      el("button", { class: "small", title: expr, onclick: use }, `$${name}`, shared && el("small", {}, "shared")),
      player === this.#table.me?.player && el("button", { class: "small", "aria-label": `Edit ${shared ? "the shared " : ""}$${name}`, onclick: edit }, "✎"),
    );
  }

  /** @param {import("./record.js").CustomDie} die */
  #dieChip({ name, faces }) {
    const title = faces.map((face) => face.label).join(", ");
    const onclick = () => this.#composer.add(`d{${name}}`);
    const sample = el("span", { class: "die" }, facePicture(faces[0]));
    return el("li", {}, el("button", { class: "small", title, onclick }, sample, `d{${name}}`));
  }
}
