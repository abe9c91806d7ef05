// The machines that the client knows of, with the items in them.

import { beside, boundsOf, keyOf, opposite, overlaps } from "./geometry.js";
import { carries, portsOf, tilesOf } from "./kinds.js";

/** @import {Point, Rect} from "./geometry.js" */
/** @import {Placement} from "./kinds.js" */
/** @import {Frame, Fixture, MachineView, Overview} from "./wire.js" */

/**
 * @typedef {object} Contents
 * @property {Rect} bounds
 * @property {(string | null)[]} items by holder
 * @property {boolean[]} moves by holder: whether the item steps on at the coming beat
 * @property {string} activity a letter, as in a frame
 * @property {number} stored
 * @property {Machine} [ahead] the belt that this belt or tunnel runs on to
 * @property {boolean} [followsMachine] whether this belt starts at a machine's output
 * @property {boolean} [meetsFedBelt] whether an output runs into a belt that takes its items from another side
 * @typedef {Fixture & Contents} Machine
 */

const DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const CHUNK_BITS = 4;
const PROBLEM_LETTERS = { unpaired: "u", wrong_item: "i", blocked: "b", no_fuel: "f" };

export class World {
  /** Every tile of every machine. @type {Map<number, Machine>} */
  #tiles = new Map();
  /** Machines by the 16×16 square of their anchor, so that far ones are never visited. */
  #chunks = /** @type {Map<number, Set<Machine>>} */ (new Map());
  /** In the order of a frame's strings. @type {Machine[]} */
  #ordered = [];
  /** @type {string[]} */
  #palette = [];
  // A frame leaves out a string that has not changed, even if the machines that it describes have.
  #latest = { holders: "", activity: "", stored: /** @type {number[]} */ ([]) };

  /** A world that stands still. @param {MachineView[]} views */
  static of(views) {
    const world = new World();
    for (const { kind, x, y, facing, setting, from, slots = [], problem, job, stored = [] } of views) {
      const machine = world.#add({ kind, x, y, facing, setting, from, holders: slots.length });
      machine.items = slots;
      machine.activity = problem ? PROBLEM_LETTERS[problem] : job ? "w" : ".";
      machine.stored = stored.reduce((sum, [, count]) => sum + count, 0);
    }
    return world;
  }

  /** @param {Point} tile */
  at(tile) {
    return this.#tiles.get(keyOf(tile));
  }

  /** The machines with a tile in the rectangle. @param {Rect} rect */
  within(rect) {
    const found = [];
    for (let y = (rect.y1 - 1) >> CHUNK_BITS; y <= (rect.y2 + 1) >> CHUNK_BITS; y++) {
      for (let x = (rect.x1 - 1) >> CHUNK_BITS; x <= (rect.x2 + 1) >> CHUNK_BITS; x++) {
        for (const machine of this.#chunks.get(keyOf({ x, y })) ?? []) {
          if (overlaps(machine.bounds, rect)) found.push(machine);
        }
      }
    }
    return found;
  }

  /** The first tile, from this one on, that does not pass an item along a belt or a tunnel. @param {Point} tile */
  endOfLine(tile) {
    const passed = new Set();
    for (let belt = this.at(tile); belt?.to && !passed.has(belt); belt = this.at(tile)) {
      passed.add(belt);
      tile = { x: belt.to[0], y: belt.to[1] };
    }
    return tile;
  }

  /** @param {Frame} frame */
  apply({ removed = [], placed = [], palette, holders, activity, stored }) {
    this.#rearrange(removed, placed);
    const isRebuilt = removed.length + placed.length > 0;
    if (isRebuilt) this.#link();
    if (palette) this.#palette.splice(palette.from, Infinity, ...palette.items);
    const latest = this.#latest;
    latest.holders = holders ?? latest.holders;
    latest.activity = activity ?? latest.activity;
    latest.stored = stored ?? latest.stored;
    if (isRebuilt || palette || holders || activity || stored) this.#fill();
  }

  /** Visits only the machines that changed. @param {Overview} overview */
  applyOverview({ removed = [], placed = [] }) {
    const fixtures = placed.flatMap(({ kind, facing, setting, from, at }) =>
      at.map(([x, y]) => ({ kind, x, y, facing, setting, from, holders: 0 })),
    );
    this.#rearrange(removed, fixtures);
  }

  /** @param {[number, number][]} removed @param {Fixture[]} placed */
  #rearrange(removed, placed) {
    for (const [x, y] of removed) this.#remove({ x, y });
    for (const fixture of placed) this.#remove(fixture);
    for (const fixture of placed) this.#add(fixture);
  }

  /** @param {Fixture} fixture */
  #add(fixture) {
    const tiles = tilesOf(fixture);
    /** @type {Machine} */
    const machine = { ...fixture, bounds: boundsOf(tiles), items: [], moves: [], activity: ".", stored: 0 };
    for (const tile of tiles) this.#tiles.set(keyOf(tile), machine);
    const chunk = chunkOf(machine);
    this.#chunks.set(chunk, (this.#chunks.get(chunk) ?? new Set()).add(machine));
    return machine;
  }

  /** @param {Point} anchor */
  #remove(anchor) {
    const machine = this.at(anchor);
    if (!machine) return;
    for (const tile of tilesOf(machine)) this.#tiles.delete(keyOf(tile));
    this.#chunks.get(chunkOf(machine))?.delete(machine);
  }

  #link() {
    const machines = [...this.#chunks.values()].flatMap((chunk) => [...chunk]);
    this.#ordered = machines.sort((a, b) => keyOf(a) - keyOf(b));
    for (const machine of machines) {
      const next = machine.to && this.at({ x: machine.to[0], y: machine.to[1] });
      const feeder = machine.from && this.at(beside(machine, machine.from));
      machine.ahead = next?.kind === "belt" ? next : undefined;
      machine.followsMachine = feeder !== undefined && !carries(feeder.kind);
      machine.meetsFedBelt = !machine.to && portsOf(machine, "outputs").some(({ side, ...tile }) => {
        const belt = this.at(beside(tile, side));
        return belt?.kind === "belt" && belt.facing !== opposite(side) && belt.from !== opposite(side);
      });
    }
  }

  #fill() {
    const { holders, activity, stored } = this.#latest;
    const numbers = decodeNumbers(holders);
    let [nextNumber, nextLetter, nextStorage] = [0, 0, 0];
    for (const machine of this.#ordered) {
      for (let holder = 0; holder < machine.holders; holder++) {
        const number = numbers[nextNumber++];
        machine.items[holder] = number ? this.#palette[(number - 1) >> 1] : null;
        machine.moves[holder] = number > 0 && number % 2 === 0;
      }
      if (machine.kind !== "belt") machine.activity = activity[nextLetter++];
      if (machine.kind === "storage") machine.stored = stored[nextStorage++];
    }
  }
}

/** @param {Placement} machine */
const chunkOf = ({ x, y }) => keyOf({ x: x >> CHUNK_BITS, y: y >> CHUNK_BITS });

/** @param {string} text */
function decodeNumbers(text) {
  const numbers = [];
  let [value, shift] = [0, 0];
  for (const letter of text) {
    const digit = DIGITS.indexOf(letter);
    value |= (digit & 31) << shift;
    shift += 5;
    if (digit >= 32) continue;
    numbers.push(value);
    value = shift = 0;
  }
  return numbers;
}
