// Machines: a coloured body that turns with the machine, and an upright emblem that moves while it works.

import { STEP, boundsOf, quartersOf } from "../model/geometry.js";
import { COAL } from "../model/items.js";
import { KINDS, NO_MERGING, carries, portsOf, tilesOf } from "../model/kinds.js";
import { BELT, drawBelt, drawHood } from "./belt-art.js";
import { INK } from "./ink.js";
import { drawItem } from "./item-art.js";
import { QUARTER, TURN, arrowhead, disc, outline, posed, slab, write } from "../../../lib/pen.js";

/** @import {Kind, Placement, Port, Role} from "../model/kinds.js" */
/** @import {Pen} from "../../../lib/pen.js" */

/** @type {Record<Kind, string>} */
export const BODY_COLOURS = {
  belt: BELT.rail,
  tunnel_in: "#6f84ad",
  tunnel_out: "#6f84ad",
  splitter: "#6f84ad",
  miner: "#e39a35",
  cutter: "#e2604f",
  rotator: "#2fb3a6",
  stacker: "#63ad4b",
  painter: "#d765ae",
  mixer: "#8f6ee6",
  trash: "#7b6f72",
  storage: "#b08654",
  blueprint_cutter: "#3f88e8",
};

/** Line art on a grid from −10 to 10. */
const LINES = {
  blade: new Path2D("M0 -8L0 3M0 3a2.6 2.6 0 1 0 .01 0"),
  pick: new Path2D("M-6 6L3.5 -3.5M-3.5 -7Q6 -6 7 3.5"),
  turn: new Path2D("M6.5 2.5A7 7 0 1 1 5.5 -4.4M6.5 -8.5V-3.6H1.6"),
  base: new Path2D("M-7.5 2.5L0 6.5L7.5 2.5"),
  lid: new Path2D("M0 -6L7.5 -2L0 2L-7.5 -2Z"),
  roller: new Path2D("M-6 -7H4V-2.5H-6ZM4 -4.8H7V.5H-1V3M-2 3H0V8H-2Z"),
  flask: new Path2D("M-3.5 -7.5H3.5M-2 -7.5V-2.5L-6.5 6.5H6.5L2 -2.5V-7.5M-4 2H4"),
  bin: new Path2D("M-7 -4.5H7M-2.5 -4.5V-7H2.5V-4.5M-5 -4.5L-4 7H4L5 -4.5M-1.5 -1V4M1.5 -1V4"),
  crate: new Path2D("M0 -7.5L7 -4V4L0 7.5L-7 4V-4ZM-7 -4L0 -.5L7 -4M0 -.5V7.5"),
  lanes: new Path2D("M-12.5 5C-12.5 -1 12.5 1 12.5 -5M12.5 5C12.5 -1 -12.5 1 -12.5 -5M-12.5 5V-5M12.5 5V-5"),
};

/** @param {Pen} pen @param {keyof LINES} name @param {Parameters<typeof posed>[1]} pose */
function line(pen, name, pose = {}) {
  pen.lineCap = "round";
  posed(pen, pose, () => outline(pen, INK.light, 1.7, LINES[name]));
}

/** `cycle` runs from 0 to 1. @type {Partial<Record<Kind, (pen: Pen, cycle: number, setting?: string) => void>>} */
const EMBLEMS = {
  miner(pen, cycle) {
    for (let tooth = 0; tooth < 8; tooth++) {
      const angle = ((tooth + cycle) / 8) * TURN;
      posed(pen, { angle }, () => slab(pen, INK.dark, [-2, -12.4, 4, 4], 0.8));
    }
  },
  cutter(pen, cycle) {
    const opening = 0.42 + 0.18 * Math.cos(cycle * TURN);
    for (const angle of [opening, -opening]) line(pen, "blade", { angle });
  },
  rotator(pen, cycle, setting) {
    posed(pen, {}, () => {
      if (setting === "ccw") pen.scale(-1, 1);
      line(pen, "turn", { angle: cycle * TURN });
    });
    if (setting === "half") write(pen, "2", { size: 8.5 });
  },
  stacker(pen, cycle) {
    line(pen, "base");
    line(pen, "lid", { y: -1.2 * Math.cos(cycle * TURN) });
  },
  painter: (pen, cycle) => line(pen, "roller", { y: Math.sin(cycle * TURN), scale: 0.9 }),
  mixer: (pen, cycle) => line(pen, "flask", { y: -0.6, angle: 0.25 * Math.sin(cycle * TURN), scale: 0.9 }),
  trash: (pen) => line(pen, "bin", { scale: 0.9 }),
  storage: (pen) => line(pen, "crate"),
  blueprint_cutter(pen, cycle, setting = "1010") {
    const gap = 1 + 0.7 * Math.sin(cycle * Math.PI);
    [...setting].forEach((bit, place) =>
      posed(pen, { angle: place * QUARTER }, () => {
        slab(pen, bit === "1" ? INK.light : INK.dark, [gap, -gap - 5, 5, 5], 0.6);
        outline(pen, INK.light, 0.8);
      }),
    );
  },
};

