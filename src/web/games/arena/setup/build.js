// What a player will fight as: a class, spells if the class has none, and points. The browser remembers the first two.

import { refill } from "../../../lib/controls.js";
import { el, fill } from "../../../lib/dom.js";
import { load, save } from "../../../lib/storage.js";
import { toast } from "../../../lib/toast.js";
import { portrait } from "../art/figures.js";
import { gauges, statLines } from "../parts.js";
import { Book } from "./book.js";
import { pointsPicker } from "./points.js";

/** @import {Table} from "../../../lib/table.js" */
/** @import {Class, FightOptions, View} from "../wire.js" */

const MAX_SPELLS = 8;
const TOO_MANY_SPELLS = `A fighter knows at most ${MAX_SPELLS} spells. Put one back first.`;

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

  /**
   * @param {View["spellbook"]} spellbook
   * @param {FightOptions} [options] The lobby's, if one is open.
   */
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
    const picker = this.#classes.find(picksSpells);
    if (strays.length === 0 || !picker) return undefined;
    const spells = [...new Set([...strays, ...had])];
    this.#remember({ class: picker.name, spells: spells.slice(0, MAX_SPELLS) });
    this.#render();
    return picker.name;
  }

  /**
   * @param {FightOptions} options
   * @param {number} [team]
   */
  command(options, team) {
    const chosen = this.#chosen(options);
    const spells = chosen && picksSpells(chosen) && this.#choice.spells.length > 0 ? this.#choice.spells : undefined;
    const points = options.points > 0 ? this.#points : undefined;
    return { type: "join_fight", team, class: chosen?.name, spells, points };
  }

  /** @param {FightOptions} [options] */
  #allowed(options) {
    return this.#classes.filter(({ name }) => options?.classes.includes(name) ?? true);
  }

  /**
   * @param {FightOptions} [options]
   * @returns {Class | undefined}
   */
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
    const allowed = this.#allowed(options).sort((a, b) => Number(picksSpells(a)) - Number(picksSpells(b)));
    const cards = allowed.map((kind) =>
      classCard(kind, kind === chosen, () => {
        this.#remember({ class: kind.name });
        this.#render(options);
      }),
    );
    const known = chosen?.spells.map((id) => this.book.card(id)) ?? [];
    const picker = allowed.find(picksSpells);
    const advice = picker && `Only the class “${picker.name}” can take the book's other spells, such as uploaded ones.`;
    const note = (options?.level ?? 1) > 1 && el("small", {}, "Health is shown at level 1, and grows with the level.");
    refill(this.element, () => [
      el("div", { class: "row spread" }, el("h2", {}, "Your fighter"), note),
      el("div", { class: "class-cards", role: "group", "aria-label": "Class" }, cards),
      known.length > 0 && advice && el("small", {}, advice),
      options && options.points > 0 && pointsPicker(this.#points, options.points),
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
      const isPicked = () => this.#choice.spells.includes(id);
      const onclick = () => {
        const others = this.#choice.spells.filter((spell) => spell !== id);
        if (others.length === MAX_SPELLS) return toast(TOO_MANY_SPELLS, "bad");
        this.#remember({ spells: isPicked() ? others : [...others, id] });
        button.ariaPressed = String(isPicked());
        showTally();
      };
      const button = el("button", { "aria-pressed": String(isPicked()), onclick }, this.book.card(id));
      return button;
    };
    showTally();
    return el("div", { class: "stack", role: "group", "aria-label": "Spells" }, tally, this.book.browser(pickable));
  }
}

/** @param {Class} kind */
const picksSpells = ({ spells }) => spells.length === 0;

/**
 * @param {Class} kind
 * @param {boolean} isChosen
 * @param {() => void} onclick
 */
function classCard(kind, isChosen, onclick) {
  const { name, hp } = kind;
  const attributes = { class: "class-card", "data-key": `class ${name}`, "aria-pressed": String(isChosen), onclick };
  const free = picksSpells(kind) && el("span", { class: "chips" }, el("span", { class: "chip" }, "Picks its own spells"));
  const words = el("span", { class: "titled" }, el("strong", {}, name), gauges(hp, kind), statLines(kind), free);
  return el("button", attributes, portrait({ name, class: name }), words);
}
