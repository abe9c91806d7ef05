// The round, and the living fighters in their order of play.

import { el } from "../../../lib/dom.js";
import { portrait } from "../art/figures.js";
import { icon } from "../art/icons.js";
import { healthBar, teamStyle } from "../parts.js";
import { fighterOf } from "../wire.js";
import { STATUSES, TEAMS, nameOf } from "../words.js";

/** @import {Fight, Fighter} from "../wire.js" */

/**
 * @param {Fight} fight
 * @param {(fighter: Fighter) => void} [inspect] Makes each fighter a button.
 */
export function turnOrder(fight, inspect) {
  const fighters = fight.order.flatMap((id) => fighterOf(fight, id) ?? []).filter(({ alive }) => alive);
  const items = fighters.map((fighter) => {
    const attributes = { style: teamStyle(fighter.team), "aria-current": fighter.id === fight.active && "step" };
    return el("li", attributes, turnCard(fighter, inspect));
  });
  const round = el("p", { class: "round" }, el("span", { class: "eyebrow" }, "Round "), el("b", {}, fight.round));
  return el("div", { class: "turn-order" }, round, el("ol", { class: "plain", "aria-label": "Turn order" }, items));
}

/**
 * @param {Fighter} fighter
 * @param {(fighter: Fighter) => void} [inspect]
 */
function turnCard(fighter, inspect) {
  const { id, team, hp, max_hp, x, y } = fighter;
  const effects = [...new Set(fighter.statuses.map(({ effect }) => effect))];
  const states = effects.map((effect) => STATUSES[effect]?.name);
  const spoken = [` of ${max_hp} HP`, `${TEAMS[team].name} team`, `at ${x} ${y}`, ...states].join(", ");
  const health = el(
    "small",
    {},
    el("span", { class: "team-sign", "aria-hidden": "true" }, `${TEAMS[team].sign} `),
    hp,
    el("span", { class: "unseen" }, spoken),
    effects.map((effect) => icon(effect)),
  );
  const words = el("span", { class: "titled" }, el("strong", {}, nameOf(fighter)), health, healthBar(fighter));
  const attributes = { class: "turn-card", "data-key": `fighter ${id}`, onclick: () => inspect?.(fighter) };
  return el(inspect ? "button" : "span", attributes, portrait(fighter), words);
}
