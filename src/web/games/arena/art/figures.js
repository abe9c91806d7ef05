// The fighters, as SVG paths in a box of 100 by 100. They face right and stand on (50, 95).
// The board paints them on its canvas, and the panels show the same paths as elements.

import { svg } from "../../../lib/dom.js";
import { TEAMS } from "../words.js";

/** @typedef {[fill: string, path: string, isDetail?: boolean]} Part A detail has no outline. */
/** @typedef {{name: string, class?: string | null, team?: number}} Model A player has a class, and a monster only a name. */

export const OUTLINE = { colour: "#1a1210", width: 2.6 };

const [SKIN, STEEL, IRON, WOOD, GOLD, BONE, DARK] = ["#f5cba0", "#dbe2ea", "#8d99aa", "#8a5a32", "#f2c14e", "#f4ead2", "#231a1c"];

/** @type {(x: number, y: number, radius: number, height?: number) => string} */
const oval = (x, y, radius, height = radius) =>
  `M${x - radius} ${y}a${radius} ${height} 0 1 0 ${2 * radius} 0a${radius} ${height} 0 1 0 ${-2 * radius} 0z`;
/** @type {(x: number, y: number, fill?: string) => Part} */
const eyes = (x, y, fill = DARK) => [fill, oval(x, y, 1.9, 2.8) + oval(x + 10, y, 1.9, 2.8), true];
/** @type {(fill: string) => Part} */
const boots = (fill) => [fill, "M38 78h10v17H36q-1-4 2-6zM52 78h10v11q5 2 5 6H52z"];

/** @typedef {(team: string, own: string) => Part[]} Drawing Takes the team's colour, and one that follows from the name. */

/** @type {Record<string, Drawing>} */
const HEROES = {
  knight: (team) => [
    [team, "M50 17Q46 1 31 4Q21 7 20 24Q29 14 42 22z"],
    boots(IRON),
    [STEEL, "M34 50h32l2 31H32z"],
    [team, "M42 52h17l2 32-10 4-11-4z"],
    [WOOD, "M33 70h34v5H33z"],
    [STEEL, "M32 34q0-19 19-19t19 19v14q-19 9-38 0z"],
    ["#ffffff90", "M37 29q2-9 11-10q-6 4-7 10z", true],
    [DARK, "M43 32h27v7H60v11h-6V39H43z", true],
    ["#f6fbff", "M77 62l1-40 5-9 4 9-2 40z"],
    [GOLD, "M72 60h18v5h-7v12h-5V65h-6z"],
    [IRON, oval(78, 70, 5.5)],
    [team, "M15 54l14-4 14 4q1 23-14 31Q14 77 15 54z"],
    [BONE, "M27 56h4v7h7v4h-7v11h-4V67h-7v-4h7z", true],
  ],
  mage: (team) => [
    [WOOD, "M78 28h5l-1 67h-4z"],
    ["#ffb14d55", oval(81, 20, 14), true],
    ["#ff9d3c", oval(81, 20, 8)],
    ["#fff3c4", oval(79, 18, 3.4), true],
    ["#5646a8", "M38 52h25l9 41q-23 5-45 0z"],
    [team, "M28 85q22 5 42 0l2 8q-23 5-45 0z"],
    ["#6a59c4", "M58 55l20 5-1 13-17-3zM40 54L26 70l9 7 9-11z"],
    [SKIN, oval(80, 65, 4.5) + oval(51, 42, 15, 14)],
    [BONE, "M37 45q8 6 17 3q6 2 12-2q0 18-13 28q-15-10-16-29z"],
    eyes(49, 42),
    ["#6a59c4", "M23 36q6-5 13-6l6-19-13 1Q42-3 53 4l13 26q6 1 10 6q-26 3-53 0z"],
    [team, "M38 24q13 3 25-1l3 7q-15 4-30 0z"],
  ],
  druid: (team) => [
    [WOOD, "M77 95l1-60q-7-6-3-14l4 1q-1 7 4 8q5-3 4-10l4-1q3 11-7 17l-2 59z"],
    ["#9be05e", "M83 25q-8-9 1-19q7 10-1 19z"],
    [BONE, "M41 24L28 19l-8-11 4-2 7 8 1-11h4v13l9 4zM57 20l6-5-1-12h4l2 9 5-6 3 3-7 10-8 6z"],
    ["#3f8a4a", "M36 50h28l9 39-9 6-7-5-7 6-7-6-8 5-9-6z"],
    ["#c9b27c", "M45 55h12l2 34-9 5-7-5z"],
    ["#4fa358", "M31 42q0-24 20-25q20 2 19 25q0 13-19 14q-20-1-20-14z"],
    [SKIN, "M40 41q3-12 13-13q11 2 13 13q-2 11-13 11t-13-11z"],
    eyes(49, 41),
    [team, "M33 52q18 9 35 0l2 8-19 9-20-9z"],
    [GOLD, oval(51, 63, 3.5)],
    [SKIN, oval(79, 66, 4.5)],
  ],
  free: (team, own) => [
    [team, "M40 52Q24 44 11 52l8 5-6 8q14-5 27-5z"],
    boots(WOOD),
    [own, "M36 52h29l4 31H32z"],
    [WOOD, "M34 70h33v5H34z"],
    [SKIN, oval(51, 37, 17, 16)],
    ["#7a4326", "M33 42q-7-21 10-25l-1-6 9 4 7-5 1 7q13 4 11 16q-9 0-15-6q-5 7-14 7l-2 10z"],
    eyes(50, 40),
    [team, "M35 49q16 8 32 0l1 8q-17 8-34 0z"],
    ["#a33f3a", "M66 56l12 4 14-7 1 19-14 7-12-4z"],
    [BONE, "M69 54q6 0 9 5q4-7 11-8l1 17q-7 1-11 7q-4-4-9-4z"],
    ["#ffe9a3", "M80 31l2 6 6 2-6 2-2 6-2-6-6-2 6-2z", true],
    [SKIN, oval(31, 70, 4.5)],
  ],
};

