// Passing sights: missiles, bursts and floating numbers. Each is drawn at a moment between 0 and 1.

import { TURN, disc, outline, posed } from "../../../lib/pen.js";
import { options } from "../../../lib/options.js";
import { drawIcon } from "./pieces.js";
import { paint } from "./terrain.js";

/** @import {Pen} from "../../../lib/pen.js" */
/** @import {Cell} from "../wire.js" */
/** @import {Projection} from "./projection.js" */
/** @typedef {(moment: number, pen: Pen, view: Projection) => void} Effect */

const SPARKS = 12;
const TAIL = 9;

/**
 * @param {Cell} from
 * @param {Cell} to
 * @param {number} part
 */
export const between = (from, to, part) => ({ x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part });

/**
 * @param {Cell} from
 * @param {Cell} to
 * @param {{sign: string, colour: string}} look
 * @returns {Effect}
 */
export function missile(from, to, { sign, colour }) {
  return (moment, pen, view) => {
    /** @param {number} part */
    const at = (part) => {
      const { x, y } = view.at(between(from, to, part));
      return { x, y: y - view.unit * (0.45 + 0.5 * Math.sin(Math.PI * part)) };
    };
    for (let back = TAIL; back >= 0; back--) {
      const fade = 1 - back / (TAIL + 1);
      const place = at(Math.max(0, moment - back * 0.03));
      posed(pen, { ...place, alpha: fade * 0.55 }, () => disc(pen, colour, 0, 0, view.unit * 0.2 * fade));
    }
    drawIcon(pen, sign, "#ffffff", at(moment), view.unit * 0.28);
  };
}

/**
 * @param {Cell[]} zone
 * @param {string} colour
 * @returns {Effect}
 */
export function flash(zone, colour) {
  return (moment, pen, view) =>
    posed(pen, { alpha: 0.7 * (1 - moment) }, () => {
      for (const cell of zone) paint(pen, colour, view.corners(cell, 0.92));
    });
}

/**
 * @param {Cell} cell
 * @param {string} colour
 * @param {number} [reach] In units.
 * @returns {Effect}
 */
export function burst(cell, colour, reach = 0.7) {
  return (moment, pen, view) =>
    posed(pen, { ...view.at(cell), scale: view.unit, alpha: 1 - moment ** 2 }, () => {
      const radius = reach * Math.sqrt(moment);
      pen.beginPath();
      pen.ellipse(0, 0, radius, radius * 0.53, 0, 0, TURN);
      outline(pen, colour, 0.07 * (1 - moment) + 0.01);
      for (let spark = 0; spark < SPARKS; spark++) {
        const [angle, far] = [(spark / SPARKS) * TURN, radius * (0.6 + (spark % 3) * 0.2)];
        const [x, y] = [Math.cos(angle) * far, Math.sin(angle) * far * 0.8 - 0.45];
        disc(pen, spark % 2 ? colour : "#fffbe8", x, y, 0.06 * (1 - moment));
      }
    });
}

/**
 * @param {Cell} cell
 * @param {string} text
 * @param {{colour: string, scale: number, row: number}} style Later rows stand higher, clear of the earlier ones.
 * @returns {Effect}
 */
export function floater(cell, text, { colour, scale, row }) {
  return (moment, pen, view) => {
    const [feet, size] = [view.at(cell), Math.max(16, view.unit * 0.36)];
    const rise = options.reducedMotion ? 0 : Math.sqrt(moment) * 0.35;
    pen.font = `800 ${size * scale}px system-ui, sans-serif`;
    const half = pen.measureText(text).width / 2 + 4;
    const x = Math.min(Math.max(feet.x, half), view.width - half);
    const y = Math.max(size * (row + 1), feet.y - view.unit * (0.75 + rise) - row * size);
    posed(pen, { x, y, alpha: Math.min(1, 4 * (1 - moment)) }, () => {
      Object.assign(pen, {
        textAlign: "center",
        lineJoin: "round",
        lineWidth: 5,
        strokeStyle: "#140f0c",
        fillStyle: colour,
      });
      pen.strokeText(text, 0, 0);
      pen.fillText(text, 0, 0);
    });
  };
}
