// What a spell would do, in words.

import { listed } from "../../../lib/words.js";
import { HEALING, fighterOf } from "../wire.js";
import { STATUSES, effectWords, nameOf, spread } from "../words.js";

/** @import {Card, Effect, Fight, Fighter, Forecast} from "../wire.js" */

/**
 * Before it is aimed.
 * @param {Card} card
 */
export function spellWords({ type, min, max, area, effects }) {
  const roll = max > 0 && (type === HEALING ? `Heals ${min} to ${max}` : `${min} to ${max} damage`);
  return [roll, ...effects.map(effectWords), area > 0 && `Area ${area}`].filter(Boolean).join(". ") || "It has no effect";
}

/**
 * @param {Card} card
 * @param {Forecast} normal
 * @param {Forecast} critical
 * @param {Fight} fight
 */
export function forecastWords(card, normal, critical, fight) {
  const [usual, lucky] = [normal, critical].map((forecast) => healthWords(forecast, fight));
  const survivors = normal.targets.flatMap(({ fighter, least }) => {
    const target = fighterOf(fight, fighter);
    return target && target.hp + least > 0 ? target : [];
  });
  const statuses = card.effects.filter(({ effect }) => effect in STATUSES);
  const sentences = [
    usual,
    card.critical_chance > 0 && lucky !== usual && `Critical: ${lucky || "no change"}`,
    ...statuses.flatMap((status) => statusWords(status, survivors)),
    normal.summons && `Summons ${normal.summons} to fight for you`,
    card.effects.some(({ effect }) => effect === "teleport") && "You teleport",
  ].filter(Boolean);
  return `${sentences.join(". ") || (normal.targets.length > 0 ? "Nothing would change" : "Nobody is there")}.`;
}

/**
 * @param {Effect} status
 * @param {Fighter[]} targets
 */
function statusWords(status, targets) {
  const resisting = status.effect === "paralysis" ? targets.filter(resistsParalysis) : [];
  const bearers = targets.filter((target) => !resisting.includes(target));
  return [
    bearers.length > 0 && `${effectWords(status)} on ${listed(bearers.map(nameOf))}`,
    resisting.length > 0 && `${listed(resisting.map(nameOf))} would resist paralysis`,
  ];
}

/** @param {Fighter} fighter */
const resistsParalysis = ({ lost_last_turn, statuses }) =>
  lost_last_turn || statuses.some(({ effect }) => effect === "paralysis");

/**
 * @param {Forecast} forecast
 * @param {Fight} fight
 */
function healthWords({ targets }, fight) {
  const changes = targets.flatMap((change) => {
    const target = fighterOf(fight, change.fighter);
    if (!target || (change.least === 0 && change.greatest === 0)) return [];
    const fate = target.hp + change.least <= 0 ? ", falls" : target.hp + change.greatest <= 0 ? ", may fall" : "";
    return `${nameOf(target)} (${spread(change)} HP${fate})`;
  });
  return changes.join(", ");
}
