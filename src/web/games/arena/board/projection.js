// Where the cells of a map lie on a canvas: seen at a slant if there is room, or else from straight ahead.

/** @import {Cell} from "../wire.js" */
/** @typedef {{x: number, y: number}} Point In CSS pixels. */

/**
 * @typedef {object} Look
 * @property {number} unit A figure's least height.
 * @property {Cell} focus It is as near the middle as the map's edges allow.
 */

/**
 * How far one step along each of the map's axes goes on the screen, in units of a figure's height, and the margin
 * at each `side`. `favour` weighs the look against the size: the slanted view is the handsomest, and turning is a
 * last resort.
 */
const VIEWS = [
  { across: { x: 0.76, y: 0.19 }, down: { x: -0.38, y: 0.52 }, side: 0.45, favour: 1.4 },
  { across: { x: 0.9, y: 0 }, down: { x: 0, y: 0.8 }, side: 0.1, favour: 1.1 },
  { across: { x: 0, y: 0.72 }, down: { x: 1, y: 0 }, side: 0.1, favour: 0.9 },
];
/** For a board that is looked at from close by: cells as good as square, the map upright or turned. */
const CLOSE_VIEWS = [
  { across: { x: 0.82, y: 0 }, down: { x: 0, y: 0.8 }, side: 0.1, favour: 1.1 },
  { across: { x: 0, y: 0.8 }, down: { x: 0.95, y: 0 }, side: 0.1, favour: 1 },
];
/** The unit at which a finger can hit a cell of those, which is then 40 pixels high. */
export const FINGER_UNIT = 50;
/** Below this many pixels a figure, slanted cells are too flat to tap. */
const LEAST_SLANTED = 40;
export const MAX_UNIT = 110;
/** Room for the figures of the far row, and for the slab under the near one. */
const MARGIN = { top: 0.75, bottom: 0.5 };
/** Clockwise from the top left. */
const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];

export class Projection {
  /**
   * @param {string[]} map
   * @param {number} width
   * @param {number} height
   * @param {Look} [look] With none, all of the map is shown.
   */
  constructor(map, width, height, look) {
    const [columns, rows] = [map[0].length, map.length];
    const fits = (look ? CLOSE_VIEWS : VIEWS).map((view) => {
      const spanX = columns * Math.abs(view.across.x) + rows * Math.abs(view.down.x) + 2 * view.side;
      const spanY = columns * view.across.y + rows * view.down.y + MARGIN.top + MARGIN.bottom;
      const unit = Math.max(1, Math.min(width / spanX, height / spanY, MAX_UNIT));
      const isTooFlat = view === VIEWS[0] && unit < LEAST_SLANTED;
      return { ...view, unit, spanX, spanY, worth: unit * (isTooFlat ? 0.5 : view.favour) };
    });
    const [{ across, down, spanX, spanY, unit: fitting }] = fits.sort((a, b) => b.worth - a.worth);
    const unit = Math.max(fitting, look?.unit ?? 0);
    this.width = width;
    this.height = height;
    /** Whether all of the map is in sight. */
    this.isWhole = unit === fitting;
    /** A figure's height in pixels. */
    this.unit = unit;
    this.across = { x: across.x * unit, y: across.y * unit };
    this.down = { x: down.x * unit, y: down.y * unit };
    this.middle = { x: (columns - 1) / 2, y: (rows - 1) / 2 };
    this.centre = { x: width / 2, y: (height + (MARGIN.top - MARGIN.bottom) * unit) / 2 };
    /** Whether the map's rows run down the screen. */
    this.isTurned = across.x === 0;
    this.isSlanted = down.x < 0;
    if (!look) return;
    const slack = { x: Math.max(spanX * unit - width, 0) / 2, y: Math.max(spanY * unit - height, 0) / 2 };
    const shown = this.at(look.focus);
    this.centre.x += within(width / 2 - shown.x, slack.x);
    this.centre.y += within(height / 2 - shown.y, slack.y);
  }

  /** The shorter side of a cell, in pixels. */
  get cellPixels() {
    return Math.min(Math.max(this.across.x, this.across.y), Math.max(this.down.x, this.down.y));
  }

  /**
   * The middle of a cell, which need not be whole.
   * @param {Cell} cell
   * @returns {Point}
   */
  at(cell) {
    const [x, y] = [cell.x - this.middle.x, cell.y - this.middle.y];
    const { centre, across, down } = this;
    return { x: centre.x + x * across.x + y * down.x, y: centre.y + x * across.y + y * down.y };
  }

  /**
   * @param {Point} point
   * @returns {Cell}
   */
  cellAt(point) {
    const { x, y } = this.placeAt(point);
    return { x: Math.round(x), y: Math.round(y) };
  }

  /**
   * The place on the map that a point shows, which need not be whole.
   * @param {Point} point
   * @returns {Cell}
   */
  placeAt(point) {
    const { across, down, middle } = this;
    const [x, y] = [point.x - this.centre.x, point.y - this.centre.y];
    const area = across.x * down.y - across.y * down.x;
    return { x: middle.x + (x * down.y - y * down.x) / area, y: middle.y + (y * across.x - x * across.y) / area };
  }

  /**
   * @param {Cell} cell
   * @param {number} [size] In cells.
   * @param {number} [lift] In units.
   */
  corners({ x, y }, size = 1, lift = 0) {
    const half = size / 2;
    return CORNERS.map(([right, down]) => {
      const corner = this.at({ x: x + right * half, y: y + down * half });
      return { x: corner.x, y: corner.y - lift * this.unit };
    });
  }
}

/**
 * @param {number} value
 * @param {number} most In either direction.
 */
const within = (value, most) => Math.min(Math.max(value, -most), most);

/** @param {Point[]} points */
export function polygon(points) {
  const path = new Path2D();
  for (const { x, y } of points) path.lineTo(x, y);
  path.closePath();
  return path;
}
