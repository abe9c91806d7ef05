// Draws the factory, back to front. Only what the camera sees is visited.

import { MAP_EDGE, grown } from "../model/geometry.js";
import { COAL, describe } from "../model/items.js";
import { carries } from "../model/kinds.js";
import { drawBelt, pointAlong, traceBelt } from "./belt-art.js";
import { drawHub } from "./hub-art.js";
import { INK } from "./ink.js";
import { drawItem, tintOf } from "./item-art.js";
import { BODY_COLOURS, PROBLEMS, drawBody, drawEmblem, drawProblem } from "./machine-art.js";
import { outline, penOf, posed, shadowed, slab, write } from "../../../lib/pen.js";
import { Sprites } from "./sprites.js";

/** @import {Rect} from "../model/geometry.js" */
/** @import {Deposits} from "../model/deposits.js" */
/** @import {State} from "../model/wire.js" */
/** @import {Machine, World} from "../model/world.js" */
/** @import {Camera} from "./camera.js" */
/** @import {Pen} from "../../../lib/pen.js" */

/**
 * @typedef {object} Moment
 * @property {World} world
 * @property {Deposits} deposits
 * @property {State} state
 * @property {number} phase of the beat, from 0 to 1
 * @property {number} treads how far the belts' treads have moved, from 0 to 1
 * @property {number} cycle of the machines' animation, from 0 to 1
 * @property {boolean} hasLetters whether colours are also spelt
 */

const ITEM_RADIUS = 0.27;
const SHADOW_ROOM = 0.5;
const STORAGE_CAPACITY = 500;
/** Where an item starts on a belt that leaves a machine: under the machine, so that it slides into sight. */
const UNDER_MACHINE = -0.2;

/** A rectangle of tiles as a box on the map. @param {Rect} rect @returns {[number, number, number, number]} */
export const boxOf = ({ x1, y1, x2, y2 }) => [x1 - 0.5, y1 - 0.5, x2 - x1 + 1, y2 - y1 + 1];

export class Scene {
  pen;
  sprites;
  #camera;
  #hasLetters = false;

  /** @param {HTMLCanvasElement} canvas @param {Camera} camera */
  constructor(canvas, camera) {
    this.pen = penOf(canvas);
    this.sprites = new Sprites(this.pen);
    this.#camera = camera;
  }

  /** Draws with the pen measuring in tiles. @param {(pen: Pen) => void} draw */
  onMap(draw) {
    const { origin, tilePixels } = this.#camera;
    posed(this.pen, { ...origin, scale: tilePixels }, () => draw(this.pen));
  }

  /** @param {Moment} moment */
  draw(moment) {
    const { visible, isFar } = this.#camera;
    this.#hasLetters = moment.hasLetters;
    this.sprites.aim(this.#camera);
    this.#drawGround(visible, isFar);
    this.#drawDeposits(moment.deposits.within(grown(visible, 1)), isFar);
    // Items overhang their tile, so a belt just out of sight may still show one.
    const machines = moment.world.within(grown(visible, 1));
    if (isFar) return this.#drawOverview(machines);
    const carriers = machines.filter(({ kind }) => carries(kind));
    for (const belt of carriers) this.#drawBelt(belt, moment.treads);
    for (const belt of carriers) this.#drawCargo(belt, moment.phase);
    for (const machine of machines) if (machine.kind !== "belt") this.#drawMachine(machine, moment);
    for (const machine of machines) if (machine.meetsFedBelt) this.#stampProblem(machine, "m");
    this.#drawHub(moment.state);
  }

  /** @param {Rect} visible @param {boolean} isFar */
  #drawGround({ x1, y1, x2, y2 }, isFar) {
    const { pen } = this;
    const { origin, tilePixels } = this.#camera;
    const edge = (/** @type {number} */ tile) => Math.round((tile - 0.5) * tilePixels);
    const [left, right] = [Math.max(x1, -MAP_EDGE), Math.min(x2, MAP_EDGE) + 1];
    const [top, bottom] = [Math.max(y1, -MAP_EDGE), Math.min(y2, MAP_EDGE) + 1];
    if (left > x1 || top > y1 || right <= x2 || bottom <= y2) {
      pen.fillStyle = INK.beyond;
      pen.fillRect(0, 0, pen.canvas.width, pen.canvas.height);
    }
    const [width, height] = [edge(right) - edge(left), edge(bottom) - edge(top)];
    posed(pen, origin, () => {
      pen.fillStyle = INK.ground;
      pen.fillRect(edge(left), edge(top), width, height);
      for (const every of isFar ? [16] : [1, 16]) {
        const first = (/** @type {number} */ tile) => Math.ceil((tile - 8) / every) * every + 8;
        pen.fillStyle = every === 1 ? INK.grid : INK.majorGrid;
        for (let x = first(left); x <= right; x += every) pen.fillRect(edge(x), edge(top), 1, height);
        for (let y = first(top); y <= bottom; y += every) pen.fillRect(edge(left), edge(y), width, 1);
      }
    });
  }

  /** @param {(Rect & {item: string})[]} deposits @param {boolean} isFar */
  #drawDeposits(deposits, isFar) {
    for (const { item, x1, y1, x2, y2 } of deposits) {
      const side = x2 - x1 + 1;
      const paint = (/** @type {Pen} */ pen) => drawDeposit(pen, item, side, isFar, this.#hasLetters);
      const sprite = this.sprites.get(`${item} ${side} ${isFar}`, side, side + 1, paint, this.#hasLetters);
      this.sprites.stamp(sprite, (x1 + x2) / 2, (y1 + y2) / 2);
    }
  }

  /** @param {Machine[]} machines */
  #drawOverview(machines) {
    this.onMap((pen) => {
      for (const machine of machines) {
        pen.fillStyle = BODY_COLOURS[machine.kind];
        if (carries(machine.kind)) traceBelt(pen, machine);
        else pen.fillRect(...boxOf(machine.bounds));
      }
      slab(pen, INK.gold, [-1.5, -1.5, 3, 3], 0.4);
      const size = 11 / this.#camera.zoom;
      write(pen, "HUB", { y: -1.5 - size, size, colour: INK.dark, backing: INK.gold });
    });
  }

