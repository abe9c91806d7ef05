// The stone floor, its pits and its walls.

import { outline, posed } from "../../../lib/pen.js";
import { cellsOf, isFloor } from "../wire.js";
import { TEAMS } from "../words.js";
import { polygon } from "./projection.js";

/** @import {Pen} from "../../../lib/pen.js" */
/** @import {Cell} from "../wire.js" */
/** @import {Point, Projection} from "./projection.js" */

const SLAB_DEPTH = 0.3;
const WALL_HEIGHT = 0.36;
const BRAZIER = [
  ["#ff8a2e", "M-10-28q-5-12 3-20q0 6 3 7q-2-12 6-21q0 10 6 16t2 18z"],
  ["#ffe9a0", "M-5-28q-2-8 5-16q7 8 5 16z"],
  ["#7a6a58", "M-14-30h28q-2 10-11 12V-4l7 6h-20l7-6v-14q-9-2-11-12z"],
  ["#d9a441", "M-15-31h30v3h-30z"],
];

/**
 * @param {Pen} pen
 * @param {string | CanvasGradient} colour
 * @param {Point[]} points
 */
export function paint(pen, colour, points) {
  const path = polygon(points);
  pen.fillStyle = colour;
  pen.fill(path);
  return path;
}

/**
 * A fraction that is always the same for a cell, so that the wear on the stones stays put.
 * @param {Cell} cell
 * @param {number} salt
 */
const grain = ({ x, y }, salt) => Math.abs(Math.sin(x * 12.9898 + y * 78.233 + salt * 37.719) * 43758.5453) % 1;

/**
 * @param {Point} point
 * @param {number} pixels
 */
const lowered = ({ x, y }, pixels) => ({ x, y: y + pixels });

/**
 * The sides that hang from the edges of `top`, the farthest first.
 * @param {Pen} pen
 * @param {Point[]} top
 * @param {number} drop
 * @param {[left: string, right: string]} shades
 */
function hang(pen, top, drop, shades) {
  const edges = top.map((from, place) => [from, top[(place + 1) % top.length]]);
  for (const [from, to] of edges.sort(([a, b], [c, d]) => a.y + b.y - c.y - d.y)) {
    const shade = shades[(to.x - from.x) * (to.y - from.y) < 0 ? 1 : 0];
    outline(pen, "#00000038", 1, paint(pen, shade, [from, to, lowered(to, drop), lowered(from, drop)]));
  }
}

/**
 * Everything that lies flat and never changes.
 * @param {Pen} pen
 * @param {Projection} view
 * @param {string[]} map
 */
export function drawGround(pen, view, map) {
  const cells = cellsOf(map).sort((a, b) => view.at(a).y - view.at(b).y);
  const [right, bottom] = [map[0].length - 0.5, map.length - 0.5];
  const rim = [[-0.5, -0.5], [right, -0.5], [right, bottom], [-0.5, bottom]].map(([x, y]) => view.at({ x, y }));
  pen.save();
  Object.assign(pen, { shadowColor: "#000000c0", shadowBlur: view.unit * 0.25, shadowOffsetY: view.unit * 0.08 });
  const underside = rim.map((corner) => lowered(corner, view.unit * SLAB_DEPTH));
  paint(pen, "#07090c", underside);
  pen.restore();
  paint(pen, "#020a14", rim);

  for (const cell of cells) {
    if (cell.sign === "~") continue;
    hang(pen, view.corners(cell), view.unit * SLAB_DEPTH, ["#5b4833", "#40321f"]);
    drawFlagstone(pen, view, cell);
  }
  for (const cell of cells.filter(({ sign }) => sign === "#")) {
    const shadow = { x: cell.x + 0.22, y: cell.y };
    if (isFloor(map[cell.y][cell.x + 1])) paint(pen, "#00000038", view.corners(shadow));
  }

  const { centre } = view;
  const reach = Math.max(...rim.map(({ x, y }) => Math.hypot(x - centre.x, y - centre.y)));
  const light = pen.createRadialGradient(centre.x, centre.y, 0, centre.x, centre.y, reach * 1.1);
  light.addColorStop(0, "#ffe2a00c");
  light.addColorStop(1, "#1a0e0670");
  outline(pen, "#e6b45560", 1.5, paint(pen, light, rim));
  if (view.isSlanted) for (const corner of rim) drawBrazier(pen, corner, view.unit);
}

/**
 * @param {Pen} pen
 * @param {Point} foot
 * @param {number} unit
 */
function drawBrazier(pen, foot, unit) {
  posed(pen, { ...foot, scale: unit / 100 }, () => {
    const glow = pen.createRadialGradient(0, -38, 0, 0, -38, 36);
    glow.addColorStop(0, "#ffb347a0");
    glow.addColorStop(1, "#ffb34700");
    pen.fillStyle = glow;
    pen.fillRect(-36, -74, 72, 72);
    for (const [colour, shape] of BRAZIER) {
      pen.fillStyle = colour;
      pen.fill(new Path2D(shape));
    }
  });
}

/**
 * @param {Pen} pen
 * @param {Projection} view
 * @param {Cell & {sign: string}} cell
 */
function drawFlagstone(pen, view, cell) {
  const lightness = 50 + ((cell.x + cell.y) % 2) * 4 + grain(cell, 1) * 3;
  paint(pen, "#66553e", view.corners(cell));
  const stone = `hsl(${35 + grain(cell, 2) * 5} 25% ${lightness}%)`;
  outline(pen, "#fff3d420", 1, paint(pen, stone, view.corners(cell, 0.94)));

  /** @param {number} salt */
  const spot = (salt) =>
    view.at({ x: cell.x + (grain(cell, salt) - 0.5) * 0.7, y: cell.y + (grain(cell, salt + 9) - 0.5) * 0.7 });
  pen.beginPath();
  if (grain(cell, 3) < 0.22) {
    // A crack.
    for (const { x, y } of [spot(4), spot(5), spot(6)]) pen.lineTo(x, y);
    outline(pen, "#4a3a2655", 1);
  } else if (grain(cell, 3) > 0.86) {
    // A tuft of grass.
    const { x, y } = spot(7);
    for (const lean of [-1, 0, 1]) {
      pen.moveTo(x + lean * view.unit * 0.02, y);
      pen.lineTo(x + lean * view.unit * 0.06, y - view.unit * (0.1 - Math.abs(lean) * 0.03));
    }
    outline(pen, "#5f7a3c", Math.max(1, view.unit * 0.025));
  }
  const team = TEAMS[Number(cell.sign)];
  if (team) outline(pen, `${team.colour}70`, 1.5, paint(pen, `${team.colour}20`, view.corners(cell, 0.62)));
}

/**
 * Two courses of stone under a cap.
 * @param {Pen} pen
 * @param {Projection} view
 * @param {Cell} cell
 */
export function drawWall(pen, view, cell) {
  const height = WALL_HEIGHT * (view.isSlanted ? 1 : 0.6);
  for (const lift of [height / 2, height]) {
    hang(pen, view.corners(cell, 0.86, lift), (view.unit * height) / 2, ["#77746f", "#54524f"]);
  }
  hang(pen, view.corners(cell, 0.95, height + 0.07), view.unit * 0.08, ["#918d85", "#66635e"]);
  outline(pen, "#2b2724", 1, paint(pen, "#b4afa3", view.corners(cell, 0.95, height + 0.07)));
  outline(pen, "#00000028", 1, paint(pen, "#a6a195", view.corners(cell, 0.6, height + 0.07)));
}
