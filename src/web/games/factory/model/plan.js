// Turns what the player is about to do into ghosts to show and one command to send, which one undo takes back.

import { isHub, isOnMap, keyOf, offsetFrom, opposite, quartersOf, turned } from "./geometry.js";
import { KINDS, tilesOf } from "./kinds.js";
import { fedSide, withBuilt } from "./orient.js";

/** @import {Direction, Point} from "./geometry.js" */
/** @import {Kind, Placement} from "./kinds.js" */
/** @import {Ground} from "./orient.js" */
/** @import {Deposits} from "./deposits.js" */

/**
 * @typedef {{world: Ground, deposits: Deposits, unlocked: Kind[]}} Site
 * @typedef {Placement & {fault?: string}} Ghost `fault` says in words why it cannot be built.
 * @typedef {{type: string} & Record<string, unknown>} Command
 * @typedef {{ghosts: Ghost[], command?: Command, crossings?: number, joinsBelts?: boolean}} Plan
 */

/** Offsets, nearest first. A screen has more room across than down. */
const NEARBY = [0, 1, -1]
  .flatMap((y) => [-4, -3, -2, -1, 0, 1, 2, 3, 4].map((x) => ({ x, y })))
  .sort((a, b) => Math.hypot(a.x, 4 * a.y) - Math.hypot(b.x, 4 * b.y));

/** The fields of a machine that a command takes. @param {Placement} machine @returns {Placement} */
export const entryOf = ({ kind, x, y, facing, setting }) => ({ kind, x, y, facing, ...(setting && { setting }) });

/** Why the server would refuse this machine, if it would. @param {Site} site @param {Placement} machine */
export function faultOf({ world, deposits, unlocked }, machine) {
  const { name, chapter } = KINDS[machine.kind];
  const tiles = tilesOf(machine);
  if (!unlocked.includes(machine.kind)) return `${name}: finish chapter ${chapter} first`;
  if (!tiles.every(isOnMap)) return "That is off the map";
  if (tiles.some(isHub)) return "The hub is in the way";
  if (tiles.some((tile) => world.at(tile))) return "Another machine is in the way";
  if (machine.kind === "miner" && !deposits.itemAt(machine)) return "A miner must stand on a deposit";
  return undefined;
}

/** The machine on the nearest free ground, if there is some close by. @param {Ground} world @param {Placement} machine */
export function freePlaceFor(world, machine) {
  const isFree = (/** @type {Point} */ tile) => !isHub(tile) && !world.at(tile);
  const places = NEARBY.map(({ x, y }) => ({ ...machine, x: machine.x + x, y: machine.y + y }));
  return places.find((place) => tilesOf(place).every(isFree)) ?? machine;
}

/** Gives each belt the bend that it would have. @param {Ground} world @param {Ghost[]} ghosts */
export function bent(world, ghosts) {
  const ground = withBuilt(world, ghosts);
  return ghosts.map((ghost) =>
    ghost.kind === "belt" ? { ...ghost, from: fedSide(ground, ghost) ?? opposite(ghost.facing) } : ghost,
  );
}

/** One machine. Over an existing belt, a belt turns it. @param {Site} site @param {Placement} machine @returns {Plan} */
export function planMachine(site, machine) {
  const { x, y, facing } = machine;
  const there = site.world.at(machine);
  if (machine.kind === "belt" && there?.kind === "belt") {
    const command = there.facing === facing ? undefined : { type: "rotate_machine", x, y, facing };
    return { ghosts: bent(site.world, [machine]), command };
  }
  // A belt is dragged from or to such a tile, so pointing at it is no mistake.
  if (machine.kind === "belt" && (there || isHub(machine))) return { ghosts: [] };
  const ghosts = bent(site.world, [{ ...machine, fault: faultOf(site, machine) }]);
  return { ghosts, command: { type: "place_machine", ...entryOf(machine) } };
}

/** @param {Site} site @param {Placement[]} machines @param {Point} origin @param {Direction} facing */
export function planPaste(site, machines, origin, facing) {
  const taken = new Set();
  const ghosts = machines.map((entry) => {
    const place = offsetFrom(origin, facing, entry);
    const machine = { ...entry, ...place, facing: turned(entry.facing, quartersOf(facing)) };
    const keys = tilesOf(machine).map(keyOf);
    const overlap = keys.some((key) => taken.has(key)) ? "The blueprint overlaps itself" : undefined;
    for (const key of keys) taken.add(key);
    return { ...machine, fault: faultOf(site, machine) ?? overlap };
  });
  const command = { type: "paste_blueprint", x: origin.x, y: origin.y, facing, machines };
  return { ghosts: bent(site.world, ghosts), command };
}