  /** @param {Machine} belt @param {number} phase */
  #drawBelt(belt, phase) {
    const sprite = this.sprites.get((belt.from ?? belt.kind) + belt.facing, 1, 1, (pen) => drawBelt(pen, belt, phase), phase);
    this.sprites.stamp(sprite, belt.x, belt.y);
  }

  /** A belt's two slots lie a quarter and three quarters along it. @param {Machine} belt @param {number} phase */
  #drawCargo(belt, phase) {
    const slots = belt.kind === "tunnel_in" ? 1 : 2;
    for (let slot = 0; slot < slots; slot++) {
      const item = belt.items[slot];
      if (!item) continue;
      const start = slot === 1 ? 0.75 : belt.followsMachine ? UNDER_MACHINE : 0.25;
      const along = belt.moves[slot] ? start + (0.75 + slot / 2 - start) * phase : start;
      const carrier = (along > 1 && belt.ahead) || belt;
      const { x, y } = pointAlong(carrier, carrier === belt ? along : along - 1);
      this.#stampItem(item, carrier.x + x, carrier.y + y);
    }
  }

  /** @param {string} item @param {number} x @param {number} y */
  #stampItem(item, x, y) {
    const paint = (/** @type {Pen} */ pen) =>
      posed(pen, { scale: ITEM_RADIUS }, () => drawItem(pen, item, this.#hasLetters));
    this.sprites.stamp(this.sprites.get(item, 0.56, 0.56, paint, this.#hasLetters), x, y);
  }

  /** @param {Machine} machine @param {Moment} moment */
  #drawMachine(machine, { cycle, deposits }) {
    const { sprites } = this;
    const { kind, facing, setting, activity, stored } = machine;
    const { x1, y1, x2, y2 } = machine.bounds;
    const [x, y] = [(x1 + x2) / 2, (y1 + y2) / 2];
    const [width, height] = [x2 - x1 + 1 + SHADOW_ROOM, y2 - y1 + 1 + SHADOW_ROOM];
    sprites.stamp(sprites.get(`${kind} ${facing}`, width, height, (pen) => shadowed(pen, () => drawBody(pen, machine))), x, y);
    const pose = activity === "w" ? cycle : 0;
    const emblem = (/** @type {Pen} */ pen) => drawEmblem(pen, machine, pose);
    sprites.stamp(sprites.get(`${kind} ${setting} ${pose > 0}`, 0.8, 0.8, emblem, pose), x, y);
    const mined = kind === "miner" && deposits.itemAt(machine);
    if (mined) this.#stampItem(mined, x, y);
    if (kind === "storage") this.onMap((pen) => posed(pen, { x, y }, () => drawGauge(pen, stored)));
    if (activity in PROBLEMS) this.#stampProblem(machine, activity);
  }

  /** @param {Machine} machine @param {string} letter */
  #stampProblem({ bounds }, letter) {
    this.sprites.stamp(this.sprites.get(letter, 0.5, 0.5, (pen) => drawProblem(pen, letter)), bounds.x2 + 0.3, bounds.y1 - 0.3);
  }

  /** @param {State} state */
  #drawHub(state) {
    const paint = (/** @type {Pen} */ pen) => shadowed(pen, () => drawHub(pen, state, this.#hasLetters));
    const version = [state.chapter, state.delivered_total, state.goals.map(({ have }) => have), this.#hasLetters];
    this.sprites.stamp(this.sprites.get("hub", 3 + SHADOW_ROOM, 3 + SHADOW_ROOM, paint, version.join()), 0, 0);
  }
}

/** @param {Pen} pen @param {string} item @param {number} side @param {boolean} isFar @param {boolean} hasLetters */
function drawDeposit(pen, item, side, isFar, hasLetters) {
  const inner = side - 0.08;
  // Coal is as dark as the ground, so it lies on a pale bed.
  const isCoal = item === COAL;
  slab(pen, `${tintOf(item)}${isCoal ? "b0" : "26"}`, [-inner / 2, -inner / 2, inner, inner], 0.22);
  outline(pen, `${tintOf(item)}66`, 0.04);
  if (isFar) return posed(pen, { scale: side * 0.45 }, () => drawItem(pen, item, hasLetters));
  for (let tile = 0; tile < side * side; tile++) {
    const [x, y] = [(tile % side) - (side - 1) / 2, Math.floor(tile / side) - (side - 1) / 2];
    posed(pen, { x, y, scale: 0.3, alpha: isCoal ? 1 : 0.62 }, () => drawItem(pen, item, hasLetters));
  }
  write(pen, describe(item).toUpperCase(), { y: side / 2 + 0.24, size: 0.27, colour: INK.muted });
}

/** @param {Pen} pen @param {number} stored */
function drawGauge(pen, stored) {
  slab(pen, INK.dark, [-0.4, 0.36, 0.8, 0.26], 0.08);
  slab(pen, "#2f7d57", [-0.37, 0.39, (0.74 * stored) / STORAGE_CAPACITY, 0.2], 0.05);
  write(pen, String(stored), { y: 0.49, size: 0.18 });
}
