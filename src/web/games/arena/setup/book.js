// The spellbook's spells as cards. The server words each card, so only those on show are asked for.

import { el, fill } from "../../../lib/dom.js";
import { spellCard } from "../parts.js";

/** @import {Table} from "../../../lib/table.js" */
/** @import {Card} from "../wire.js" */

const PAGE = 16;

/**
 * Without case or accents, which few people type.
 * @param {string} text
 */
function folded(text) {
  const unaccented = text.normalize("NFKD").replace(/\p{Mark}/gu, "");
  return unaccented.toLowerCase().replaceAll("œ", "oe").replaceAll("æ", "ae");
}

export class Book {
  /** @type {Map<number, Promise<Card>>} */
  #cards = new Map();
  /** @type {Promise<{id: number, name: string}[]> | null} */
  #spells = null;
  #table;

  /**
   * @param {Table} table
   * @param {string} hash
   * @param {number} level
   */
  constructor(table, hash, level) {
    this.#table = table;
    this.hash = hash;
    this.level = level;
  }

  /** Every spell, by id. */
  spells() {
    this.#spells ??= this.#table.get("arena/spellbook").then((book) => book.spells);
    this.#spells.catch(() => (this.#spells = null));
    return this.#spells;
  }

  /**
   * An element that becomes the spell's card when that arrives.
   * @param {number} id
   */
  card(id) {
    const holder = el("span", { class: "card-holder" }, `Spell ${id}`);
    const card = this.#cards.get(id) ?? this.#fetch(id);
    this.#cards.set(id, card);
    card.then((found) => fill(holder, spellCard(found)), () => this.#cards.delete(id));
    return holder;
  }

  /**
   * A searchable list of the whole book.
   * @param {(id: number) => HTMLElement} show
   */
  browser(show) {
    const [cards, note] = [el("div", { class: "spell-cards" }), el("small", { role: "status" })];
    let shown = PAGE;
    const list = async (length = PAGE) => {
      const spells = await this.spells().catch((problem) => void (note.textContent = problem.message));
      if (!spells) return;
      const wanted = folded(search.value.trim());
      const found = spells.filter(({ id, name }) => folded(name).includes(wanted) || String(id) === wanted);
      shown = Math.min(length, found.length);
      fill(cards, found.slice(0, shown).map(({ id }) => show(id)));
      note.textContent = found.length > 0 ? `${shown} of ${found.length}` : "No spell has that name.";
      more.hidden = shown === found.length;
    };
    const search = el("input", { type: "search", placeholder: "Find a spell", "aria-label": "Find a spell" });
    search.addEventListener("input", () => list());
    const more = el("button", { class: "small", hidden: true, onclick: () => list(shown + PAGE) }, "Show more");
    list();
    return el("div", { class: "stack" }, el("div", { class: "row" }, search, note), cards, more);
  }

  /**
   * @param {number} spell
   * @returns {Promise<Card>}
   */
  async #fetch(spell) {
    return (await this.#table.get("arena/preview", { spell, level: this.level })).spell;
  }
}
