// What the typed roll means, while it is typed: its canonical form and odds, or the place where it goes wrong.

import { Problem } from "../../lib/api.js";
import { el, fill } from "../../lib/dom.js";
import { sentence, withCode } from "../../lib/words.js";
import { oddsView } from "./odds.js";
import { read } from "./reading.js";
import { reckon } from "./reckoner.js";

/** @typedef {import("./reading.js").Request} Request */

const PAUSE_MS = 150;
/** How many characters are quoted on each side of a fault. */
const REACH = 18;

export class Preview {
  reading = el("div", { id: "reading", class: "reading", role: "status" });
  odds = el("div", { class: "odds" });
  /** Counts the requests, so that a slow answer cannot replace a later one. */
  #turn = 0;
  /** The roll that the chart is of. */
  #charted = "";
  #table;
  #box;
  #adopt;

  /**
   * @param {import("../../lib/table.js").Table} table
   * @param {HTMLInputElement} box
   * @param {(suggestion: string) => void} adopt
   */
  constructor(table, box, adopt) {
    this.#table = table;
    this.#box = box;
    this.#adopt = adopt;
  }

  /** @param {Request} request */
  async show(request) {
    const turn = ++this.#turn;
    if (request.expr.trim() === "") {
      this.#say(false, el("small", {}, "Type a roll, or tap the dice."));
      return this.#withoutOdds("The exact odds appear as you type.");
    }
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    try {
      const reading = turn === this.#turn && (await read(this.#table, request));
      if (!reading || turn !== this.#turn) return;
      const notices = reading.notices.map(({ message }) => el("p", { class: "notice" }, withCode(sentence(message))));
      this.#say(false, el("p", {}, el("small", {}, "Rolls "), el("code", { class: "canonical" }, reading.canonical)), notices);
      await this.#chart(reading);
    } catch (problem) {
      if (turn !== this.#turn) return;
      // That says nothing of the roll, which may be on its way.
      if (problem instanceof Problem && problem.isPassing) this.#say(false, el("small", {}, "The roll is read when the server is back."));
      else this.refuse(problem, request.expr);
    }
  }

  /**
   * @param {unknown} problem
   * @param {string} expr What was typed.
   */
  refuse(problem, expr) {
    if (!(problem instanceof Problem)) throw problem;
    this.#turn++;
    const { position, suggestion } = problem.facts;
    const words = suggestion ? sentence(problem.detail.replace(`; try \`${suggestion}\``, "")) : problem.message;
    const onclick = () => this.#adopt(suggestion);
    const offer = el("button", { type: "button", class: "small", onclick }, "Use ", el("code", {}, suggestion));
    // The place of a fault in rolling is in the canonical form, not in what was typed.
    const place = position !== undefined && problem.code !== "roll" && quote(expr, position);
    this.#say(position !== undefined, place, el("p", { class: "fault" }, withCode(words)), suggestion && offer);
    this.odds.classList.add("stale");
  }

  /**
   * @param {boolean} isInvalid
   * @param {...import("../../lib/dom.js").Child} content
   */
  #say(isInvalid, ...content) {
    this.#box.ariaInvalid = isInvalid ? "true" : null;
    fill(this.reading, ...content);
  }

  /** @param {import("./reading.js").Reading} reading */
  async #chart(reading) {
    const roll = `${reading.rounding} ${reading.canonical}`;
    this.odds.classList.toggle("stale", roll !== this.#charted);
    if (roll === this.#charted) return;
    const turn = this.#turn;
    const { odds, fault } = await reckon(reading);
    if (turn !== this.#turn) return;
    if (fault) return this.#withoutOdds(`No chart for this one. ${sentence(fault)}`);
    this.#charted = roll;
    this.odds.classList.remove("stale");
    fill(this.odds, oddsView(odds));
  }

  /** @param {string} reason */
  #withoutOdds(reason) {
    this.#charted = "";
    this.odds.classList.remove("stale");
    fill(this.odds, el("small", { class: "no-odds" }, withCode(reason)));
  }
}

/**
 * @param {string} expr
 * @param {number} position In characters, which are not always one of JavaScript's units.
 */
function quote(expr, position) {
  const characters = [...expr];
  const before = (position > REACH ? "…" : "") + characters.slice(Math.max(0, position - REACH), position).join("");
  const after = characters.slice(position + 1, position + REACH).join("") + (characters.length > position + REACH ? "…" : "");
  const spoken = el("span", { class: "unseen" }, position < characters.length ? `At character ${position + 1}:` : "At the end:");
  const marked = [before, el("mark", {}, characters[position] ?? " "), after];
  return el("p", {}, spoken, el("code", { class: "quoted", "aria-hidden": "true" }, marked));
}
