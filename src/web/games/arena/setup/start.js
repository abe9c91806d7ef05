// Opening a fight: the usual kinds, and a form for any other.

import { openForm } from "../../../lib/dialog.js";
import { el, field, fill } from "../../../lib/dom.js";
import { toast } from "../../../lib/toast.js";
import { TEAMS, teamName } from "../words.js";

/** @import {Arena} from "../screen.js" */
/** @import {Class, Fight, FightOptions, Monster} from "../wire.js" */
/** @typedef {Partial<FightOptions> & {seats: number[], map?: string[]}} Plan The fields of `start_fight`. */

/** @type {Record<string, string[]>} */
const MAPS = {
  "Bridges (2 teams of 8)": ["00..~~~..11", "0.#.....#.1", "0...~~~...1", "....~#~....", "0...~~~...1", "0.#.....#.1", "00..~~~..11"],
  "The ring (2 teams of 2)": ["~~.....~~", "~...#...~", "0.......1", "..#.~.#..", "0.......1", "~...#...~", "~~.....~~"],
  "Crossroads (4 teams of 4)": [
    ...["~~..22.22..~~", "~...........~", "...#.....#...", ".............", "0....#.#....1", "0...........1", "......~......"],
    ...["0...........1", "0....#.#....1", ".............", "...#.....#...", "~...........~", "~~..33.33..~~"],
  ],
};

/**
 * Opens the lobby. A fight with one seat is for the host alone, who takes it at once.
 * @param {Arena} arena @param {Plan} plan @param {{quiet?: boolean}} [manner]
 */
export async function startFight(arena, plan, manner) {
  const open = () => arena.feed.send({ type: "start_fight", ...plan }, manner);
  const isAlone = plan.seats.reduce((sum, seats) => sum + seats) === 1 && !plan.points;
  if (!isAlone) return open();
  return arena.passLobby(async () => arena.feed.send(arena.build.command((await open()).event.command.options)));
}

/** The same fight, as nearly as the present book allows. @param {Arena} arena @param {Fight} fight */
export async function fightAgain(arena, { options, map }) {
  const { classes = [], monsters = [] } = arena.spellbook ?? {};
  if (options.monsters.length > 0 && monsters.length === 0) {
    toast("The spellbook has no monsters now. Choose another fight.");
    return arena.showMenu();
  }
  const foes = options.monsters.map((seat, place) =>
    monsters.some(({ id }) => id === seat.monster) ? seat : { ...seat, monster: monsters[place % monsters.length].id },
  );
  const allowed = options.classes.filter((name) => classes.some((kind) => kind.name === name));
  return startFight(arena, { ...options, map, monsters: foes, classes: allowed.length === options.classes.length ? allowed : undefined });
}

/** @param {Monster[]} monsters The book's. @returns {{title: string, words: string, foes: Monster[], plan: Plan}[]} */
export function usualFights(monsters) {
  /** @type {(title: string, words: string, foes: Monster[], plan: Plan) => ReturnType<typeof usualFights>} */
  const against = (title, words, foes, plan) =>
    foes.length > 0 ? [{ title, words, foes, plan: { ...plan, monsters: foes.map(({ id }) => ({ monster: id, team: 1 })) } }] : [];
  return [
    ...against("Fight monsters", "Alone, right now, with no clock.", monsters.slice(0, 2), { seats: [1, 0], turn_seconds: 0 }),
    ...against("Hunt together", "Up to three players against a pack.", monsters.slice(0, 4), { seats: [3, 0] }),
    { title: "Duel", words: "One player against another.", foes: [], plan: { seats: [1, 1] } },
    { title: "Teams", words: "Two players against two.", foes: [], plan: { seats: [2, 2] } },
  ];
}

/** @param {Arena} arena @param {Class[]} classes @param {Monster[]} monsters */
export function openCustomFight(arena, classes, monsters) {
  /** @type {(name: string, value: number, min: number, max: number) => HTMLInputElement} */
  const number = (name, value, min, max) => el("input", { type: "number", name, value, min, max, required: true });
  const teams = TEAMS.map((_, team) => teamEditor(team, number(`seats${team}`, team < 2 ? 1 : 0, 0, 8), monsters));
  const boxes = classes.map(({ name }) => el("input", { type: "checkbox", value: name, checked: true }));
  const fields = [
    el("div", { class: "team-editors" }, teams.map(({ element }) => element)),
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
    while (seats.length > 2 && seats.at(-1) === 0 && !placed.some(({ team }) => team === seats.length - 1)) seats.pop();
    const numbers = Object.fromEntries(["level", "points", "turn_seconds", "max_rounds"].map((name) => [name, Number(values[name])]));
    const map = values.map.trim() ? values.map.trim().split(/\s+/) : undefined;
    const allowed = boxes.filter((box) => box.checked).map((box) => box.value);
    return startFight(arena, { seats, monsters: placed, map, classes: allowed, ...numbers }, { quiet: true });
  });
  dialog.classList.add("wide", "arena-dialog");
}

/** @param {number} team @param {HTMLInputElement} seats @param {Monster[]} monsters */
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
  const kinds = el("select", { class: "grow", "aria-label": "Monster" }, monsters.map(({ name }) => el("option", {}, name)));
  const adder = el("button", { type: "button", "aria-label": "Add the monster", onclick }, "+");
  const legend = el("legend", { class: "team-sign", style: { "--team": TEAMS[team].colour } }, teamName(team));
  const adding = el("div", { class: "field" }, el("span", {}, "Add monsters"), el("div", { class: "row" }, kinds, adder));
  return { chosen, element: el("fieldset", { class: "stack" }, legend, field("Players", seats), monsters.length > 0 && adding, list) };
}

function mapEditor() {
  const rows = el("textarea", { name: "map", rows: 4, spellcheck: "false", placeholder: "The usual map" });
  const onchange = () => (rows.value = MAPS[choice.value]?.join("\n") ?? "");
  const choice = el("select", { onchange }, ["The usual map (2 teams of 4)", ...Object.keys(MAPS)].map((name) => el("option", {}, name)));
  const legend = "In its rows, . is floor, # a wall, ~ a pit, and 0 to 3 are where Blue, Red, Gold and Violet start.";
  return el("div", { class: "pairs" }, field("Map", choice, legend), field("Rows, to change as you like", rows));
}
