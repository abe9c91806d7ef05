// Belts and tunnels, and the line that items follow along them.

import { STEP, opposite } from "../model/geometry.js";
import { QUARTER, arrowhead, outline, posed, slab } from "../../../lib/pen.js";
import { INK } from "./ink.js";

/** @import {Direction, Point} from "../model/geometry.js" */
/** @import {Pen} from "../../../lib/pen.js" */
/** @typedef {{kind?: string, facing: Direction, from?: Direction}} Course */

export const BELT = { rail: "#7385a6", bed: "#39465e", tread: "#5a6b8b" };
const CHEVRON = new Path2D("M-.06 -.15L.06 0L-.06 .15");

/**
 * The point on a belt's middle line, from its tile's centre. Beyond 0 and 1 the line runs straight on.
 * @param {Course} belt @param {number} along 0 at the input edge and 1 at the output edge @returns {Point}
 */
export function pointAlong({ facing, from = opposite(facing) }, along) {
  const [entry, exit] = [STEP[from], STEP[facing]];
  if (along <= 0) return { x: entry.x * (0.5 - along), y: entry.y * (0.5 - along) };
  if (along >= 1 || entry.x + exit.x === 0) return { x: exit.x * (along - 0.5), y: exit.y * (along - 0.5) };
  const [back, ahead] = [(1 - Math.sin(along * QUARTER)) / 2, (1 - Math.cos(along * QUARTER)) / 2];
  return { x: entry.x * back + exit.x * ahead, y: entry.y * back + exit.y * ahead };
}

/** @param {Pen} pen @param {Course} belt @param {number} phase of the beat, which moves the treads */
export function drawBelt(pen, belt, phase) {
  pen.save();
  pen.beginPath();
  pen.rect(-0.5, -0.5, 1, 1);
  pen.clip();
  pen.beginPath();
  // A tunnel's belt ends under its hood.
  const [first, last] = [belt.kind === "tunnel_out" ? 6 : -1, belt.kind === "tunnel_in" ? 6 : 13];
  for (let step = first; step <= last; step++) {
    const { x, y } = pointAlong(belt, step / 12);
    pen.lineTo(x, y);
  }
  outline(pen, INK.dark, 0.78);
  outline(pen, BELT.rail, 0.72);
  outline(pen, BELT.bed, 0.62);
  pen.lineCap = "round";
  for (let tread = -1; tread <= 2; tread++) {
    const along = (tread + phase) / 2;
    if (along * 12 < first || along * 12 > last) continue;
    const [here, next] = [pointAlong(belt, along), pointAlong(belt, along + 0.01)];
    const angle = Math.atan2(next.y - here.y, next.x - here.x);
    posed(pen, { ...here, angle }, () => outline(pen, BELT.tread, 0.06, CHEVRON));
  }
  pen.restore();
}

/** A belt as a plain line on the map, for the overview. @param {Pen} pen @param {Course & Point} belt */
export function traceBelt(pen, { x, y, facing, from = opposite(facing) }) {
  for (const side of [STEP[from], STEP[facing]]) pen.fillRect(x + side.x / 4 - 0.25, y + side.y / 4 - 0.25, 0.5, 0.5);
  pen.fillRect(x - 0.25, y - 0.25, 0.5, 0.5);
}

/** The hood of a tunnel piece that faces north. @param {Pen} pen @param {boolean} isEntrance @param {string} colour */
export function drawHood(pen, isEntrance, colour) {
  posed(pen, { angle: isEntrance ? 0 : 2 * QUARTER }, () => {
    slab(pen, "#0008", [-0.34, 0.1, 0.68, 0.16], 0);
    slab(pen, INK.dark, [-0.47, -0.5, 0.94, 0.68], [0.36, 0.36, 0.06, 0.06]);
    slab(pen, colour, [-0.44, -0.47, 0.88, 0.62], [0.33, 0.33, 0.04, 0.04]);
    slab(pen, "#fff5", [-0.44, 0.05, 0.88, 0.1], 0.04);
  });
  posed(pen, { y: isEntrance ? -0.2 : 0.18 }, () => arrowhead(pen, INK.light, 0.16));
}
