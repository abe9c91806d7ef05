// How the dice of a log's players and people fell, against the odds.

import { el } from "../../lib/dom.js";
import { counted } from "../../lib/words.js";
import { code, isolated, panel, rows } from "./parts.js";
import { drawsLine } from "./witnesses.js";

/** @import { Fit, PersonReport, PlayerReport, Report, Tests } from "/assets/astragal/src/checks.js" */
/** @import { Child } from "../../lib/dom.js" */

/** @param {Report} report */
export function luckPanels({ players, people, chance }) {
  const byName = people.toSorted((one, other) => one.name.localeCompare(other.name));
  return [
    panel("Players", rows(players.map(playerItem))),
    people.length > 0 && panel("People", rows(byName.map(personItem))),
    chance.dice.tested > 1 && panel("Chance", el("p", {}, chanceWords(chance))),
  ];
}

/** @param {PlayerReport} report */
function playerItem(report) {
  const { player, public_key, commands, rolls } = report;
  const signing = public_key
    ? ["all signed with the key ", code(public_key)]
    : ["none signed, so the operator could have sent them"];
  const about = [`${counted(commands, "command")}, ${counted(rolls, "roll")}; `, signing];
  return rollerItem(report, ` player ${player}`, about);
}

/** @param {PersonReport} report */
function personItem(report) {
  const { former_names, account, sender, sender_name, rolls } = report;
  const about = [
    counted(rolls, "roll"),
    account !== null && ["; account ", code(account)],
    former_names.length > 0 && ["; once called ", isolated(former_names.join(", "))],
  ];
  return rollerItem(report, [" sent by ", isolated(sender_name), `, player ${sender}`], about);
}

/**
 * @param {PlayerReport | PersonReport} report
 * @param {Child} byline
 * @param {Child} about A sentence, with no full stop.
 */
function rollerItem({ name, draws, dice, fit }, byline, about) {
  return el(
    "li",
    { class: "titled" },
    el("h3", {}, isolated(name), el("small", {}, byline)),
    el("p", {}, about, "."),
    drawsLine(draws),
    dice.length > 0 && [el("p", { class: "muted" }, fitWords(fit)), el("div", { class: "charts" }, dice.map(dieChart))],
  );
}

/** @param {Fit | null} fit */
function fitWords(fit) {
  if (!fit) return "Too few throws to test against the odds.";
  const percent = fit.p_value * 100;
  /** @type {(often: string, meaning: string) => string} */
  const words = (often, meaning) => `Fair dice fall at least this unevenly ${often}% of the time, ${meaning}.`;
  if (percent < 0.1) return words("under 0.1", "which is suspicious: see who chose the seeds, and who holds the key");
  if (percent < 5) return words(percent.toFixed(1), "which is unusual, but happens to one player in twenty");
  return words(percent.toFixed(0), "so this is ordinary luck");
}

/** @param {Report["chance"]} chance */
function chanceWords({ rollers, dice }) {
  /** @type {(tests: Tests, kind: string) => string} */
  const outcome = ({ tested, uneven, expected }, kind) =>
    `${uneven} of ${tested} ${kind}, where chance alone would give about ${expected.toFixed(1)}`;
  const outcomes = `${outcome(rollers, "by person")}; ${outcome(dice, "by person and size of die")}`;
  return `Fair dice fail one test in twenty. Uneven results here: ${outcomes}.`;
}

/** @param {{sides: number, counts: number[]}} die */
function dieChart({ sides, counts }) {
  const most = Math.max(...counts);
  const throws = counts.reduce((sum, count) => sum + count);
  const titles = counts.map((count, face) => `${face + 1}: ${counted(count, "time")}`);
  const heights = counts.map((count) => `${(100 * count) / most}%`);
  const bars = heights.map((height, face) => el("span", { title: titles[face], style: { height } }));
  return el(
    "figure",
    {},
    el("div", { role: "img", "aria-label": `How often each face came up. ${titles.join(", ")}` }, bars),
    el("figcaption", {}, el("strong", {}, `d${sides}`), el("small", {}, ` ${counted(throws, "throw")}`)),
  );
}
