// Pieces that the menus and the fight both show.

import { openDialog } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { counted } from "../../lib/words.js";
import { icon, lookOf } from "./art/icons.js";
import { HEALING } from "./wire.js";
import { ELEMENTS, TEAMS, effectWords, signed } from "./words.js";

/** @import {Card, Standing, Stats} from "./wire.js" */

/** A pattern numbers its three by three cells in reading order, and the aim is this one. */
const MIDDLE = 4;

/**
 * @param {string} title
 * @param {import("../../lib/dom.js").Child} content
 */
export const openWide = (title, content) => openDialog(title, content, { wide: true }).classList.add("arena-dialog");

/** @param {number} team */
export const teamStyle = (team) => ({ "--team": TEAMS[team].colour });

/** @param {{hp: number, max_hp: number}} fighter */
export const healthBar = ({ hp, max_hp }) =>
  el("span", { class: "health", style: { "--left": `${(100 * hp) / max_hp}%` } });

/**
 * @param {"HP" | "AP" | "MP"} kind
 * @param {number | string} amount
 */
export const gauge = (kind, amount) =>
  el("span", { class: `gauge ${kind.toLowerCase()}` }, el("b", {}, amount), " ", kind);

/**
 * @param {number | string} hp
 * @param {Stats} stats
 */
export const gauges = (hp, { ap, mp }) =>
  el("span", { class: "chips" }, gauge("HP", hp), gauge("AP", ap), gauge("MP", mp));

/** @param {Card} card */
export function spellSign(card) {
  const { sign, colour } = lookOf(card);
  return el("span", { class: "spell-sign", style: { "--tint": colour } }, icon(sign, colour));
}

/** @param {Card} card */
export function spellCard(card) {
  const { ap, range, area, duration, min, max, critical_chance, critical_multiplier } = card;
  const terms = [
    `${ap} AP`,
    range ? `range ${range}` : "self",
    area > 0 && `area ${area}`,
    duration > 0 && `cooldown\u00a0${duration}`,
  ].filter(Boolean);
  const roll = min === max ? String(min) : `${min}–${max}`;
  const lines = [
    max > 0 && el("b", {}, card.type === HEALING ? `Heals ${roll}` : `${roll} ${ELEMENTS[card.element].name} damage`),
    ...card.effects.map(effectWords),
    max > 0 && critical_chance > 0 && el("small", {}, `${critical_chance}% critical, ×${critical_multiplier / 100}`),
  ];
  const title = el("span", { class: "titled grow" }, el("strong", {}, card.name), el("small", {}, terms.join(" · ")));
  const effects = lines.map((line) => line && el("span", {}, line));
  const head = el("span", {}, spellSign(card), title);
  const body = el("span", {}, el("span", { class: "titled grow" }, effects), pattern(card.targets));
  return el("span", { class: "spell-card" }, head, body);
}

/**
 * The cells around the aim that a spell touches, unless it is the aim alone.
 * @param {string} targets
 */
function pattern(targets) {
  const [normal, critical = []] = targets.split(":").map((cells) => cells.split(";").map(Number));
  if ([...normal, ...critical].every((cell) => cell === MIDDLE)) return null;
  const words = `Touches ${counted(normal.length, "cell")}${critical.length > 0 ? `, or ${critical.length} on a critical` : ""}`;
  const kindOf = (/** @type {number} */ cell) =>
    normal.includes(cell) ? "always" : critical.includes(cell) && "critical";
  const cells = Array.from({ length: 9 }, (_, cell) => el("i", { class: kindOf(cell) }));
  return el("span", { class: "pattern", role: "img", "aria-label": words, title: words }, cells);
}

/** @param {Stats} stats */
export function statLines({ force, damage, initiative, res }) {
  const numbers = [`Force ${force}`, damage !== 0 && `damage ${signed(damage)}`, `initiative ${initiative}`];
  const resistances = ELEMENTS.map(({ name, colour }, element) => {
    return res[element] !== 0 && el("span", { class: "chip" }, icon(name, colour), `${name} ${signed(res[element])}%`);
  });
  return [
    el("small", {}, numbers.filter(Boolean).join(" · ")),
    resistances.some(Boolean) && el("span", { class: "chips" }, el("small", {}, "Resists"), resistances),
  ];
}

/** @param {Standing[]} standings */
export function standingsTable(standings) {
  const ranked = standings.toSorted((a, b) => b.wins - a.wins || b.draws - a.draws || a.losses - b.losses);
  const titles = ["Player", "Won", "Drawn", "Lost"].map((title) => el("th", { scope: "col" }, title));
  const head = el("tr", {}, titles);
  const rows = ranked.map(({ name, wins, draws, losses }) => {
    const numbers = [wins, draws, losses].map((number) => el("td", {}, number));
    return el("tr", {}, el("th", { scope: "row" }, name), numbers);
  });
  return el("table", { class: "standings", "aria-label": "Standings" }, el("thead", {}, head), el("tbody", {}, rows));
}
