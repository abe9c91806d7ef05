// The canvas that shows a fight. It is painted only when something has changed or is moving.

import { penOf, posed } from "../../../lib/pen.js";
import { el } from "../../../lib/dom.js";
import { cellsOf, living } from "../wire.js";
import { drawAirMarks, drawFloorMarks } from "./marks.js";
import { drawFigure, drawPlate } from "./pieces.js";
import { FINGER_UNIT, MAX_UNIT, Projection } from "./projection.js";
import { drawGround, drawWall } from "./terrain.js";

/** @import {Pen} from "../../../lib/pen.js" */
/** @import {Cell, Fight, Fighter} from "../wire.js" */
/** @import {Effect} from "./effects.js" */
/** @import {Marks} from "./marks.js" */
/** @import {Pose} from "./pieces.js" */
/** @import {Look, Point} from "./projection.js" */

const FINGER_PIXELS = 40;
/** What is kept in sight stays this far from the edges, if there is room, in figures' heights. */
const SIGHT_MARGIN = 2;

export class Board {
  /** @type {Marks} */
  marks = {};
  /** @type {Map<number, Pose & {cell?: Cell}>} By fighter, while an animation holds it. */
  poses = new Map();
  /** @type {Fight | null} */
  #fight = null;
  /** @type {Projection | null} */
  #view = null;
  #ground = el("canvas");
  /** @type {Set<{start: number, length: number, effect: Effect}>} */
  #running = new Set();
  #frame = 0;
  #resizing = new ResizeObserver(() => this.#fit());
  /** @type {Look | undefined} Only while the whole map would have cells too small for a finger. */
  #look;
  /** @type {Cell | undefined} */
  #keptInSight;
  #isGroundStale = false;
  #onLook;

