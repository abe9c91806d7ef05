// A fighter on the board: its base, its figure, and the plate that shows its team, health and statuses.

import { TURN, disc, outline, posed, slab, write } from "../../../lib/pen.js";
import { OUTLINE, partsOf } from "../art/figures.js";
import { ICONS } from "../art/icons.js";
import { STATUSES, TEAMS } from "../words.js";

/** @import {Pen} from "../../../lib/pen.js" */
/** @import {Fighter} from "../wire.js" */
/** @import {Point} from "./projection.js" */

/**
 * How an animation holds a figure.
 * @typedef {object} Pose
 * @property {number} [lift] In units.
 * @property {number} [lean] In radians, forwards.
 * @property {number} [scale]
 * @property {number} [alpha]
 */

export const NIGHT = "#140f0ce6";
const SUMMON_SCALE = 0.78;
/** Under this many pixels a figure, a plate has no room for its number. */
const LEAST_FOR_NUMBERS = 44;

/**
 * @param {Pen} pen
 * @param {Fighter} fighter
 * @param {Point} feet
 * @param {number} unit
 * @param {Pose & {facesLeft: boolean, isActive: boolean}} pose
 */
export function drawFigure(pen, fighter, feet, unit, { lift = 0, lean = 0, scale = 1, alpha = 1, facesLeft, isActive }) {
  const isSummon = fighter.owner !== null;
  posed(pen, { ...feet, scale: unit / 100, alpha }, () => {
    pen.beginPath();
    pen.ellipse(0, 0, 33, 17, 0, 0, TURN);
    pen.fillStyle = isActive ? "#fff0b880" : "#00000050";
    pen.fill();
    if (isActive) outline(pen, "#fff6d8", 10);
    pen.setLineDash(isSummon ? [9, 6] : []);
    outline(pen, TEAMS[fighter.team].colour, 5);
    pen.setLineDash([]);

    const size = scale * (isSummon ? SUMMON_SCALE : 1);
    pen.translate(0, 5 - lift * 100);
    pen.scale(facesLeft ? -size : size, size);
    pen.rotate(lean);
    pen.translate(-50, -95);
    for (const [fill, shape, isDetail] of partsOf(fighter)) {
      const path = new Path2D(shape);
      pen.fillStyle = fill;
      pen.fill(path);
      if (!isDetail) outline(pen, OUTLINE.colour, OUTLINE.width, path);
    }
    if (fighter.statuses.some(({ effect }) => effect === "invulnerability")) {
      disc(pen, "#9fdcff38", 50, 52, 52);
      outline(pen, "#d5f1ffc0", 2);
    }
  });
}

/**
 * @param {Pen} pen
 * @param {string} name
 * @param {string} colour
 * @param {Point} middle
 * @param {number} size
 */
export function drawIcon(pen, name, colour, { x, y }, size) {
  posed(pen, { x: x - size / 2, y: y - size / 2, scale: size / 24 }, () => {
    pen.fillStyle = colour;
    pen.fill(new Path2D(ICONS[name]), "evenodd");
  });
}

/**
 * @param {Pen} pen
 * @param {Fighter} fighter
 * @param {Point} feet
 * @param {number} unit
 */
export function drawPlate(pen, { team, hp, max_hp, statuses, owner }, feet, unit) {
  const { colour, sign } = TEAMS[team];
  const hasNumber = unit >= LEAST_FOR_NUMBERS;
  const [width, height] = [Math.min(unit * 0.8, 62), hasNumber ? 16 : 7];
  const [left, top] = [feet.x - width / 2, feet.y + unit * 0.1];
  slab(pen, NIGHT, [left, top, width, height], 4);
  const [start, length] = [left + height, width - height - 2];
  slab(pen, "#ffffff28", [start, top + height - 5, length, 3], 1);
  slab(pen, colour, [start, top + height - 5, (length * hp) / max_hp, 3], 1);
  write(pen, sign, { x: left + height / 2, y: top + height / 2 - 1, size: Math.max(8, height * 0.7), colour });
  if (hasNumber) write(pen, String(hp), { x: start + length / 2, y: top + 5.5, size: 10 });

  const size = Math.min(18, Math.max(10, unit * 0.25));
  const signs = [...(owner === null ? [] : ["summon"]), ...new Set(statuses.map(({ effect }) => effect))];
  signs.forEach((effect, place) => {
    const middle = { x: feet.x + unit * 0.42, y: feet.y - unit * 0.8 + place * size };
    disc(pen, NIGHT, middle.x, middle.y, size / 2);
    drawIcon(pen, effect, STATUSES[effect]?.colour ?? colour, middle, size * 0.68);
  });
}
