// Dragging: the path behind the mouse, and the belts and tunnels that it lays or the machines that it erases.

import { beside, isHub, isSame, opposite, towards } from "./geometry.js";
import { offeredSides, takerSide, withBuilt } from "./orient.js";
import { bent, entryOf, faultOf, planPaste } from "./plan.js";

/** @import {Direction, Point} from "./geometry.js" */
/** @import {Placement} from "./kinds.js" */
/** @import {Ground} from "./orient.js" */
/** @import {Ghost, Plan, Site} from "./plan.js" */

const MAX_PATH = 1024;
const MAX_SWEPT = 4096;
/** The furthest that a tunnel's exit may be from its entrance. */
export const TUNNEL_REACH = 6;

/** Extends a path to a tile, filling in skipped tiles. Going back shortens it. @param {Point[]} path @param {Point} to */
export function extended(path, to) {
  const tiles = [...path];
  for (let end = tiles[tiles.length - 1]; !isSame(end, to); ) {
    end = beside(end, towards(end, to));
    const visited = tiles.findIndex((tile) => isSame(tile, end));
    if (visited >= 0) tiles.length = visited + 1;
    else tiles.push(end);
  }
  return tiles.slice(0, MAX_PATH);
}

/** Two straight runs with one corner, setting out the way the path did. @param {Point[]} path @param {Point} to */
export function cornered(path, to) {
  const [from, second = to] = path;
  const isAcross = ["east", "west"].includes(towards(from, second));
  return extended(extended([from], isAcross ? { x: to.x, y: from.y } : { x: from.x, y: to.y }), to);
}

/** Every tile that an eraser has passed over, the latest last. @param {Point[]} path @param {Point} to */
export function swept(path, to) {
  const stroke = extended(path.slice(-1), to);
  return [...path.filter((tile) => !stroke.some((again) => isSame(again, tile))), ...stroke].slice(-MAX_SWEPT);
}

/**
 * @param {Site} site
 * @param {Point[]} dragged two tiles or more
 * @param {{tunnels: boolean, orients: boolean}} choices whether to go under what is in the way, and whether
 *   the last belt turns to its neighbours
 * @returns {Plan}
 */
export function planPath(site, dragged, { tunnels, orients }) {
  const { world } = site;
  const path = trimmed(world, dragged);
  if (path.every((tile) => isSolid(world, tile))) return { ghosts: [] };
  const steps = path.map((tile, at) => (at + 1 < path.length ? towards(tile, path[at + 1]) : towards(path[at - 1], tile)));
  const crossings = findCrossings(world, path, steps);
  const dug = tunnels ? crossings : [];
  const last = path.length - 1;

  /** @type {Ghost[]} */
  const ghosts = [];
  path.forEach((tile, at) => {
    const [entrance, exit] = dug.find(([entrance, exit]) => entrance <= at && at <= exit) ?? [];
    const kind = at === entrance ? "tunnel_in" : at === exit ? "tunnel_out" : "belt";
    const isUnderground = entrance !== undefined && kind === "belt";
    if (isUnderground || ((at === 0 || at === last) && isSolid(world, tile))) return;
    /** @type {Placement} */
    const machine = { ...tile, kind, facing: steps[at] };
    if (at === last && kind === "belt" && orients) machine.facing = lastFacing(world, ghosts, machine);
    ghosts.push({ ...machine, fault: world.at(tile)?.kind === "belt" ? undefined : faultOf(site, machine) });
  });

  const lay = { type: "lay_belt", path: path.map(({ x, y }) => [x, y]), ...(!orients && { facing: steps[last] }) };
  const miner = turnedMiner(world, path[0], steps[0]);
  const all = [...miner, ...ghosts];
  const command = dug.length + miner.length > 0 ? rebuilding(world, all) : lay;
  return { ghosts: bent(world, all), command, crossings: crossings.length, joinsBelts: joinsBelts(world, ghosts) };
}

/**
 * An entrance where a drag began and an exit where it ended, with more of both between them if that is too far.
 * @param {Site} site @param {Point} from @param {Point} to
 * @returns {Plan}
 */
