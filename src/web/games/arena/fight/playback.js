// Acts outcomes out on the board. It only copies what they say into the fight shown, which the server's view then replaces.

import { options } from "../../../lib/options.js";
import { lookOf } from "../art/icons.js";
import { between, burst, flash, floater, missile } from "../board/effects.js";
import { play } from "../sound.js";
import { cellsOf, fighterOf, spellOf } from "../wire.js";
import { ELEMENTS, STATUSES } from "../words.js";

/** @import {Tagged} from "../../../lib/table.js" */
/** @import {Board} from "../board/board.js" */
/** @import {Effect} from "../board/effects.js" */
/** @import {Pose} from "../board/pieces.js" */
/** @import {Cell, Fight, Fighter} from "../wire.js" */

/** The next player's time is already running, so many outcomes are played faster, and very many not at all. */
const OUTCOMES = { unhurried: 24, most: 160 };
const FLOAT_MS = 1400;
const FLOAT_ROWS = 5;
/** @type {Record<string, string>} */
const HURTS = { roll: "#ff9a8a", effect: "#ff9a8a", poison: STATUSES.poison.colour };

/**
 * Rises from 0 to 1 and falls back, as `moment` goes from 0 to 1.
 * @param {number} moment
 */
const arc = (moment) => Math.sin(Math.PI * moment);

export class Playback {
  /** @type {Map<string, number>} How many lines float over each cell. */
  #floating = new Map();
  #pace = 1;
  #isShown = true;
  #board;

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /**
   * @param {number} outcomes How many are about to be played.
   * @returns {boolean} Whether that will take any time.
   */
  prepare(outcomes) {
    this.#isShown = outcomes <= OUTCOMES.most && !document.hidden;
    this.#pace = this.#isShown && !options.reducedMotion ? Math.min(1, OUTCOMES.unhurried / outcomes) : 0;
    return this.#pace > 0;
  }

  /**
   * @param {Tagged} outcome
   * @param {Fight} fight The one shown, which this changes.
   * @param {Fight} after
   */
  async act(outcome, fight, after) {
    if (outcome.type === "fight_began") rewind(fight);
    if (outcome.type === "summoned") enter(outcome, fight, after);
    const fighter = fighterOf(fight, outcome.fighter);
    if (!fighter) return;
    if (this.#pace > 0 && fighter.alive) this.#board.keepInSight(fighter);
    switch (outcome.type) {
      case "turn_began":
        Object.assign(fight, { active: fighter.id, round: outcome.round });
        return this.#hold(fighter, fighter.player === null ? 250 : 0, () => ({}));
      case "moved":
        return this.#walk(fighter, outcome.path);
      case "cast":
        return this.#cast(fighter, outcome, after);
      case "damaged": {
        const loss = outcome.amount ? `−${Math.min(outcome.amount, fighter.hp)}` : "Unharmed";
        this.#float(fighter, loss, HURTS[outcome.cause], "hit");
        fighter.hp = outcome.hp;
        return this.#hold(fighter, 240, (moment) => ({ lean: -0.3 * arc(moment), alpha: 0.5 + moment / 2 }));
      }
      case "healed":
        fighter.hp = outcome.hp;
        this.#float(fighter, `+${outcome.amount}`, "#8ff0a8", "heal");
        return this.#hold(fighter, 240, (moment) => ({ lift: 0.1 * arc(moment) }));
      case "status_added": {
        const status = STATUSES[outcome.effect];
        this.#float(fighter, status?.name ?? outcome.effect, status?.colour, "status", 0.7);
        return this.#hold(fighter, 160, () => ({}));
      }
      case "resisted":
        return this.#float(fighter, "resists", "#ffffff", "status", 0.7);
      case "teleported":
        await this.#hold(fighter, 160, (moment) => ({ scale: 1 - moment }));
        Object.assign(fighter, { x: outcome.x, y: outcome.y });
        return this.#appear(fighter, "teleport");
      case "summoned":
        return this.#appear(fighter, "summon");
      case "died":
        this.#sound("death");
        await this.#hold(fighter, 480, (moment) => ({ lean: -1.5 * moment ** 2, alpha: 1 - moment ** 3 }));
        Object.assign(fighter, { alive: false, hp: 0 });
    }
  }

  /**
   * @param {Fighter} fighter
   * @param {Cell[]} path
   */
  async #walk(fighter, path) {
    for (const step of path) {
      if (this.#pace > 0) play("step");
      await this.#hold(fighter, 150, (moment) => ({ cell: between(fighter, step, moment), lift: 0.1 * arc(moment) }));
      Object.assign(fighter, step);
      if (this.#pace > 0) this.#board.keepInSight(step);
    }
  }

  /**
   * @param {Fighter} caster
   * @param {Tagged} cast
   * @param {Fight} after
   */
  async #cast(caster, { spell, x, y, zone, critical }, after) {
    const [card, aim] = [spellOf(after, spell), { x, y }];
    if (!card) return;
    const look = lookOf(card);
    this.#float(caster, card.name, look.colour, ELEMENTS[card.element].name, 0.7);
    await this.#hold(caster, 220, (moment) => ({ lean: -0.2 * arc(2 * moment), lift: 0.08 * arc(moment) }));
    const distance = Math.hypot(x - caster.x, y - caster.y);
    if (distance > 0) await this.#run(140 + 40 * distance, missile(caster, aim, look));
    this.#run(600, flash(zone, look.colour));
    this.#run(520, burst(aim, look.colour, 0.7 + Math.min(card.area, 4) * 0.5));
    if (critical) this.#float(aim, "Critical!", "#ffd75e", "critical", 1.1);
  }

  /**
   * @param {Fighter} fighter
   * @param {string} sound
   */
  #appear(fighter, sound) {
    this.#sound(sound);
    this.#run(450, burst({ x: fighter.x, y: fighter.y }, "#d9c8ff"));
    return this.#hold(fighter, 260, (moment) => ({ scale: moment }));
  }