/** The item that marks a port. @type {Partial<Record<Role, string>>} */
const ROLE_ITEMS = { dye: "white", coal: COAL, west: "----CwCw", east: "CwCw----", top: "RuRuRuRu:CwCwCwCw" };

/** @param {Pen} pen @param {Pick<Placement, "kind" | "setting">} machine @param {number} cycle */
export function drawEmblem(pen, { kind, setting }, cycle) {
  const emblem = EMBLEMS[kind];
  if (!emblem) return;
  const radius = KINDS[kind].width > 1 || kind === "miner" ? 0.31 : 0.27;
  disc(pen, INK.dark, 0, 0, radius);
  posed(pen, { scale: radius / 10.5 }, () => emblem(pen, cycle, setting));
}

/** Draws around the middle of the footprint. @param {Pen} pen @param {Placement} placement */
export function drawBody(pen, placement) {
  const { kind, facing } = placement;
  const angle = quartersOf(facing) * QUARTER;
  if (carries(kind)) return posed(pen, { angle }, () => drawHood(pen, kind === "tunnel_in", BODY_COLOURS[kind]));
  const { x1, y1, x2, y2 } = boundsOf(tilesOf(placement));
  const [width, height] = [x2 - x1 + 0.9, y2 - y1 + 0.9];
  const eachPort = (/** @type {(port: Port, isInput: boolean) => void} */ draw) => {
    for (const which of /** @type {const} */ (["inputs", "outputs"])) {
      for (const port of portsOf(placement, which)) {
        const centre = { x: port.x - (x1 + x2) / 2, y: port.y - (y1 + y2) / 2 };
        posed(pen, centre, () => draw(port, which === "inputs"));
      }
    }
  };
  eachPort(({ side }) =>
    posed(pen, { angle: quartersOf(side) * QUARTER }, () => slab(pen, INK.dark, [-0.39, -0.5, 0.78, 0.2], 0)),
  );
  const shine = pen.createLinearGradient(0, -height / 2, 0, height / 2);
  shine.addColorStop(0, "#ffffff38");
  shine.addColorStop(1, "#00000030");
  for (const paint of [BODY_COLOURS[kind], shine]) slab(pen, paint, [-width / 2, -height / 2, width, height], 0.16);
  outline(pen, INK.dark, 0.045);
  if (kind === "splitter") line(pen, "lanes", { angle, scale: 0.04 });
  eachPort((port, isInput) => drawPort(pen, port, isInput));
}

/** @param {Pen} pen @param {Port} port @param {boolean} isInput */
function drawPort(pen, { side, role }, isInput) {
  const at = (/** @type {number} */ distance) => ({ x: STEP[side].x * distance, y: STEP[side].y * distance });
  const angle = (quartersOf(side) + (isInput ? 2 : 0)) * QUARTER;
  posed(pen, { ...at(0.37), angle }, () => arrowhead(pen, isInput ? INK.dark : INK.light, 0.11));
  const item = role && ROLE_ITEMS[role];
  if (item) posed(pen, { ...at(0.17), scale: 0.125 }, () => drawItem(pen, item, false));
  if (role === "overflow") write(pen, "+", { ...at(0.15), size: 0.3 });
}

/** A whole machine at rest, around the middle of its footprint. @param {Pen} pen @param {Placement} placement */
export function drawMachine(pen, placement) {
  if (carries(placement.kind)) drawBelt(pen, placement, 0.5);
  if (placement.kind !== "belt") drawBody(pen, placement);
  drawEmblem(pen, placement, 0);
  // A miner that is built shows what it digs here.
  if (placement.kind === "miner") line(pen, "pick", { scale: 0.026 });
}

/** By the letter of a machine's activity. @type {Record<string, {words: string, colour: string, mark: Path2D}>} */
export const PROBLEMS = {
  u: { words: "No other end within reach", colour: INK.gold, mark: new Path2D("M-3 -3A3 3 0 1 1 0 0V2M0 5.5V5.6") },
  i: { words: "An input refuses the waiting item", colour: INK.bad, mark: new Path2D("M-4 -4L4 4M4 -4L-4 4") },
  b: { words: "An output is blocked", colour: INK.gold, mark: new Path2D("M-2.6 -4V4M2.6 -4V4") },
  m: { words: NO_MERGING, colour: INK.bad, mark: new Path2D("M-4 -5L0 0L4 -5M0 0V5.5") },
  f: { words: "Out of coal", colour: "#ff9448", mark: new Path2D("M0 -6C6 0 4 5 0 5S-6 1 -3 -2L-1 0Z") },
};

/** @param {Pen} pen @param {string} letter */
export function drawProblem(pen, letter) {
  const { colour, mark } = PROBLEMS[letter];
  disc(pen, colour, 0, 0, 0.19);
  outline(pen, INK.dark, 0.04);
  pen.lineCap = "round";
  posed(pen, { scale: 0.02 }, () => outline(pen, INK.dark, 2.5, mark));
}