  /**
   * @param {Record<string, unknown>} attributes For the canvas.
   * @param {() => void} [onLook] With this, a touch screen gets a board that zooms and pans. It is called when that
   *   does.
   */
  constructor(attributes, onLook) {
    this.#onLook = onLook;
    this.canvas = el("canvas", attributes);
    this.element = el("div", { class: "arena-board" }, this.#ground, this.canvas);
    this.#ground.ariaHidden = "true";
    this.#resizing.observe(this.canvas);
  }

  get isTurned() {
    return this.#view?.isTurned ?? false;
  }

  /** How much of the map is shown, if that can be changed. */
  get sight() {
    return this.#look && (this.#view?.isWhole ? "whole" : "part");
  }

  /** Goes from a part of the map to the whole, or back. */
  toggleSight() {
    if (!this.#look) return;
    const focus = this.marks.cursor ?? this.#keptInSight ?? this.#look.focus;
    this.#lookAt({ unit: this.#view?.isWhole ? FINGER_UNIT : 0, focus });
  }

  /**
   * Moves the map by so many pixels, and enlarges it.
   * @param {Point} by
   * @param {number} [factor]
   */
  pan(by, factor = 1) {
    const view = this.#view;
    if (!view || !this.#look) return;
    const focus = view.placeAt({ x: view.width / 2 - by.x, y: view.height / 2 - by.y });
    this.#lookAt({ unit: Math.min(view.unit * factor, MAX_UNIT), focus });
  }

  /**
   * Moves the map no further than it takes to show a cell and what is around it.
   * @param {Cell} cell
   */
  keepInSight({ x, y }) {
    const view = this.#view;
    this.#keptInSight = { x, y };
    if (!view || view.isWhole) return;
    const shift = (/** @type {number} */ at, /** @type {number} */ length) => {
      const margin = Math.min(SIGHT_MARGIN * view.unit, length / 2);
      return Math.max(margin - at, 0) + Math.min(length - margin - at, 0);
    };
    const shown = view.at({ x, y });
    const by = { x: shift(shown.x, view.width), y: shift(shown.y, view.height) };
    if (by.x !== 0 || by.y !== 0) this.pan(by);
  }

  /** @param {Fight} fight */
  show(fight) {
    const isNewMap = String(fight.map) !== String(this.#fight?.map);
    this.#fight = fight;
    if (isNewMap) this.#fit();
    this.redraw();
  }

  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  /**
   * Draws `effect` in each frame for a time. A timer ends it, because a hidden page has no frames.
   * @param {number} length In milliseconds.
   * @param {Effect} effect
   */
  async animate(length, effect) {
    const run = { start: performance.now(), length, effect };
    this.#running.add(run);
    this.redraw();
    await new Promise((resolve) => setTimeout(resolve, length));
    this.#running.delete(run);
    this.redraw();
  }

  /**
   * What lies under the pointer: a cell of the map, and the fighter whose figure is in the way.
   * @param {MouseEvent} event
   * @returns {{cell?: Cell, figure?: Fighter}}
   */
  under({ offsetX: x, offsetY: y }) {
    const [view, fight] = [this.#view, this.#fight];
    if (!view || !fight) return {};
    const cell = view.cellAt({ x, y });
    // No figure takes the middle of another cell, so that each can be clicked.
    const body = { x: view.unit * 0.3, y: view.unit * (view.isSlanted ? 0.95 : 0.55) };
    const figures = living(fight).filter((fighter) => covers(view.at(fighter), { x, y }, body));
    const [foremost] = figures.sort((a, b) => view.at(b).y - view.at(a).y);
    return { cell: fight.map[cell.y]?.[cell.x] ? cell : undefined, figure: foremost };
  }

  close() {
    this.#resizing.disconnect();
    this.#view = null;
  }

  #fit() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (!this.#fight || width === 0) return;
    const whole = new Projection(this.#fight.map, width, height);
    const isTooSmall = this.#onLook && whole.cellPixels < FINGER_PIXELS && matchMedia("(any-pointer: coarse)").matches;
    for (const canvas of [this.canvas, this.#ground]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      penOf(canvas).scale(devicePixelRatio, devicePixelRatio);
    }
    const closeUp = { unit: this.#look?.unit ?? FINGER_UNIT, focus: this.#keptInSight ?? whole.middle };
    this.#lookAt(isTooSmall ? closeUp : undefined);
    this.#draw();
  }

  /** @param {Look | undefined} look */
  #lookAt(look) {
    if (!this.#fight) return;
    const view = new Projection(this.#fight.map, this.canvas.clientWidth, this.canvas.clientHeight, look);
    this.#isGroundStale = true;
    this.#look = look;
    this.#view = view;
    this.#onLook?.();
    this.redraw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const [pen, view, fight] = [penOf(this.canvas), this.#view, this.#fight];
    if (!view || !fight) return;
    if (this.#isGroundStale) {
      penOf(this.#ground).clearRect(0, 0, view.width, view.height);
      drawGround(penOf(this.#ground), view, fight.map);
      this.#isGroundStale = false;
    }
    pen.clearRect(0, 0, view.width, view.height);
    drawFloorMarks(pen, view, this.marks);
    this.#drawStanding(pen, view, fight);
    drawAirMarks(pen, view, this.marks, fight);

    const now = performance.now();
    for (const { start, length, effect } of this.#running) effect(Math.min(1, (now - start) / length), pen, view);
    if (this.#running.size > 0) this.redraw();
  }

  /**
   * The walls and the fighters, from the back to the front.
   * @param {Pen} pen
   * @param {Projection} view
   * @param {Fight} fight
   */
  #drawStanding(pen, view, fight) {
    const walls = cellsOf(fight.map).filter(({ sign }) => sign === "#");
    const pieces = living(fight).map((fighter) => {
      const pose = this.poses.get(fighter.id);
      const feet = view.at(pose?.cell ?? fighter);
      const facesLeft = view.at(nearestEnemy(fight, fighter) ?? view.middle).x < feet.x;
      return { fighter, feet, pose: { ...pose, facesLeft, isActive: fighter.id === fight.active } };
    });
    const standing = [
      ...walls.map((cell) => ({ feet: view.at(cell), draw: () => drawWall(pen, view, cell) })),
      ...pieces.map(({ fighter, feet, pose }) => ({
        feet,
        draw: () => drawFigure(pen, fighter, feet, view.unit, pose),
      })),
    ];
    const pointed = this.marks.cursor && view.at(this.marks.cursor);
    for (const { feet, draw } of standing.sort((a, b) => a.feet.y - b.feet.y)) {
      const hidesCursor = pointed && covers(feet, pointed, { x: view.unit * 0.4, y: view.unit * 0.6 });
      posed(pen, { alpha: hidesCursor ? 0.55 : 1 }, draw);
    }
    for (const { fighter, feet } of pieces) drawPlate(pen, fighter, feet, view.unit);
  }
}

/**
 * @param {Point} feet
 * @param {Point} point
 * @param {Point} body How far it reaches to each side, and up.
 */
const covers = (feet, { x, y }, body) => Math.abs(x - feet.x) < body.x && y < feet.y && y > feet.y - body.y;

/**
 * @param {Fight} fight
 * @param {Fighter} fighter
 * @returns {Fighter | undefined}
 */
function nearestEnemy(fight, fighter) {
  const away = (/** @type {Cell} */ { x, y }) => Math.hypot(x - fighter.x, y - fighter.y);
  return living(fight)
    .filter(({ team }) => team !== fighter.team)
    .sort((a, b) => away(a) - away(b))[0];
}
