// A fight's outcomes as sentences, for the combat log and for History.

import { el } from "../../lib/dom.js";
import { counted } from "../../lib/words.js";
import { teamStyle } from "./parts.js";
import { fighterOf, spellOf } from "./wire.js";
import { STATUSES, nameOf, resultWords } from "./words.js";

/** @import {Child} from "../../lib/dom.js" */
/** @import {Tagged} from "../../lib/table.js" */
/** @import {Fight} from "./wire.js" */

/** @type {Record<string, string>} */
const DEATHS = {
  damage: "falls",
  summoner: "vanishes with its summoner",
  surrender: "surrenders",
  timeout: "forfeits on time",
};
/** @type {Record<string, string>} */
const LOST_TURNS = { timeout: "runs out of time", paralysed: "is paralysed, and loses the turn" };

/** It is given outcomes in their order, and remembers each fighter's health from them. */
export class Narrator {
  /** @type {Map<number, number>} */
  health = new Map();

  /**
   * @param {Tagged} outcome
   * @param {Fight} fight As it is then, or later.
   */
  tell(outcome, fight) {
    const words = wordsOf(outcome, fight, this.health.get(outcome.fighter));
    const enter = (/** @type {number} */ id) => this.health.set(id, fighterOf(fight, id)?.max_hp ?? 0);
    if (outcome.type === "fight_began") outcome.order.forEach(enter);
    if (outcome.type === "summoned") enter(outcome.fighter);
    if ("hp" in outcome) this.health.set(outcome.fighter, outcome.hp);
    return words;
  }
}

/**
 * @param {Tagged} outcome
 * @param {Fight} fight
 * @param {number} [before] The fighter's health until then.
 * @returns {Child[] | undefined}
 */
function wordsOf(outcome, fight, before) {
  /** @param {number} id */
  const named = (id) => {
    const fighter = fighterOf(fight, id);
    if (!fighter) return `Fighter ${id}`;
    return el("bdi", { class: "team-sign", style: teamStyle(fighter.team) }, nameOf(fighter));
  };
  const who = named(outcome.fighter);
  const spell = spellOf(fight, outcome.spell)?.name ?? "a spell";
  const state = STATUSES[outcome.effect]?.name ?? outcome.effect;
  switch (outcome.type) {
    case "fight_began":
      return /** @type {number[]} */ (outcome.order).map((id, place) => {
        return [place > 0 ? ", " : "Initiative: ", named(id), ` (${outcome.scores[place]})`];
      });
    case "turn_began":
      return [`Round ${outcome.round} · `, who];
    case "moved":
      return [who, ` walks ${counted(outcome.path.length, "cell")}.`];
    case "cast":
      return [who, " casts ", el("b", {}, spell), outcome.critical ? el("em", {}, ". Critical!") : "."];
    case "damaged":
      if (outcome.amount === 0) return [who, " is unharmed."];
      return [who, " loses ", el("b", {}, lossOf(outcome, before)), hitNotes(outcome)];
    case "healed":
      return [who, " regains ", el("b", {}, `${outcome.amount} HP`), "."];
    case "status_added":
      return [who, ` is ${state}.`];
    case "status_ended":
      return [`${spell} wears off `, who, "."];
    case "resisted":
      return [who, ` resists being ${state}.`];
    case "teleported":
      return [who, ` teleports to (${outcome.x}, ${outcome.y}).`];
    case "summoned":
      return [named(outcome.owner), " summons ", who, "."];
    case "died":
      return [who, ` ${DEATHS[outcome.cause] ?? DEATHS.damage}.`];
    case "turn_ended":
      return LOST_TURNS[outcome.reason] ? [who, ` ${LOST_TURNS[outcome.reason]}.`] : undefined;
    case "fight_ended":
      return [resultWords(outcome)];
    default:
      return undefined;
  }
}

/** @param {Tagged} hit */
function hitNotes({ cause, resistance }) {
  const resisted = resistance > 0 ? ` (${resistance}% resisted)` : ` (${-resistance}% weakness)`;
  return `${cause === "poison" ? " to poison" : ""}${resistance === 0 ? "" : resisted}.`;
}

/**
 * A killing blow's amount may be more than was left to lose.
 * @param {Tagged} hit
 * @param {number} [before]
 */
function lossOf({ amount, hp }, before) {
  if (hp > 0) return `${amount} HP`;
  return before ? `${before} HP` : "all remaining HP";
}