/** @type {Record<string, Drawing>} */
const BEASTS = {
  wolf: (team) => [
    ["#7d8798", "M24 66Q4 64 5 40q8 12 23 15z"],
    ["#646d7e", "M33 76h9l-1 13 3 6H33zM62 76h9v13l4 6H63z"],
    ["#98a2b3", "M19 66q2-14 20-13l24-4 10 20-10 11-1 9 4 6H53l-1-14-17-1-7 9 3 6H19l1-16z"],
    [team, "M56 52l20 14-5 7-19-14z"],
    ["#a9b3c2", "M54 50l3-12-1-16 12 10 9-10 3 17 5 6 12 4q0 9-9 11l-15 5-7-4-8 1 1-6z"],
    ["#eef1f5", "M70 56l26-3q-2 6-8 6l-15 5z", true],
    [DARK, oval(95, 50, 3) + "M59 28l6 6-5 3z", true],
    ["#ffd84d", "M70 42l9 3-6 4z"],
  ],
  imp: (team) => [
    ["#7c2a3f", "M40 58Q30 32 8 32q5 9 1 20q8-1 10 8q7-3 11 7zM62 58q10-26 31-26q-5 9-1 20q-8-1-10 8q-7-3-11 7z"],
    ["#d9483b", "M41 78q-13 8-19 0l-6 2 2-13 11 6-4 3q6 4 15-4z"],
    ["#d9483b", "M40 60h22l3 20-3 9 5 6H54l-3-11-3 11H36l4-6-3-9z"],
    [team, "M37 74h28l-1 6-13 7-13-7z"],
    [BONE, "M37 36q-7-9-2-20q3 9 11 13zM58 29q8-4 10-13q5 11-2 20z"],
    ["#ef5f48", "M34 42q3-14 18-14t17 14l8-2-8 11q-4 12-17 12T34 51l-8-11z"],
    ["#ffe45c", "M41 41l10 4q-7 6-10-4zM66 41l-10 4q8 6 10-4z"],
    [BONE, "M44 53q10 3 19-1q-8 12-19 1z"],
  ],
  golem: (team) => [
    ["#77736c", "M30 72h17l1 23H26zM54 72h17l5 23H54z"],
    ["#9b968b", "M22 32l14-10h31l13 10-8 44H30z"],
    ["#86817a", "M8 38l15-9 7 12-6 20 3 18-14 5-10-10 5-16zM93 38l-14-9-7 12 6 20-3 18 14 5 9-10-5-16z"],
    ["#b0ab9f", "M38 15l9-7 16 2 6 9-2 18-15 4-13-5z"],
    ["#6da34d", "M9 38l14-9 6 9-7-1-4 6-4-4zM39 15l8-6 11 1-5 6-6-2-4 5z", true],
    ["#ffd45e", "M46 22h7v5h-7zM58 22h7v5h-7z"],
    [team, "M51 46l9 10-9 11-9-11z"],
    ["#5d5953", "M31 48l7 6-3 9 5 8-8-7 3-9zM68 44l-4 9 4 7-2-7z", true],
  ],
  shaman: (team) => [
    [WOOD, "M79 30h5l-1 65h-4z"],
    [BONE, "M73 22q0-10 9-10t9 10l-4 5v6H77v-6z"],
    [DARK, oval(79, 22, 2) + oval(86, 22, 2), true],
    boots("#6f9a7a"),
    ["#c79a4e", "M35 54h31l6 31-8-3-5 6-8-5-7 5-6-6-9 3z"],
    [team, "M42 26Q24 24 20 9q17 1 26 13zM57 22Q61 8 72 4q2 15-10 22z"],
    [BONE, "M47 23Q40 10 49 1q11 9 6 22z"],
    ["#2fa39a", "M33 26q18-10 37 0q3 27-18 41q-22-14-19-41z"],
    [BONE, "M38 33l11 4-2 7-8-2zM66 33l-11 4 2 7 8-2zM45 51h14l-3 7h-8z"],
    [DARK, oval(44, 39, 2) + oval(61, 39, 2), true],
    ["#6f9a7a", oval(80, 64, 4.5)],
  ],
};

