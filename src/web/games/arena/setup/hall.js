// Between fights: the kinds of fight to open, the player's fighter, the standings and the spellbook.

import { busyButton } from "../../../lib/controls.js";
import { el } from "../../../lib/dom.js";
import { HOST } from "../../../lib/table.js";
import { portrait } from "../art/figures.js";
import { standingsTable } from "../parts.js";
import { hasBegun } from "../wire.js";
import { resultWords } from "../words.js";
import { openCustomFight } from "./custom.js";
import { spellbookPanel } from "./spellbook.js";
import { startFight, usualFights } from "./start.js";

/** @import {Arena} from "../screen.js" */
/** @import {Monster, View} from "../wire.js" */

const HEROES = ["mage", "knight", "druid", "free"];

/**
 * @param {Arena} arena
 * @param {View} view
 */
export function hall(arena, view) {
  const side = el("div", { class: "side" }, standingsPanel(arena, view), spellbookPanel(arena, view.spellbook));
  const columns = el("div", { class: "menu-columns" }, arena.table.canPlay && arena.build.element, side);
  return el("div", { class: "menu stack" }, gate(arena, view.spellbook), columns);
}

/**
 * The fights that the host can open. Anyone else is told to wait.
 * @param {Arena} arena
 * @param {View["spellbook"]} spellbook
 */
function gate(arena, { classes = [], monsters = [] }) {
  const { table } = arena;
  const onclick = () => openCustomFight(arena, classes, monsters);
  const custom = el("button", { "data-key": "custom", onclick }, "A fight of your own…");
  const modes = usualFights(monsters).map(({ title, words, foes, plan }, place) => {
    const attributes = { class: place === 0 ? "mode first" : "mode", "data-key": title };
    const label = [lineUp(plan.seats, foes), el("strong", {}, title), el("span", {}, words)];
    return busyButton(attributes, label, () => startFight(arena, plan));
  });
  const wait = table.info.closed
    ? "This game is closed."
    : `${table.nameOf(HOST)} opens the fights. The next one will show here.`;
  return el(
    "section",
    { class: "gate stack" },
    el("div", { class: "row spread" }, el("h2", { tabindex: -1 }, "The spell arena"), table.canHost && custom),
    table.canHost
      ? el("div", { class: "modes" }, modes)
      : [lineUp([3, 0], monsters.slice(0, 4)), el("p", { class: "arena-prompt" }, wait)],
  );
}

/**
 * @param {Arena} arena
 * @param {View} view
 */
function standingsPanel(arena, { fight, standings }) {
  const latest = hasBegun(fight) && fight.result && [
    el("small", {}, `Fight ${fight.number}: ${resultWords(fight.result)}`),
    el("button", { class: "small", "data-key": "last", onclick: () => arena.showFight(fight) }, "Look back"),
  ];
  return el(
    "section",
    { class: "panel stack" },
    el("h2", {}, "Standings"),
    standings.length > 0 ? standingsTable(standings) : el("p", { class: "muted" }, "Nobody has fought yet."),
    latest && el("div", { class: "row spread" }, latest),
  );
}

/**
 * Two sides, face to face.
 * @param {number[]} seats
 * @param {Monster[]} foes
 */
function lineUp([ours, theirs], foes) {
  /** @type {(names: string[], team: number) => SVGElement[]} */
  const heroes = (names, team) => names.map((name) => portrait({ name, class: name, team }));
  const others = [
    ...heroes(HEROES.slice(ours, ours + theirs), 1),
    ...foes.map(({ name }) => portrait({ name, team: 1 })),
  ];
  const sides = [el("span", {}, heroes(HEROES.slice(0, ours), 0)), el("i", {}, "vs"), el("span", {}, others)];
  return el("span", { class: "line-up", "aria-hidden": "true" }, sides);
}
