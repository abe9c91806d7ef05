// A player's own fighter: its points, its spells, and the end of its turn.

import { el } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { keys } from "../keys.js";
import { portrait } from "../art/figures.js";
import { gauge, healthBar, spellSign, teamStyle } from "../parts.js";

/** @import {Fighter, KnownSpell} from "../wire.js" */

/**
 * @typedef {object} HotbarHandlers
 * @property {(spell: KnownSpell) => void} choose
 * @property {(spell: KnownSpell | null) => void} read Hears which spell is under the pointer.
 * @property {() => void} endTurn
 */

/** A second press this soon is part of a double click, and would end the next turn too. */
const DOUBLE_PRESS_MS = 500;

/** It is updated in place, because a button that is replaced under the pointer loses its click. */
export class Hotbar {
  #vitals = el("div", { class: "vitals" });
  #slots;
  #end;

  /**
   * @param {Fighter} fighter
   * @param {HotbarHandlers} handlers
   */
  constructor(fighter, { choose, read, endTurn }) {
    this.#slots = fighter.spells.map((spell) => {
      const key = el("kbd", { "aria-hidden": "true" });
      const wait = el("b", { class: "cooldown", "aria-hidden": "true" });
      const about = el("small", { class: "unseen" });
      const cost = el("small", { class: "cost", "aria-hidden": "true" }, `${spell.ap} AP`);
      const name = el("span", {}, spell.name);
      const button = el("button", { class: "slot" }, key, spellSign(spell), name, cost, wait, about);
      button.addEventListener("click", () => choose(spell));
      button.addEventListener("pointerenter", () => read(spell));
      button.addEventListener("pointerleave", () => read(null));
      return { button, key, wait, about };
    });
    let pressedAt = -Infinity;
    const onclick = (/** @type {MouseEvent} */ { detail, timeStamp }) => {
      if (detail < 2 && timeStamp - pressedAt > DOUBLE_PRESS_MS) endTurn();
      pressedAt = timeStamp;
    };
    this.#end = el("button", { class: "end-turn", onclick }, "End turn", el("kbd", { "aria-hidden": "true" }));
    const buttons = this.#slots.map(({ button }) => button);
    const slots = el("div", { class: "slots", role: "group", "aria-label": "Spells" }, buttons);
    const parts = [portrait(fighter), this.#vitals, slots, this.#end];
    this.element = el("div", { class: "hotbar", style: teamStyle(fighter.team) }, parts);
  }

  /**
   * @param {Fighter} fighter
   * @param {boolean} isActive
   */
  showVitals(fighter, isActive) {
    const [ap, mp] = isActive ? [fighter.ap_left, fighter.mp_left] : [fighter.stats.ap, fighter.stats.mp];
    const points = el("span", { class: "points" }, gauge("AP", ap), gauge("MP", mp));
    this.#vitals.replaceChildren(gauge("HP", fighter.hp), healthBar(fighter), points);
  }

  /**
   * @param {Fighter} fighter
   * @param {{canAct: boolean, chosen?: number}} state
   */
  showControls({ spells }, { canAct, chosen }) {
    spells.forEach(({ id, text, cooldown, error }, place) => {
      const { button, key, wait, about } = this.#slots[place];
      button.ariaPressed = String(id === chosen);
      about.textContent = `${text}${cooldown > 0 ? `. Ready in ${counted(cooldown, "turn")}` : ""}`;
      button.classList.toggle("spent", error !== null || cooldown > 0);
      key.textContent = keys.label(`spell_${place + 1}`);
      wait.textContent = cooldown > 0 ? String(cooldown) : "";
    });
    this.element.classList.toggle("resting", !canAct);
    this.#end.ariaDisabled = String(!canAct);
    this.#end.classList.toggle("primary", canAct);
    this.#end.children[0].textContent = keys.label("end_turn");
  }
}
