// Predicts how belts turn and bend, by the server's own rules, so that a ghost shows what will be built.

import { CLOCKWISE, beside, isHub, isSame, keyOf, opposite, turned } from "./geometry.js";
import { portsOf, tilesOf } from "./kinds.js";

/** @import {Direction, Point} from "./geometry.js" */
/** @import {Placement} from "./kinds.js" */
/** @typedef {{at: (tile: Point) => Placement | undefined}} Ground */

/** The ground as it would be with these machines built. @param {Ground} ground @param {Placement[]} machines */
export function withBuilt(ground, machines) {
  const built = new Map(machines.flatMap((machine) => tilesOf(machine).map((tile) => [keyOf(tile), machine])));
  return { at: (/** @type {Point} */ tile) => built.get(keyOf(tile)) ?? ground.at(tile) };
}

/** @param {Ground} ground @param {Point} tile @param {Direction} side @param {"inputs" | "outputs"} which */
function hasPortAgainst(ground, tile, side, which) {
  const across = beside(tile, side);
  const machine = ground.at(across);
  const ports = machine ? portsOf(machine, which) : [];
  return ports.some((port) => isSame(port, across) && port.side === opposite(side));
}

/** The sides from which items come at a belt. It takes them from the first alone. @param {Ground} ground @param {Placement} belt */
export function offeredSides(ground, belt) {
  const sides = [2, 3, 1].map((quarters) => turned(belt.facing, quarters));
  return sides.filter((side) => hasPortAgainst(ground, belt, side, "outputs"));
}

/** The side on which a belt is fed, if it is. @param {Ground} ground @param {Placement} belt @returns {Direction | undefined} */
export const fedSide = (ground, belt) => offeredSides(ground, belt)[0];

/** Away from the first neighbour that feeds this tile. @param {Ground} ground @param {Point} tile */
function straightOn(ground, tile) {
  const side = CLOCKWISE.find((side) => hasPortAgainst(ground, tile, side, "outputs"));
  return side && opposite(side);
}

/**
 * The first side of a tile that would take its items, trying `preferred` before the others.
 * @param {Ground} ground @param {Point} tile @param {Direction} preferred
 */
export function takerSide(ground, tile, preferred) {
  return [preferred, ...CLOCKWISE].find((side) => {
    const across = beside(tile, side);
    const machine = ground.at(across);
    if (machine?.kind === "belt") return machine.facing !== opposite(side) && !fedSide(ground, machine);
    return isHub(across) || hasPortAgainst(ground, tile, side, "inputs");
  });
}

/** The facing that joins a new machine to its neighbours. @param {Ground} ground @param {Placement} machine */
export function autoFacing(ground, machine) {
  const { kind, facing } = machine;
  if (kind === "miner") return takerSide(ground, machine, facing) ?? facing;
  if (kind === "tunnel_out" || kind === "storage") return facing;
  if (kind !== "belt" && hasPortAgainst(ground, machine, opposite(facing), "outputs")) return facing;
  const straight = straightOn(ground, machine) ?? facing;
  return kind === "belt" ? (takerSide(ground, machine, straight) ?? straight) : straight;
}
