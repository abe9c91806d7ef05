// What a player will fight as: a class, spells if the class has none, and points. The browser remembers the first two.

import { refill } from "../../../lib/controls.js";
import { el, fill } from "../../../lib/dom.js";
import { load, save } from "../../../lib/storage.js";
import { toast } from "../../../lib/toast.js";
import { counted } from "../../../lib/words.js";
import { portrait } from "../art/figures.js";
import { gauge, statLines } from "../parts.js";
import { ELEMENTS } from "../words.js";
import { Book } from "./book.js";

/** @import {Table} from "../../../lib/table.js" */
/** @import {Class, FightOptions, View} from "../wire.js" */

const MAX_SPELLS = 8;
const MAX_POINTS_ON_A_STAT = 10;
/** Each stat's field, its name, and what one point buys. */
const STATS = [
  ["hp", "Health", "+10"],
  ["force", "Force", "+10"],
  ["initiative", "Initiative", "+2"],
  ...ELEMENTS.map(({ name }) => [`res_${name}`, `Resist ${name}`, "+3%"]),
];

export class BuildPicker {
  element = el("section", { class: "panel stack build", "aria-label": "Your fighter" });
  /** @type {{class: string, spells: number[], book: string}} Spell ids mean something only in one book. */
  #choice = load("arena.build", { class: "mage", spells: [], book: "" });
  /** @type {Record<string, number>} */
  #points = {};
  /** @type {Class[]} */
  #classes = [];
  #shown = "";
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    this.book = new Book(table, "", 1);
  }

  /** @param {View["spellbook"]} spellbook @param {FightOptions} [options] The lobby's, if one is open. */
  update({ hash, classes = [] }, options) {
    // Others come and go in the lobby, which must not disturb a choice half made.
    const wanted = JSON.stringify([hash, options]);
    if (wanted === this.#shown) return;
    this.#shown = wanted;
    const level = options?.level ?? 1;
    if (hash !== this.book.hash || level !== this.book.level) this.book = new Book(this.#table, hash, level);
    if (hash !== this.#choice.book) Object.assign(this.#choice, { spells: [], book: hash });
    this.#classes = classes;
    this.#points = {};
    this.#render(options);
  }

  /** The spells that the player would fight with, unless they have left that to the server. */
  get spells() {
    const own = this.#chosen()?.spells ?? [];
    return own.length > 0 ? own : this.#choice.spells;
  }

  /**
   * Puts new spells that no class knows into the player's hand, ahead of those that they had.
   * @param {number[]} ids
   * @param {number[]} had
   * @returns {string | undefined} The class that now has them, if there are such spells and a class that picks its own.
   */
  adopt(ids, had) {
    const strays = ids.filter((id) => !this.#classes.some(({ spells }) => spells.includes(id)));
    const picker = this.#classes.find(({ spells }) => spells.length === 0);
    if (strays.length === 0 || !picker) return undefined;
    const spells = [...new Set([...strays, ...had])];
    this.#remember({ class: picker.name, spells: spells.slice(0, MAX_SPELLS) });
    this.#render();
    return picker.name;
  }

  /** @param {FightOptions} options @param {number} [team] */
  command(options, team) {
    const chosen = this.#chosen(options);
    const spells = chosen?.spells.length === 0 && this.#choice.spells.length > 0 ? this.#choice.spells : undefined;
    return { type: "join_fight", team, class: chosen?.name, spells, points: options.points > 0 ? this.#points : undefined };
  }

  /** @param {FightOptions} [options] */
  #allowed(options) {
    return this.#classes.filter(({ name }) => options?.classes.includes(name) ?? true);
  }

  /** @param {FightOptions} [options] @returns {Class | undefined} */
  #chosen(options) {
    const allowed = this.#allowed(options);
    return allowed.find(({ name }) => name === this.#choice.class) ?? allowed[0];
  }

  /** @param {Partial<{class: string, spells: number[]}>} change */
  #remember(change) {
    save("arena.build", Object.assign(this.#choice, change));
  }

  /** @param {FightOptions} [options] */
  #render(options) {
    const chosen = this.#chosen(options);
    const cards = this.#allowed(options).sort((a, b) => Number(a.spells.length === 0) - Number(b.spells.length === 0)).map((kind) => {
      const onclick = () => {
        this.#remember({ class: kind.name });
        this.#render(options);
      };
      const attributes = { class: "class-card", "data-key": `class ${kind.name}`, "aria-pressed": String(kind === chosen), onclick };
      const gauges = el("span", { class: "chips" }, gauge("HP", kind.hp), gauge("AP", kind.ap), gauge("MP", kind.mp));
      const free = kind.spells.length === 0 && el("span", { class: "chips" }, el("span", { class: "chip" }, "Picks its own spells"));
      const words = el("span", { class: "titled" }, el("strong", {}, kind.name), gauges, statLines(kind), free);
      return el("button", attributes, portrait({ name: kind.name, class: kind.name }), words);
    });
    const known = chosen?.spells.map((id) => this.book.card(id)) ?? [];
    const picker = this.#allowed(options).find(({ spells }) => spells.length === 0);
    const note = (options?.level ?? 1) > 1 && el("small", {}, "Health is shown at level 1, and grows with the level.");
    refill(this.element, () => [
      el("div", { class: "row spread" }, el("h2", {}, "Your fighter"), note),
      el("div", { class: "class-cards", role: "group", "aria-label": "Class" }, cards),
      known.length > 0 && picker && el("small", {}, `Only the class ${picker.name} can take the book's other spells, such as uploaded ones.`),
      options && options.points > 0 && this.#pointsPicker(options.points),
      known.length > 0 ? el("div", { class: "spell-cards" }, known) : this.#spellPicker(),
    ]);
  }

  #spellPicker() {
    const tally = el("p", { role: "status" });
    const showTally = () => {
      const picked = this.#choice.spells.length;
      const advice = `Pick up to ${MAX_SPELLS} spells. With none picked, you get the first ${MAX_SPELLS}.`;
      fill(tally, picked > 0 ? `${picked} of ${MAX_SPELLS} spells picked.` : advice);
    };
    /** @param {number} id */
    const pickable = (id) => {
      const onclick = () => {
        const others = this.#choice.spells.filter((spell) => spell !== id);
        if (others.length === MAX_SPELLS) return toast(`A fighter knows at most ${MAX_SPELLS} spells. Put one back first.`, "bad");
        this.#remember({ spells: this.#choice.spells.includes(id) ? others : [...others, id] });
        button.ariaPressed = String(this.#choice.spells.includes(id));
        showTally();
      };
      const button = el("button", { "aria-pressed": String(this.#choice.spells.includes(id)), onclick }, this.book.card(id));
      return button;
    };
    showTally();
    return el("div", { class: "stack", role: "group", "aria-label": "Spells" }, tally, this.book.browser(pickable));
  }

  /** @param {number} budget */
  #pointsPicker(budget) {
    const tally = el("p", { role: "status" });
    const left = () => budget - Object.values(this.#points).reduce((sum, points) => sum + points, 0);
    const showTally = () => fill(tally, `${counted(left(), "point")} left to spend.`);
    const sliders = STATS.map(([stat, name, gain]) => {
      const value = this.#points[stat] ?? 0;
      const oninput = () => {
        this.#points[stat] = Math.min(slider.valueAsNumber, (this.#points[stat] ?? 0) + left());
        spent.textContent = slider.value = String(this.#points[stat]);
        showTally();
      };
      const slider = el("input", { type: "range", min: 0, max: MAX_POINTS_ON_A_STAT, value, "aria-label": name, oninput });
      const spent = el("b", {}, value);
      return el("div", { class: "field" }, el("span", {}, `${name}: `, spent), slider, el("small", {}, `${gain} a point`));
    });
    showTally();
    return el("div", { class: "stack", role: "group", "aria-label": "Points" }, tally, el("div", { class: "numbers" }, sliders));
  }
}
