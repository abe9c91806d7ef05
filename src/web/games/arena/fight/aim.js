// The move or the cast that a player is making up their mind about. The server's previews say what it would do.

import { refusalWords } from "../refusals.js";
import { cellsOf, fighterAt, isFloor, isSame } from "../wire.js";
import { forecastWords, spellWords } from "./forecast.js";

/** @import {Table, Tagged} from "../../../lib/table.js" */
/** @import {Marks} from "../board/marks.js" */
/** @import {Card, Cell, Fight, Fighter, Preview} from "../wire.js" */

export class Aim {
  /** @type {Cell | null} */
  cursor = null;
  /** @type {{spell: number, level?: number} | null} With none, the player is walking. */
  choice = null;
  /** @type {{fight: Fight, fighter: Fighter} | null} Only while the player may act. */
  #turn = null;
  /** @type {Map<string, Preview>} */
  #previews = new Map();
  #isAsking = false;
  /** Whether the cursor is where a finger put it, in this turn and with this choice. */
  isTapped = false;
  #table;
  #changed;

  /**
   * @param {Table} table
   * @param {() => void} changed
   */
  constructor(table, changed) {
    this.#table = table;
    this.#changed = changed;
  }

  get isOpen() {
    return this.#turn !== null;
  }

  /** Whether a preview of the present choice and cursor is still to come. */
  get isWaiting() {
    return this.#unanswered() !== undefined;
  }

  /** @returns {Card | null | undefined} The chosen spell, at the chosen level. */
  get card() {
    return this.#general?.spell;
  }

  /** @returns {Cell[]} Where the player could walk, or aim the chosen spell. */
  get options() {
    return (this.choice ? this.#general?.legal : this.#general?.reachable) ?? [];
  }

  /** @returns {Tagged | null} What a click on the cursor's cell would send. */
  get command() {
    if (!this.#turn || !this.cursor) return null;
    if (this.choice) return { type: "cast_spell", ...this.choice, ...this.cursor };
    return fighterAt(this.#turn.fight, this.cursor) ? null : { type: "move", ...this.cursor };
  }

  /**
   * @param {Fight} fight
   * @param {Fighter} fighter
   */
  open(fight, fighter) {
    this.#turn = { fight, fighter };
    this.#previews = new Map();
    this.#ask();
  }

  close() {
    this.#turn = null;
    this.isTapped = false;
  }

  /** @param {Aim["choice"]} choice */
  choose(choice) {
    this.choice = choice;
    this.isTapped = false;
    this.#ask();
  }

  /** @param {Cell | null} cell */
  point(cell) {
    if (cell === this.cursor || isSame(cell, this.cursor)) return;
    this.cursor = cell && { x: cell.x, y: cell.y };
    this.isTapped = false;
    this.#ask();
  }

  /**
   * A finger cannot hover, so its first tap on a cell previews and its second acts.
   * @param {Cell | null} cell
   * @returns {boolean} Whether this is the second.
   */
  tap(cell) {
    const isSecond = this.isTapped && isSame(cell, this.cursor);
    this.point(cell);
    this.isTapped = this.isOpen;
    this.#changed();
    return isSecond;
  }

  /** @returns {Marks} */
  marks() {
    const { cursor, choice } = this;
    const general = this.#general;
    if (!this.#turn || !general) return { cursor };
    if (!choice) return { cursor, reachable: general.reachable, path: this.#walk?.path };

    const { fight, fighter } = this.#turn;
    const range = general.spell?.range ?? 0;
    const isInRange = (/** @type {Cell} */ { x, y }) => Math.abs(x - fighter.x) + Math.abs(y - fighter.y) <= range;
    const legal = new Set(general.legal.map(({ x, y }) => `${x} ${y}`));
    const isLegal = (/** @type {Cell} */ { x, y }) => legal.has(`${x} ${y}`);
    const barred = cellsOf(fight.map).filter((cell) => isFloor(cell.sign) && isInRange(cell) && !isLegal(cell));
    const aimed = this.#aimed;
    const hasSight = aimed && !isSame(cursor, fighter) && [null, "no_line_of_sight"].includes(aimed.error);
    const sight = hasSight ? { from: fighter, isClear: !aimed.error } : undefined;
    return { cursor, legal: general.legal, barred, sight, normal: aimed?.normal, critical: aimed?.critical };
  }

  /** What the marks say, in words. It is empty until the server has answered. */
  words() {
    const [general, aimed, cursor] = [this.#general, this.#aimed, this.cursor];
    if (!this.#turn || !general) return "";
    const { fight } = this.#turn;
    const place = cursor && `(${cursor.x}, ${cursor.y})`;
    const again = this.isTapped ? "Tap again to act. " : "";
    if (general.error) return `${general.spell?.name}: ${refusalWords(general)}`;
    if (aimed?.error) return `${place}: ${refusalWords(aimed)}`;
    if (aimed?.normal && aimed.critical && general.spell) {
      const forecast = forecastWords(general.spell, aimed.normal, aimed.critical, fight);
      return `${again}${general.spell.name} at ${place}: ${forecast}`;
    }
    if (general.spell) return `Aim ${general.spell.name} at a lit cell. ${spellWords(general.spell)}.`;
    const walk = this.#walk;
    return walk ? `${again}Walk to ${place} for ${walk.mp} MP.` : "";
  }

  /** The preview of the choice, wherever it is aimed. */
  get #general() {
    return this.#turn ? this.#previews.get(JSON.stringify({ ...this.choice })) : undefined;
  }

  /** The preview of the choice at the cursor. */
  get #aimed() {
    if (!this.#turn || !this.cursor) return undefined;
    return this.#previews.get(JSON.stringify({ ...this.choice, ...this.cursor }));
  }

  /** The way to the cursor, if the fighter can walk there. */
  get #walk() {
    return this.#general?.reachable.find((cell) => isSame(cell, this.cursor));
  }

  /** The query of the next preview to ask for, if any is missing. */
  #unanswered() {
    if (!this.#turn) return undefined;
    if (!this.#general) return { ...this.choice };
    const isKnownWalk = !this.choice && this.#walk;
    return this.command && !isKnownWalk && !this.#aimed ? { ...this.choice, ...this.cursor } : undefined;
  }

  /** One question is in flight at a time, and always the latest, however fast the pointer moves. */
  async #ask() {
    this.#changed();
    if (this.#isAsking) return;
    this.#isAsking = true;
    for (let query; (query = this.#unanswered()); ) {
      const previews = this.#previews;
      // A preview is only a help: without one, the command itself is still answered in words.
      const preview = await this.#table.get("arena/preview", query).catch(() => null);
      if (!preview) break;
      previews.set(JSON.stringify(query), preview);
      this.#changed();
    }
    this.#isAsking = false;
  }
}
