// Everything about one fighter or one spell, beside the board.

import { el } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { portrait } from "../art/figures.js";
import { icon } from "../art/icons.js";
import { gauges, spellCard, spellSign, statLines, teamStyle } from "../parts.js";
import { fighterOf, spellOf } from "../wire.js";
import { effectWords, nameOf, teamName } from "../words.js";

/** @import {Card, Fight, Fighter} from "../wire.js" */

/**
 * @param {Fight} fight
 * @param {Fighter} fighter
 */
export function fighterSheet(fight, fighter) {
  const { hp, max_hp, stats, timeouts } = fighter;
  const owner = fighterOf(fight, fighter.owner);
  const role = fighter.class ?? (owner ? `summoned by ${nameOf(owner)}` : "monster");
  const kind = el("small", {}, el("span", { class: "team-sign" }, teamName(fighter.team)), ` · ${role}`);
  const title = el("div", { class: "titled" }, el("h2", {}, nameOf(fighter)), kind, gauges(`${hp}/${max_hp}`, stats));
  const statuses = fighter.statuses.map((status) => {
    const source = spellOf(fight, status.spell)?.name;
    return el("li", {}, icon(status.effect), ` ${effectWords(status)} `, source && el("small", {}, `(${source})`));
  });
  const spells = fighter.spells.map((spell) => {
    const wait = spell.cooldown > 0 && ` (in ${spell.cooldown})`;
    return el("span", { class: "chip", title: spell.text }, spellSign(spell), spell.name, wait);
  });
  return [
    el("div", { class: "sheet-head", style: teamStyle(fighter.team) }, portrait(fighter), title),
    statuses.length > 0 && el("ul", { class: "plain", "aria-label": "Statuses" }, statuses),
    timeouts > 0 && el("small", { class: "fault" }, `Out of time ${counted(timeouts, "turn")} in a row.`),
    ...statLines(stats),
    el("span", { class: "chips" }, spells),
  ];
}

/**
 * @param {Card} card
 * @param {(level: number) => void} [chooseLevel]
 */
export function spellSheet(card, chooseLevel) {
  if (!chooseLevel || card.levels.length < 2) return [spellCard(card)];
  const levels = card.levels.map((level) => {
    const attributes = { class: "small", "data-key": `level ${level}`, "aria-pressed": String(level === card.level) };
    return el("button", { ...attributes, onclick: () => chooseLevel(level) }, level);
  });
  const picker = el("div", { class: "chips", role: "group", "aria-label": "Level" }, el("small", {}, "Level"), levels);
  return [spellCard(card), picker];
}
