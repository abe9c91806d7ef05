// The fight in words. Each move and each cast links to the page that checks it, and each draw names its witnesses.

import { el } from "../../../lib/dom.js";
import { showProblem } from "../../../lib/toast.js";
import { witnessMark } from "../../../witness/mark.js";
import { Narrator } from "../narrator.js";
import { stepsOf, touchesArena } from "../wire.js";

/** @import {LogEvent, Table} from "../../../lib/table.js" */
/** @import {Fight, Step} from "../wire.js" */

const MAX_LINES = 400;
/** The outcomes whose lines link to their event's page. */
const LINKED = ["fight_began", "moved", "cast", "fight_ended"];
/** The outcomes that chance decides, whose lines say who witnessed the draw. */
const DRAWN = ["fight_began", "cast"];
/** The other games share the log, so the search for a fight's beginning has to stop somewhere. */
const LOOK_BACK = { pages: 8, events: 250 };

export class CombatLog {
  #lines = el("ol", { class: "plain" });
  element = el("div", { class: "combat-log", role: "log", "aria-label": "Combat log", tabindex: 0 }, this.#lines);
  #narrator = new Narrator();
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
  }

  /**
   * @param {Step} step
   * @param {Fight} fight
   */
  add(step, fight) {
    const line = this.#line(this.#narrator, step, fight);
    if (!line) return;
    this.#lines.append(line);
    if (this.#lines.children.length > MAX_LINES) this.#lines.firstElementChild?.remove();
  }

  /**
   * Adds what happened before event `end`, back to the fight's beginning.
   * @param {number} end
   * @param {Fight} fight
   */
  async recall(end, fight) {
    /** @type {Step[]} */
    let past = [];
    try {
      for (let page = 0; page < LOOK_BACK.pages && end > fight.seq; page++) {
        const start = Math.max(fight.seq, end - LOOK_BACK.events);
        const events = (await this.#read(start, end)).filter(touchesArena);
        past = [...stepsOf(events), ...past];
        end = start;
      }
    } catch (problem) {
      showProblem(problem);
    }
    const narrator = new Narrator();
    const lines = past.flatMap((step) => this.#line(narrator, step, fight) ?? []);
    this.#narrator.health = new Map([...narrator.health, ...this.#narrator.health]);
    this.#lines.prepend(...lines.slice(-MAX_LINES));
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  async #read(start, end) {
    /** @type {LogEvent[]} */
    const events = [];
    for (let from = start; from !== null && from < end; ) {
      const page = await this.#table.get("events", { from, limit: end - from });
      events.push(...page.events);
      from = page.next;
    }
    return events;
  }

  /**
   * @param {Narrator} narrator
   * @param {Step} step
   * @param {Fight} fight
   */
  #line(narrator, { outcome, event }, fight) {
    const words = narrator.tell(outcome, fight);
    if (!words) return null;
    const { seq } = event;
    const page = { href: this.#table.pageOf(seq), target: "_blank", "aria-label": `Check event ${seq}` };
    const link = LINKED.includes(outcome.type) && el("a", page, `#${seq}`);
    const mark = DRAWN.includes(outcome.type) && witnessMark(event, this.#table);
    return el("li", { class: outcome.type }, el("span", {}, ...words, mark), link);
  }
}
