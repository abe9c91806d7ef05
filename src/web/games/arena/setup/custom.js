// The form for a fight with any teams, map and terms.

import { openForm } from "../../../lib/dialog.js";
import { el, field, fill } from "../../../lib/dom.js";
import { teamStyle } from "../parts.js";
import { TEAMS, teamName } from "../words.js";
import { startFight } from "./start.js";

/** @import {Arena} from "../screen.js" */
/** @import {Class, Monster} from "../wire.js" */

/** @type {Record<string, string[]>} */
const MAPS = {
  "Bridges (2 teams of 8)": [
    "00..~~~..11",
    "0.#.....#.1",
    "0...~~~...1",
    "....~#~....",
    "0...~~~...1",
    "0.#.....#.1",
    "00..~~~..11",
  ],
  "The ring (2 teams of 2)": [
    "~~.....~~",
    "~...#...~",
    "0.......1",
    "..#.~.#..",
    "0.......1",
    "~...#...~",
    "~~.....~~",
  ],
  "Crossroads (4 teams of 4)": [
    "~~..22.22..~~",
    "~...........~",
    "...#.....#...",
    ".............",
    "0....#.#....1",
    "0...........1",
    "......~......",
    "0...........1",
    "0....#.#....1",
    ".............",
    "...#.....#...",
    "~...........~",
    "~~..33.33..~~",
  ],
};

/**
 * @param {Arena} arena
 * @param {Class[]} classes
 * @param {Monster[]} monsters
 */
export function openCustomFight(arena, classes, monsters) {
  /** @type {(name: string, value: number, min: number, max: number) => HTMLInputElement} */
  const number = (name, value, min, max) => el("input", { type: "number", name, value, min, max, required: true });
  const teams = TEAMS.map((_, team) => teamEditor(team, number(`seats${team}`, team < 2 ? 1 : 0, 0, 8), monsters));
  const editors = teams.map(({ element }) => element);
  const boxes = classes.map(({ name }) => el("input", { type: "checkbox", value: name, checked: true }));
  const fields = [
    el("div", { class: "team-editors" }, editors),
    mapEditor(),
    el("div", { class: "numbers" }, [
      field("Level", number("level", 1, 1, 6), "Of health and spells"),
      field("Points", number("points", 0, 0, 100), "For each to spend"),
      field("Seconds a turn", number("turn_seconds", 60, 0, 86400), "0 for no limit"),
      field("Rounds", number("max_rounds", 50, 1, 200), "Then it is a draw"),
    ]),
    el("div", { class: "row", role: "group", "aria-label": "Classes allowed" }, [
      el("b", {}, "Classes"),
      ...boxes.map((box) => el("label", { class: "check" }, box, box.value)),
    ]),
  ];
  const dialog = openForm("A fight of your own", fields, "Open the fight", (values) => {
    const seats = teams.map((_, team) => Number(values[`seats${team}`]));
    const placed = teams.flatMap(({ chosen }, team) => chosen.map(({ id }) => ({ monster: id, team })));
    const isEmpty = (/** @type {number} */ team) => seats[team] === 0 && teams[team].chosen.length === 0;
    while (seats.length > 2 && isEmpty(seats.length - 1)) seats.pop();
    const numbers = Object.fromEntries(
      ["level", "points", "turn_seconds", "max_rounds"].map((name) => [name, Number(values[name])]),
    );
    const map = values.map.trim() ? values.map.trim().split(/\s+/) : undefined;
    const allowed = boxes.filter((box) => box.checked).map((box) => box.value);
    return startFight(arena, { seats, monsters: placed, map, classes: allowed, ...numbers }, { quiet: true });
  });
  dialog.classList.add("wide", "arena-dialog");
}

/**
 * @param {number} team
 * @param {HTMLInputElement} seats
 * @param {Monster[]} monsters
 */
function teamEditor(team, seats, monsters) {
  /** @type {Monster[]} */
  const chosen = [];
  const list = el("div", { class: "chips" });
  /** @type {(monster: Monster, place: number) => HTMLElement} */
  const remover = ({ name }, place) => {
    const onclick = () => {
      chosen.splice(place, 1);
      fill(list, chosen.map(remover));
      adder.focus();
    };
    return el("button", { type: "button", class: "small", "aria-label": `Remove ${name}`, onclick }, `${name} ✕`);
  };
  const onclick = () => {
    chosen.push(monsters[kinds.selectedIndex]);
    fill(list, chosen.map(remover));
  };
  const names = monsters.map(({ name }) => el("option", {}, name));
  const kinds = el("select", { class: "grow", "aria-label": "Monster" }, names);
  const adder = el("button", { type: "button", "aria-label": "Add the monster", onclick }, "+");
  const legend = el("legend", { class: "team-sign", style: teamStyle(team) }, teamName(team));
  const adding = el(
    "div",
    { class: "field" },
    el("span", {}, "Add monsters"),
    el("div", { class: "row" }, kinds, adder),
  );
  const parts = [legend, field("Players", seats), monsters.length > 0 && adding, list];
  return { chosen, element: el("fieldset", { class: "stack" }, parts) };
}

function mapEditor() {
  const rows = el("textarea", { name: "map", rows: 4, spellcheck: "false", placeholder: "The usual map" });
  const onchange = () => (rows.value = MAPS[choice.value]?.join("\n") ?? "");
  const names = ["The usual map (2 teams of 4)", ...Object.keys(MAPS)].map((name) => el("option", {}, name));
  const choice = el("select", { onchange }, names);
  const legend = "In its rows, . is floor, # a wall, ~ a pit, and 0 to 3 are where Blue, Red, Gold and Violet start.";
  return el("div", { class: "pairs" }, field("Map", choice, legend), field("Rows, to change as you like", rows));
}
