// Which part of the map is on the canvas. Tile (x, y) is the unit square centred on (x, y).

import { MAP_EDGE, areaOf, clamp } from "../model/geometry.js";

/** @import {Point, Rect} from "../model/geometry.js" */

const MIN_ZOOM = 3;
const MAX_ZOOM = 128;
const OVERVIEW_BELOW_ZOOM = 12;
/** Leaves room for a margin within the 32,768 tiles that frames can cover. */
const OVERVIEW_ABOVE_TILES = 20_000;

export class Camera {
  x = 0;
  y = 0;
  /** CSS pixels to a tile. */
  zoom = 48;
  /** Of the canvas, in CSS pixels. */
  width = 1;
  height = 1;
  /** Device pixels to a CSS pixel. */
  density = 1;

  /** Device pixels to a tile. A whole number, so that sprites are copied unscaled and meet without seams. */
  get tilePixels() {
    return Math.max(Math.round(this.zoom * this.density), 1);
  }

  /** The device pixel at the middle of tile (0, 0). @returns {Point} */
  get origin() {
    return {
      x: Math.round((this.width * this.density) / 2 - this.x * this.tilePixels),
      y: Math.round((this.height * this.density) / 2 - this.y * this.tilePixels),
    };
  }

  /** @returns {Rect} */
  get visible() {
    const [first, last] = [this.tileAt({ x: 0, y: 0 }), this.tileAt({ x: this.width, y: this.height })];
    return { x1: first.x, y1: first.y, x2: last.x, y2: last.y };
  }

  get isFar() {
    return this.zoom < OVERVIEW_BELOW_ZOOM || areaOf(this.visible) > OVERVIEW_ABOVE_TILES;
  }

  /** @param {Point} pixel in CSS pixels @returns {Point} */
  toMap(pixel) {
    const scale = this.density / this.tilePixels;
    return { x: this.x + (pixel.x - this.width / 2) * scale, y: this.y + (pixel.y - this.height / 2) * scale };
  }

  /** Where a rectangle of tiles is, in CSS pixels. @param {Rect} rect */
  boxOf({ x1, y1, x2, y2 }) {
    const scale = this.tilePixels / this.density;
    const [left, top] = [this.width / 2 + (x1 - 0.5 - this.x) * scale, this.height / 2 + (y1 - 0.5 - this.y) * scale];
    return { left, top, right: left + (x2 - x1 + 1) * scale, bottom: top + (y2 - y1 + 1) * scale };
  }

  /** @param {Point} pixel in CSS pixels @returns {Point} */
  tileAt(pixel) {
    const { x, y } = this.toMap(pixel);
    return { x: Math.floor(x + 0.5), y: Math.floor(y + 0.5) };
  }

  /** Moves the view by so many CSS pixels. @param {number} dx @param {number} dy */
  scroll(dx, dy) {
    const scale = this.density / this.tilePixels;
    this.x = clamp(this.x + dx * scale, -MAP_EDGE, MAP_EDGE);
    this.y = clamp(this.y + dy * scale, -MAP_EDGE, MAP_EDGE);
  }

  /** @param {number} factor @param {Point} pixel which keeps showing the same place */
  zoomBy(factor, pixel = { x: this.width / 2, y: this.height / 2 }) {
    const before = this.toMap(pixel);
    this.zoom = clamp(this.zoom * factor, MIN_ZOOM, MAX_ZOOM);
    const after = this.toMap(pixel);
    const scale = this.tilePixels / this.density;
    this.scroll((before.x - after.x) * scale, (before.y - after.y) * scale);
  }

  /** Shows all of a rectangle, no larger than `maxZoom`. @param {Rect} rect @param {number} maxZoom */
  fit({ x1, y1, x2, y2 }, maxZoom) {
    [this.x, this.y] = [(x1 + x2) / 2, (y1 + y2) / 2];
    this.zoom = clamp(Math.min(this.width / (x2 - x1 + 1), this.height / (y2 - y1 + 1)), MIN_ZOOM, maxZoom);
  }
}