export function planTunnel(site, from, to) {
  const facing = towards(from, to);
  const length = Math.min(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)), MAX_PATH);
  /** @type {Placement[]} */
  const ends = [];
  for (let entrance = 0; entrance < length; ) {
    // The last tunnel needs two tiles of its own.
    const exit = length - entrance <= TUNNEL_REACH ? length : Math.min(entrance + TUNNEL_REACH, length - 2);
    ends.push({ ...beside(from, facing, entrance), kind: "tunnel_in", facing }, { ...beside(from, facing, exit), kind: "tunnel_out", facing });
    entrance = exit + 1;
  }
  const missing = ends.filter((end) => !stands(site.world, end));
  return missing.length > 0 ? planPaste(site, missing, { x: 0, y: 0 }, "north") : { ghosts: [] };
}

/** @param {Ground} world @param {Placement} machine */
const stands = (world, machine) => world.at(machine)?.kind === machine.kind && world.at(machine)?.facing === machine.facing;

/** Whether two lines would run into one of these belts, or into the belt after them. @param {Ground} world @param {Placement[]} laid */
function joinsBelts(world, laid) {
  const ground = withBuilt(world, laid);
  const after = laid.slice(-1).map((last) => ground.at(beside(last, last.facing)));
  return [...laid, ...after].some((belt) => belt?.kind === "belt" && offeredSides(ground, belt).length > 1);
}

/** @param {Ground} world @param {Point} tile */
const isSolid = (world, tile) => isHub(tile) || (world.at(tile)?.kind ?? "belt") !== "belt";

/**
 * A drag may start and end deep inside the hub or a machine, but a path has one such tile at each end. It ends at the
 * hub, however far the drag overshoots.
 * @param {Ground} world @param {Point[]} dragged
 */
function trimmed(world, dragged) {
  const arrival = dragged.findIndex((tile, at) => at > 0 && isHub(tile) && !isHub(dragged[at - 1]));
  const path = arrival < 0 ? dragged : dragged.slice(0, arrival + 1);
  const isOpen = path.map((tile) => !isSolid(world, tile));
  return path.slice(Math.max(isOpen.indexOf(true) - 1, 0), isOpen.lastIndexOf(true) + 2);
}

/**
 * Where a tunnel would take the path under machines and other belts.
 * @param {Ground} world @param {Point[]} path @param {Direction[]} steps
 * @returns {[number, number][]} the places in the path of each entrance and exit
 */
function findCrossings(world, path, steps) {
  const isFree = (/** @type {number} */ at) => at < path.length && !world.at(path[at]) && !isHub(path[at]);
  /** @type {[number, number][]} */
  const crossings = [];
  for (let entrance = 0; entrance < path.length; entrance++) {
    if (!isFree(entrance) || isFree(entrance + 1)) continue;
    let exit = entrance + 1;
    // A single free tile between two obstacles has no room for both an exit and an entrance.
    const isExit = () => isFree(exit) && (isFree(exit + 1) || !isFree(exit + 2));
    while (exit < path.length && !isExit()) exit++;
    const facing = steps[entrance];
    const isStraight = steps.slice(Math.max(entrance - 1, 0), exit + 1).every((step) => step === facing);
    const isCrossed = path
      .slice(entrance + 1, exit)
      .some((tile) => isSolid(world, tile) || ![undefined, facing, opposite(facing)].includes(world.at(tile)?.facing));
    if (exit === path.length || exit - entrance > TUNNEL_REACH || !isStraight || !isCrossed) continue;
    crossings.push([entrance, exit]);
    entrance = exit;
  }
  return crossings;
}

/** @param {Ground} world @param {Placement[]} laid @param {Placement} belt facing the way of the last step */
function lastFacing(world, laid, belt) {
  const kept = world.at(belt)?.facing;
  if (kept && kept !== opposite(belt.facing)) return kept;
  return takerSide(withBuilt(world, laid), belt, belt.facing) ?? belt.facing;
}

/** A miner that feeds nothing turns to the belt drawn from it. */
function turnedMiner(/** @type {Ground} */ world, /** @type {Point} */ start, /** @type {Direction} */ facing) {
  const miner = world.at(start);
  if (miner?.kind !== "miner" || miner.facing === facing) return [];
  const ahead = beside(miner, miner.facing);
  const isFeeding = isHub(ahead) || (world.at(ahead)?.kind ?? "miner") !== "miner";
  return isFeeding ? [] : [{ ...entryOf(miner), facing }];
}

/** `lay_belt` can neither dig nor turn a miner. @param {Ground} world @param {Ghost[]} ghosts */
function rebuilding(world, ghosts) {
  const machines = ghosts.filter((ghost) => !stands(world, ghost)).map(entryOf);
  return { type: "rebuild", remove: machines.filter((machine) => world.at(machine)).map(({ x, y }) => [x, y]), machines };
}