  /**
   * Words stay for their full time at any pace, and also for whoever wants no motion.
   * @param {Cell} cell
   * @param {string} text
   * @param {string} colour
   * @param {string} sound
   */
  #float({ x, y }, text, colour, sound, scale = 1) {
    if (!this.#isShown) return;
    play(sound);
    const place = `${x} ${y}`;
    const row = (this.#floating.get(place) ?? 0) % FLOAT_ROWS;
    this.#floating.set(place, row + 1);
    this.#board.animate(FLOAT_MS, floater({ x, y }, text, { colour, scale, row })).then(() => {
      if (this.#floating.get(place) === row + 1) this.#floating.delete(place);
    });
  }

  /** @param {string} name */
  #sound(name) {
    if (this.#isShown) play(name);
  }

  /**
   * @param {Fighter} fighter
   * @param {number} length
   * @param {(moment: number) => Pose & {cell?: Cell}} poseAt
   */
  async #hold({ id }, length, poseAt) {
    this.#board.poses.set(id, poseAt(0));
    await this.#run(length, (moment) => this.#board.poses.set(id, poseAt(moment)));
    this.#board.poses.delete(id);
  }

  /**
   * @param {number} length In milliseconds, at an easy pace.
   * @param {Effect} effect
   */
  async #run(length, effect) {
    if (length * this.#pace > 0) await this.#board.animate(length * this.#pace, effect);
  }
}

/**
 * No view shows a fight before the monsters' first turns, so the opening positions are read off the map.
 * @param {Fight} fight
 */
function rewind(fight) {
  const starts = cellsOf(fight.map);
  const original = fight.fighters?.filter(({ owner }) => owner === null);
  fight.fighters = original?.map((fighter) => {
    const start = starts.findIndex(({ sign }) => sign === String(fighter.team));
    const [{ x, y }] = starts.splice(start, 1);
    return { ...fighter, x, y, alive: true, hp: fighter.max_hp, statuses: [] };
  });
}

/**
 * @param {Tagged} summoned
 * @param {Fight} fight
 * @param {Fight} after
 */
function enter({ fighter: id, x, y }, fight, after) {
  const summon = fighterOf(after, id);
  if (!summon || fighterOf(fight, id)) return;
  fight.fighters?.push({ ...summon, x, y, alive: true, hp: summon.max_hp, statuses: [] });
  fight.order = after.order;
}
