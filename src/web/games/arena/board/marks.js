// What the board shows of a move or a cast before it is made. Each kind of cell has a pattern as well as a colour.

import { disc, outline, write } from "../../../lib/pen.js";
import { fighterOf, isSame } from "../wire.js";
import { spread } from "../words.js";
import { NIGHT } from "./pieces.js";
import { polygon } from "./projection.js";
import { paint } from "./terrain.js";

/** @import {Pen} from "../../../lib/pen.js" */
/** @import {Cell, Fight, Forecast} from "../wire.js" */
/** @import {Point, Projection} from "./projection.js" */

/**
 * @typedef {object} Marks
 * @property {Cell | null} [cursor]
 * @property {Cell[]} [reachable]
 * @property {Cell[]} [path] Without the cell that it starts from.
 * @property {Cell[]} [legal]
 * @property {Cell[]} [barred] Within the spell's range, but not legal.
 * @property {{from: Cell, isClear: boolean}} [sight] The line to the cursor.
 * @property {Forecast | null} [normal]
 * @property {Forecast | null} [critical]
 */

/** Under this many pixels a figure, a forecast is written as "−20…35". */
const LEAST_FOR_LONG_LABELS = 70;

/**
 * @param {Pen} pen
 * @param {Projection} view
 * @param {Marks} marks
 */
export function drawFloorMarks(pen, view, marks) {
  const { cursor, reachable = [], path = [], legal = [], barred = [], normal, critical } = marks;
  /** @type {(cell: Cell, size: number, colour: string) => Path2D} */
  const tint = (cell, size, colour) => paint(pen, colour, view.corners(cell, size));
  for (const cell of reachable) {
    outline(pen, "#c4ffc9a0", 1, tint(cell, 0.88, "#2fb85f80"));
    const { x, y } = view.at(cell);
    const isOnPath = path.some((step) => isSame(step, cell));
    if (isOnPath) tint(cell, 0.88, "#d6ffd080");
    disc(pen, isOnPath ? "#12401f" : "#e4ffe0b0", x, y, view.unit * (isOnPath ? 0.075 : 0.035));
  }
  for (const cell of legal) outline(pen, "#e2f1ffd0", 1, tint(cell, 0.88, "#3d97f5a0"));
  for (const cell of barred) {
    tint(cell, 0.88, "#14203848");
    const [a, b, c, d] = view.corners(cell, 0.3);
    outline(pen, "#cfe0f580", 1.5, polygon([a, c]));
    outline(pen, "#cfe0f580", 1.5, polygon([b, d]));
  }
  pen.setLineDash([5, 4]);
  for (const cell of critical?.zone ?? []) outline(pen, "#ffe08a", 2, tint(cell, 0.84, "#ffb43c58"));
  pen.setLineDash([]);
  for (const cell of normal?.zone ?? []) outline(pen, "#ffe9c9", 2.5, tint(cell, 0.86, "#f4622ad0"));
  if (cursor) outline(pen, "#ffffff", 2.5, polygon(view.corners(cursor)));
}

/**
 * The marks that stand over the figures.
 * @param {Pen} pen
 * @param {Projection} view
 * @param {Marks} marks
 * @param {Fight} fight
 */
export function drawAirMarks(pen, view, { cursor, path, sight, normal }, fight) {
  if (!cursor) return;
  const aim = view.at(cursor);
  const size = Math.min(13, Math.max(10, view.unit * 0.17));
  /** @type {(text: string, middle: Point, colour: string) => void} */
  const label = (text, { x, y }, colour) => write(pen, text, { x, y, size, colour, backing: NIGHT });
  if (path) label(`${path.length} MP`, { x: aim.x, y: aim.y - view.unit * 0.2 - size }, "#c4ffc9");
  if (sight) {
    const [from, chest] = [view.at(sight.from), view.unit * 0.3];
    pen.beginPath();
    pen.moveTo(from.x, from.y - chest);
    pen.lineTo(aim.x, aim.y - (sight.isClear ? chest : 0));
    pen.setLineDash(sight.isClear ? [10, 5] : [2, 6]);
    outline(pen, sight.isClear ? "#fff6d8d0" : "#ffb0a4", 2);
    pen.setLineDash([]);
    if (!sight.isClear) label("✕", aim, "#ff9080");
  }
  for (const { text, x, y, isGain } of forecastLabels(pen, view, normal?.targets ?? [], fight, size)) {
    label(text, { x, y }, isGain ? "#9cf5b0" : "#ffd0a8");
  }
}

/**
 * A label on each target whose health would change. None covers another: one that finds no room is left to the prompt.
 * @param {Pen} pen
 * @param {Projection} view
 * @param {Forecast["targets"]} targets
 * @param {Fight} fight
 * @param {number} size
 */
export function forecastLabels(pen, view, targets, fight, size) {
  /** @type {{text: string, x: number, y: number, width: number, height: number, isGain: boolean}[]} */
  const labels = [];
  const height = 1.6 * size;
  pen.font = `700 ${size}px system-ui, sans-serif`;
  for (const change of targets) {
    const target = fighterOf(fight, change.fighter);
    if (!target || (change.least === 0 && change.greatest === 0)) continue;
    const text = view.unit < LEAST_FOR_LONG_LABELS ? spread(change).replace(/ to [+−]/, "…") : spread(change);
    const [feet, width] = [view.at(target), pen.measureText(text).width + size];
    if (feet.x < 0 || feet.x > view.width) continue;
    const x = Math.min(Math.max(feet.x, width / 2), view.width - width / 2);
    const isClear = (/** @type {number} */ y) =>
      labels.every(
        (other) => Math.abs(other.x - x) >= (other.width + width) / 2 || Math.abs(other.y - y) >= height - 0.01,
      );
    // Over its head, it would seem to belong to whoever stands behind.
    const y = [0, -1, 1].map((rows) => feet.y + view.unit * 0.1 - size * 0.85 + rows * height).find(isClear);
    if (y !== undefined) labels.push({ text, x, y, width, height, isGain: change.greatest > 0 });
  }
  return labels;
}
