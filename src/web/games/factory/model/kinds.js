// The kinds of machine: what they are called, the tiles they cover and where their ports are.

import { CLOCKWISE, offsetFrom, quartersOf, turned } from "./geometry.js";

/** @import {Direction, Point} from "./geometry.js" */

/**
 * @typedef {"miner" | "belt" | "tunnel_in" | "tunnel_out" | "splitter" | "trash" | "cutter" | "stacker"
 *   | "rotator" | "painter" | "storage" | "mixer" | "blueprint_cutter"} Kind
 * @typedef {Point & {kind: Kind, facing: Direction, setting?: string, from?: Direction}} Placement
 * @typedef {"dye" | "coal" | "top" | "west" | "east" | "overflow"} Role What sets a port apart.
 * @typedef {Point & {side: Direction, role?: Role}} Port
 * @typedef {object} Spec A machine facing north.
 * @property {string} name
 * @property {string} does
 * @property {number} width
 * @property {number} height
 * @property {Port[]} inputs
 * @property {Port[]} outputs
 * @property {string[]} [settings] the default comes first
 * @property {number} [chapter] the chapter that unlocks it
 */

/** @param {number} x @param {Role} [role] @returns {Port} */
const back = (x, role) => ({ x, y: 0, side: "south", role });
/** @param {number} x @param {Role} [role] @returns {Port} */
const front = (x, role) => ({ x, y: 0, side: "north", role });

const SMALL = { width: 1, height: 1, inputs: [back(0)], outputs: [front(0)] };
const WIDE = { ...SMALL, width: 2 };
const MASKS = "1010 0101 1000 0100 0010 0001 1100 0110 0011 1001 1110 0111 1011 1101".split(" ");

/** @type {Record<Kind, Spec>} */
export const KINDS = {
  belt: { ...SMALL, name: "Belt", does: "Drag to lay it. It bends by itself, but only a splitter joins two." },
  splitter: {
    ...WIDE,
    name: "Splitter",
    does: "Joins two belts, or shares one evenly between two.",
    inputs: [back(0), back(1)],
    outputs: [front(0), front(1)],
  },
  tunnel_in: { ...SMALL, name: "Tunnel", does: "Carries items under up to five tiles. Drag to build both ends.", outputs: [] },
  tunnel_out: { ...SMALL, name: "Tunnel exit", does: "Ends a tunnel that faces the same way.", inputs: [] },
  miner: { ...SMALL, name: "Miner", does: "Digs up the deposit under it.", inputs: [] },
  cutter: {
    ...WIDE,
    name: "Cutter",
    does: "Cuts a shape into its west and east halves. Both must go somewhere.",
    outputs: [front(0, "west"), front(1, "east")],
    chapter: 1,
  },
  rotator: {
    ...SMALL,
    name: "Rotator",
    does: "Turns a shape.",
    settings: ["cw", "ccw", "half"],
    chapter: 3,
  },
  stacker: {
    ...WIDE,
    name: "Stacker",
    does: "Drops the right-hand shape on the left-hand one. Parts that fit side by side merge.",
    inputs: [back(0), back(1, "top")],
    chapter: 2,
  },
  mixer: {
    ...WIDE,
    name: "Mixer",
    does: "Mixes two dyes. Burns one coal for every ten jobs.",
    inputs: [back(0, "dye"), back(1, "dye"), { x: 1, y: 0, side: "east", role: "coal" }],
    chapter: 6,
  },
  painter: {
    ...WIDE,
    name: "Painter",
    does: "Paints a shape with a dye.",
    inputs: [back(0), back(1, "dye")],
    chapter: 4,
  },
  trash: {
    ...SMALL,
    name: "Trash",
    does: "Destroys whatever enters, from any side.",
    inputs: CLOCKWISE.map((side) => ({ x: 0, y: 0, side })),
    outputs: [],
  },
  storage: {
    name: "Storage",
    does: "Queues 500 items. The second output takes the overflow.",
    width: 2,
    height: 2,
    inputs: [{ x: 0, y: 1, side: "south" }],
    outputs: [front(0), front(1, "overflow")],
    chapter: 5,
  },
  blueprint_cutter: {
    ...WIDE,
    name: "Blueprint cutter",
    does: "Cuts out the quadrants of your template. Burns one coal for every ten jobs.",
    inputs: [back(0), back(1, "coal")],
    outputs: [front(0), front(1)],
    settings: MASKS,
    chapter: 7,
  },
};

export const NO_MERGING = "Belts do not merge: join them with a splitter";

/** Whether items ride in two slots rather than wait in buffers. @param {Kind} kind */
export const carries = (kind) => kind === "belt" || kind === "tunnel_in" || kind === "tunnel_out";

/** @param {Placement} machine @returns {Point[]} */
export function tilesOf(machine) {
  const { width, height } = KINDS[machine.kind];
  return Array.from({ length: width * height }, (_, index) =>
    offsetFrom(machine, machine.facing, { x: index % width, y: Math.floor(index / width) }),
  );
}

/** @param {Placement} machine @param {"inputs" | "outputs"} which @returns {Port[]} */
export function portsOf(machine, which) {
  if (machine.from && which === "inputs") return [{ x: machine.x, y: machine.y, side: machine.from }];
  return KINDS[machine.kind][which].map((port) => ({
    ...offsetFrom(machine, machine.facing, port),
    side: turned(port.side, quartersOf(machine.facing)),
    role: port.role,
  }));
}

/** @param {Kind} kind @param {string | undefined} setting */
export function nextSetting(kind, setting) {
  const { settings } = KINDS[kind];
  return settings?.[(settings.indexOf(setting ?? settings[0]) + 1) % settings.length];
}

export const LAST_CHAPTER = 10;

/** @param {number} chapter */
export const kindUnlockedBy = (chapter) =>
  /** @type {Kind[]} */ (Object.keys(KINDS)).find((kind) => KINDS[kind].chapter === chapter);

/** What finishing a chapter gives. Chapters 8 and 9 open tiers 4 and 5. @param {number} chapter */
export function rewardOf(chapter) {
  const kind = kindUnlockedBy(chapter);
  if (kind) return KINDS[kind].name;
  return chapter < LAST_CHAPTER ? `Tier ${chapter - 4} upgrades` : "The end";
}

/** @type {Record<string, {name: string, speeds: string, kind: Kind}>} */
export const TRACKS = {
  belts: { name: "Belts", speeds: "Belts, tunnels, splitters and storage", kind: "belt" },
  mining: { name: "Mining", speeds: "Miners", kind: "miner" },
  shaping: { name: "Shaping", speeds: "Cutters, rotators and stackers", kind: "cutter" },
  colouring: { name: "Colouring", speeds: "Painters and mixers", kind: "painter" },
};
