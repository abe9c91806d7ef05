// Fingers that drag and pinch the board.

import { preventFlings } from "../../../lib/dom.js";

/** @import {Board} from "./board.js" */
/** @import {Point} from "./projection.js" */

/** A finger that moves less than this taps. */
const STILL_PIXELS = 10;

/**
 * @param {Board} board
 * @param {AbortSignal} signal
 * @returns {() => boolean} Whether the latest touch moved the board.
 */
export function followFingers(board, signal) {
  /** @type {Map<number, Point>} */
  const fingers = new Map();
  let travel = 0;
  const hasMoved = () => travel >= STILL_PIXELS;
  /**
   * @param {`pointer${"down" | "move" | "up" | "cancel"}`} type
   * @param {(finger: number, at: Point) => void} handler
   */
  const on = (type, handler) => {
    const listener = (/** @type {PointerEvent} */ event) => {
      if (event.pointerType === "touch") handler(event.pointerId, { x: event.clientX, y: event.clientY });
    };
    board.canvas.addEventListener(type, listener, { signal });
  };
  on("pointerdown", (finger, at) => {
    fingers.set(finger, at);
    // A pinch is never a tap.
    travel = fingers.size > 1 ? Infinity : 0;
  });
  on("pointerup", (finger) => fingers.delete(finger));
  on("pointercancel", (finger) => fingers.delete(finger));
  on("pointermove", (finger, now) => {
    const before = fingers.get(finger);
    if (!before) return;
    const other = [...fingers.values()].find((place) => place !== before);
    fingers.set(finger, now);
    travel += distance(before, now);
    const by = { x: (now.x - before.x) / fingers.size, y: (now.y - before.y) / fingers.size };
    const zoom = other ? distance(now, other) / Math.max(distance(before, other), 1) : 1;
    if (hasMoved()) board.pan(by, zoom);
  });
  preventFlings(board.canvas, hasMoved);
  return hasMoved;
}

/**
 * @param {Point} a
 * @param {Point} b
 */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