/**
 * For the monsters of an uploaded book.
 * @type {Drawing[]}
 */
const STRANGERS = [
  (team, own) => [
    [own, "M14 88q2-20 12-33t22-23q8 9 20 17q16 14 19 39q-4 8-37 7t-36-7z"],
    ["#ffffff70", "M27 68q3-14 15-22q-7 11-9 23z", true],
    [BONE, oval(50, 64, 7, 8) + oval(68, 64, 6, 7)],
    [DARK, oval(52, 65, 3) + oval(70, 65, 3) + "M48 79q11 4 22-1q-9 13-22 1z", true],
    [team, "M47 33l-8-12 11 3 8-8 1 13-7 7z"],
  ],
  (team, own) => [
    [team, "M32 46Q22 24 3 26q6 10 3 22q10-2 13 9l13 2zM68 46q10-22 29-20q-6 10-3 22q-10-2-13 9l-13 2z"],
    [own, "M34 66q-5 12 1 22q2-10 8-16q1 14 8 20q0-12 5-20q5 6 10 14q4-11-1-21z"],
    [own, oval(50, 50, 24)],
    [BONE, oval(54, 48, 14, 12)],
    [DARK, oval(57, 48, 4, 8), true],
  ],
  (team, own) => [
    [IRON, "M30 70L12 66 4 94l11-19 14 3-9 17 18-15h24l18 15-9-17 14-3 11 19-8-28-18 4z"],
    [own, oval(42, 60, 26, 22)],
    [team, "M40 44l9 12-9 13-10-13z"],
    [own, oval(68, 70, 15, 13)],
    [BONE, "M63 80l3 11 4-10zM73 80l4 10 2-12z"],
    eyes(65, 68, "#fff2a8"),
  ],
];

/** @param {Model} model */
export function partsOf({ name, class: className, team = 0 }) {
  const kind = (className ?? name).toLowerCase();
  const seed = [...kind].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 9973, 7);
  const [known, fallback] = className ? [HEROES, HEROES.free] : [BEASTS, STRANGERS[seed % STRANGERS.length]];
  const drawing = Object.hasOwn(known, kind) ? known[kind] : fallback;
  return drawing(TEAMS[team].colour, `hsl(${(seed * 47) % 360} 42% 55%)`);
}

/**
 * A figure for a panel. The words beside it say who it is.
 * @param {Model} model
 */
export function portrait(model) {
  const paths = partsOf(model).map(([fill, d, isDetail]) => svg("path", { fill, d, stroke: isDetail && "none" }));
  const outline = { stroke: OUTLINE.colour, "stroke-width": OUTLINE.width, "stroke-linejoin": "round" };
  return svg("svg", { class: "portrait", viewBox: "0 -1 100 100", "aria-hidden": "true", ...outline }, paths);
}
