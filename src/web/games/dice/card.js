// One roll: who rolled what, the dice, and what they came to.

import { avatar } from "../../lib/avatar.js";
import { openForm } from "../../lib/dialog.js";
import { el, field, fill } from "../../lib/dom.js";
import { when } from "../../lib/time.js";
import { witnessMark } from "../../witness/mark.js";
import { diceSets } from "./dice-sets.js";
import { printed, resultsOf } from "./record.js";
import { peek, reveal, secretOf } from "./seals.js";
import { signed } from "./telling.js";

/** @typedef {import("../../lib/table.js").Table} Table */
/** @typedef {import("./record.js").Roll} Roll */
/** @typedef {import("./telling.js").RollEvent} RollEvent */

/** Results up to this long stand beside the dice, in large type. */
const SHORT_RESULT = 9;

export class Card {
  #body = el("div", { class: "roll-body" });
  #formula = el("span", { class: "formula" });
  #result = el("p", { class: "result" });
  #amendments = el("ul", { class: "plain amendments" });
  #actions = el("span", { class: "roll-actions" });
  #event;
  #reader;
  #table;

  /**
   * @param {RollEvent} event
   * @param {import("../../lib/game.js").Reader} reader
   * @param {Table} [table] With it, the roller can amend or reveal the roll.
   */
  constructor(event, reader, table) {
    this.#event = event;
    this.#reader = reader;
    this.#table = table;
    const { seq, time, actor, command, roll } = event;
    const name = reader.nameOf(actor);
    const heading = el(
      "header",
      {},
      el("h3", {}, el("bdi", {}, name), command.for && [el("small", {}, " for "), el("bdi", {}, command.for)]),
      command.label && el("bdi", { class: "roll-label" }, command.label),
      this.#formula,
      command.type === "reveal" && el("span", { class: "badge brass" }, "sealed as ", this.#link(command.seq)),
      table && witnessMark(event, table, command.type === "reveal" ? command.seq : undefined),
    );
    const page = el("a", { href: reader.pageOf(seq), target: "_blank", title: "Open this roll's page" }, `Check #${seq}`);
    const footer = el("footer", {}, el("time", {}, when(time)), this.#actions, page);
    const parts = [avatar(actor, name), heading, this.#body, this.#amendments, footer];
    this.element = el("li", { class: "roll", "data-seq": seq, tabindex: -1 }, parts);
    if (roll) this.#showRoll(roll);
    else if (command.type !== "roll_sealed") this.#showFailure();
  }

  /**
   * Shows what has happened to the roll since.
   * @param {RollEvent[]} sequels Its amendments or its reveal, oldest first.
   */
  update(sequels) {
    const { actor, command, roll } = this.#event;
    const table = actor === this.#table?.me?.player && !this.#table.info.closed ? this.#table : undefined;
    if (command.type === "roll_sealed") return this.#showSeal(sequels[0], table);
    fill(this.#amendments, sequels.map((amendment) => this.#amendment(amendment)));
    const total = sequels.at(-1)?.outcomes[0].total;
    if (roll && typeof total === "number") {
      const before = el("s", {}, resultsOf(roll).join(", "));
      fill(this.#result, unseen("Rolled: "), before, unseen("Amended: "), el("strong", {}, printed(total)));
    }
    const canAmend = table && roll?.outputs.some((output) => typeof output === "number");
    if (!canAmend) fill(this.#actions);
    else if (!this.#actions.firstChild) fill(this.#actions, el("button", { class: "small quiet", onclick: () => this.#amend(table) }, "Amend"));
  }

  /** @param {Roll} roll */
  #showRoll(roll) {
    const results = resultsOf(roll);
    this.#result.classList.toggle("long", results.join(" ").length > SHORT_RESULT);
    fill(this.#result, unseen("Result: "), results.map((result) => el("strong", {}, result)));
    fill(this.#body, diceSets(roll), this.#result);
    this.#showFormula(roll);
  }

  /** @param {{canonical?: string, rounding?: string}} rolled */
  #showFormula({ canonical, rounding = "floor" }) {
    const rounded = rounding !== "floor" && el("small", {}, ` rounding: ${rounding.replaceAll("_", " ")}`);
    fill(this.#formula, canonical && [el("code", {}, canonical), rounded]);
  }

  #showFailure() {
    const [{ code, faces }] = this.#event.outcomes;
    const drawn = faces.length > 20 ? `${faces.length} dice` : faces.join(", ") || "nothing";
    const words = `This roll failed (${code.replaceAll("_", " ")}) after drawing ${drawn}. It stays in the log, with no result.`;
    fill(this.#body, el("p", { class: "fault" }, words));
    this.#showFormula(/** @type {{}} */ (this.#event.command));
  }

  /**
   * @param {RollEvent | undefined} opening
   * @param {Table | undefined} table If the viewer may reveal it.
   */
  #showSeal(opening, table) {
    const secret = opening ? null : secretOf(this.#event);
    /** @param {import("../../lib/dom.js").Child} words */
    const sealed = (words) => el("p", { class: "sealed" }, el("span", { class: "wax", "aria-hidden": "true" }), words);
    this.element.classList.toggle("is-sealed", !opening);
    if (this.#actions.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    fill(this.#actions);
    fill(this.#formula);
    if (opening) {
      const result = opening.roll ? resultsOf(opening.roll).join("; ") : "no result";
      const words = el("span", {}, "A sealed roll, revealed as ", this.#link(opening.seq), ": ", el("code", {}, opening.command.canonical), ` gave ${result}.`);
      return fill(this.#body, sealed(words));
    }
    const elsewhere = table ? " Its secret is on the device that rolled it." : "";
    const fate = this.#table?.info.closed ? "It was never revealed." : "The dice are fixed, but hidden until revealed.";
    if (!secret || !this.#table) return fill(this.#body, sealed(`A sealed roll. ${fate}${elsewhere}`));

    const note = sealed(`Sealed from the table${secret.label ? `: ${secret.label}` : "."}`);
    const button = el("button", { class: "small primary" }, "Reveal");
    button.addEventListener("click", () => {
      if (button.ariaBusy || !table) return;
      button.ariaBusy = "true";
      reveal(table, this.#event, secret).catch(() => (button.ariaBusy = null));
    });
    fill(this.#actions, table && button);
    fill(this.#body, note);
    peek(this.#table, this.#event, secret).then(
      (roll) => {
        if (!note.parentNode) return;
        this.#showRoll(roll);
        this.#body.append(note);
      },
      (problem) => note.parentNode?.append(el("p", { class: "fault" }, problem.message)),
    );
  }

  /** @param {RollEvent} amendment */
  #amendment({ seq, command: { add, note } }) {
    return el("li", {}, "Amended by ", el("strong", {}, signed(add)), ": ", el("bdi", {}, note), " ", this.#link(seq));
  }

  /** @param {number} seq */
  #link(seq) {
    return el("a", { href: this.#reader.pageOf(seq), target: "_blank" }, `#${seq}`);
  }

  /** @param {Table} table */
  #amend(table) {
    const most = 2 ** 31 - 1;
    const { seq, roll } = this.#event;
    const totals = (roll?.outputs ?? []).flatMap((output, index) => {
      if (typeof output !== "number" || roll?.merges?.some(([merged]) => merged === index + 1)) return [];
      return [el("option", { value: `statement ${index + 1}: ` }, `Statement ${index + 1}: ${printed(output)}`)];
    });
    const fields = [
      el("p", {}, "The dice stay as they fell. Everyone sees the change and your reason."),
      totals.length > 1 && field("Total", el("select", { name: "statement" }, totals)),
      field("Add", el("input", { name: "add", type: "number", required: true, min: -most, max: most }), "A negative number subtracts."),
      field("Reason", el("input", { name: "note", required: true, maxlength: 200, autocomplete: "off", placeholder: "Forgot Bless" })),
    ];
    openForm(`Amend roll #${seq}`, fields, "Amend", ({ statement = "", add, note }) => {
      if (Number(add) === 0) throw new Error("Adding 0 changes nothing. Give a bonus or a penalty.");
      if (note.trim() === "") throw new Error("Give a reason: the table will see it.");
      return table.send({ type: "amend", seq, add: Number(add), note: statement + note.trim() }, { quiet: true });
    });
  }
}

/** @param {string} words */
function unseen(words) {
  return el("span", { class: "unseen" }, words);
}
