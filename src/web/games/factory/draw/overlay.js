// What is drawn over the factory: ghosts, the selection, the guide's marks and other players' cursors.

import { STEP, beside, boundsOf, overlaps, quartersOf } from "../model/geometry.js";
import { KINDS, portsOf, tilesOf } from "../model/kinds.js";
import { TUNNEL_REACH } from "../model/path.js";
import { INK } from "./ink.js";
import { drawMachine } from "./machine-art.js";
import { QUARTER, arrowhead, disc, outline, posed, slab, write } from "../../../lib/pen.js";
import { boxOf } from "./scene.js";

/** @import {Point, Rect} from "../model/geometry.js" */
/** @import {Ghost} from "../model/plan.js" */
/** @import {Held} from "../model/wire.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Pen} from "../../../lib/pen.js" */
/** @import {Scene} from "./scene.js" */

const CROSS = new Path2D("M-.2 -.2L.2 .2M.2 -.2L-.2 .2");
const POINTER = new Path2D("M0 0L0 19L5 14.5L8.5 22L11.5 20.5L8 13.5L14 13Z");
const PLAYER_COLOURS = ["#5fe6d8", "#ffb347", "#8be28b", "#c9a2ff", "#ff8fc8", "#6cc4ff"];
const HANDS = { paste: "Blueprint", erase: "Eraser", select: "Selecting" };
const MIN_FRAME_PIXELS = 3;
const MAX_NAME_LETTERS = 20;
/** How far from the middle of the screen to its edge the compass floats, clear of the panels. */
const COMPASS_REACH = 0.55;

/** @param {Scene} scene @param {Ghost[]} ghosts */
export function drawGhosts(scene, ghosts) {
  const { pen, sprites } = scene;
  pen.globalAlpha = 0.75;
  for (const ghost of ghosts) {
    const { x1, y1, x2, y2 } = boundsOf(tilesOf(ghost));
    const key = `ghost ${ghost.kind} ${ghost.facing} ${ghost.from} ${ghost.setting}`;
    const sprite = sprites.get(key, x2 - x1 + 1, y2 - y1 + 1, (pen) => drawMachine(pen, ghost));
    sprites.stamp(sprite, (x1 + x2) / 2, (y1 + y2) / 2);
  }
  pen.globalAlpha = 1;
  scene.onMap((pen) => {
    for (const ghost of ghosts) {
      const box = boxOf(boundsOf(tilesOf(ghost)));
      slab(pen, ghost.fault ? `${INK.bad}99` : `${INK.select}30`, box, 0.08);
      if (ghost.fault) posed(pen, ghost, () => outline(pen, INK.light, 0.08, CROSS));
    }
  });
}

/** Arrows beside a ghost, where items will come and go, and a tunnel's reach. @param {Pen} pen @param {Ghost} ghost */
export function drawPorts(pen, ghost) {
  for (const which of /** @type {const} */ (["inputs", "outputs"])) {
    for (const { x, y, side } of portsOf(ghost, which)) {
      const angle = (quartersOf(side) + (which === "inputs" ? 2 : 0)) * QUARTER;
      posed(pen, { x: x + STEP[side].x * 0.72, y: y + STEP[side].y * 0.72, angle }, () => {
        arrowhead(pen, which === "inputs" ? INK.select : INK.good, 0.2);
        outline(pen, INK.dark, 0.035);
      });
    }
  }
  const way = { tunnel_in: 1, tunnel_out: -1 }[/** @type {string} */ (ghost.kind)];
  if (way) drawFrame(pen, boundsOf([way, way * TUNNEL_REACH].map((far) => beside(ghost, ghost.facing, far))), INK.select);
}

/** A dashed, tinted rectangle. @param {Pen} pen @param {Rect} rect @param {string} colour */
export function drawFrame(pen, rect, colour) {
  slab(pen, `${colour}22`, boxOf(rect), 0.1);
  const width = Math.max(0.06, MIN_FRAME_PIXELS / pen.getTransform().a);
  pen.setLineDash([4 * width, 2.3 * width]);
  outline(pen, colour, width);
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {Rect[]} rects @param {string} colour */
export function drawTints(pen, rects, colour) {
  pen.fillStyle = colour;
  for (const rect of rects) pen.fillRect(...boxOf(rect));
}

/** A dotted trail with an arrowhead. @param {Pen} pen @param {Point} from @param {Point} to */
export function drawTrail(pen, from, to) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  posed(pen, { ...to, angle: Math.atan2(dy, dx) + QUARTER }, () => {
    for (let back = 1.7; back < Math.hypot(dx, dy) - 0.4; back += 0.5) {
      posed(pen, { y: back }, () => arrowhead(pen, INK.gold, back === 1.7 ? 0.22 : 0.1));
    }
  });
}

/** A word over a ghost that stands on no chosen tile. @param {Pen} pen @param {Ghost} ghost @param {number} zoom */
export function drawInHand(pen, ghost, zoom) {
  const { x1, y1, x2 } = boundsOf(tilesOf(ghost));
  write(pen, "In hand", { x: (x1 + x2) / 2, y: y1 - 0.95 - 9 / zoom, size: 11 / zoom, colour: INK.dark, backing: INK.select });
}

/** @param {Pen} pen @param {Point} place @param {number} zoom @param {{player: number, name: string, holds?: Held}} whose */
export function drawCursor(pen, place, zoom, { player, name, holds }) {
  const colour = PLAYER_COLOURS[player % PLAYER_COLOURS.length];
  posed(pen, { ...place, scale: 1 / zoom }, () => {
    pen.fillStyle = colour;
    pen.fill(POINTER);
    outline(pen, INK.dark, 1.5, POINTER);
    const letters = [...name];
    const label = letters.length > MAX_NAME_LETTERS ? `${letters.slice(0, MAX_NAME_LETTERS).join("")}…` : name;
    const held = holds && (holds.tool === "build" ? KINDS[holds.kind].name : HANDS[holds.tool]);
    write(pen, held ? `${label} · ${held}` : label, { x: 10, y: 36, size: 13, colour: INK.dark, backing: colour });
  });
}

/** Points the way to a place while it is out of sight. @param {Pen} pen @param {Camera} camera @param {Rect} place @param {string} word */
export function drawCompass(pen, { x, y, zoom, width, height, visible }, place, word) {
  if (overlaps(visible, place)) return;
  const [dx, dy] = [(place.x1 + place.x2) / 2 - x, (place.y1 + place.y2) / 2 - y];
  const share = COMPASS_REACH / Math.hypot((2 * dx * zoom) / width, (2 * dy * zoom) / height);
  posed(pen, { x: x + dx * share, y: y + dy * share, scale: 1 / zoom, alpha: 0.85 }, () => {
    posed(pen, { angle: Math.atan2(dx, -dy) }, () => posed(pen, { y: -25 }, () => arrowhead(pen, INK.gold, 9)));
    disc(pen, INK.dark, 0, 0, 18);
    outline(pen, INK.gold, 2);
    write(pen, word, { size: 10, colour: INK.gold });
  });
}
