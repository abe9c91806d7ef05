// Mouse, pen and touch on the board: scrolling, zooming, and the drags that build.

import { preventFlings } from "../../../lib/dom.js";
import { isSame } from "../model/geometry.js";

/** @import {Surface} from "../draw/surface.js" */
/** @import {Point} from "../model/geometry.js" */
/** @import {Builder} from "./builder.js" */

/** A press that moves less than this is a click or a tap. */
const STILL_PIXELS = { mouse: 5, touch: 10 };
/** A click this soon after a tap on the board, and this near it, is that tap's own or the second of a double tap. */
const ECHO = { ms: 400, pixels: 24 };
const [LEFT, RIGHT] = [0, 2];

export class Pointers {
  /** Those that are pressed, by id. @type {Map<number, Point>} */
  #pressed = new Map();
  /** Where the mouse is on the board. @type {Point | undefined} */
  #place;
  #isScrolling = false;
  #travel = 0;
  /** The end of the latest press by a finger, in the window. */
  #lifted = { x: 0, y: 0, time: -Infinity };
  #surface;
  #builder;

  /** @param {Surface} surface @param {Builder} [builder] without one, the board can only be looked at */
  constructor(surface, builder) {
    this.#surface = surface;
    this.#builder = builder;
    const { canvas } = surface;
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#release(event));
    canvas.addEventListener("pointercancel", (event) => this.#release(event));
    canvas.addEventListener("pointerleave", () => this.#pointAt(undefined));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    preventFlings(canvas, () => this.#travel >= STILL_PIXELS.touch);
  }

  /** Call it when the map has moved under a mouse that has not. */
  repoint() {
    this.#pointAt(this.#place);
  }

  /** Whether a click was meant for the board, and met a button that the tap itself brought up. @param {MouseEvent} click */
  isEcho({ clientX: x, clientY: y, timeStamp }) {
    return timeStamp - this.#lifted.time < ECHO.ms && distance(this.#lifted, { x, y }) < ECHO.pixels;
  }

  /** @param {Point | undefined} place */
  #pointAt(place) {
    this.#place = place;
    if (!this.#builder?.isPlacingByTouch) this.#builder?.point(place && this.#surface.camera.tileAt(place));
    this.#surface.wake();
  }

  /** @param {PointerEvent} event */
  #press(event) {
    const builder = this.#builder;
    this.#surface.canvas.setPointerCapture(event.pointerId);
    this.#pressed.set(event.pointerId, placeOf(event));
    if (this.#pressed.size > 1) {
      // A second finger turns whatever the first began into a pinch.
      if (builder?.drag) builder.cancel();
      [this.#isScrolling, this.#travel] = [true, Infinity];
      return;
    }
    this.#pointAt(placeOf(event));
    const tool = builder?.tool ?? (event.ctrlKey || event.metaKey ? "select" : undefined);
    [this.#isScrolling, this.#travel] = [false, event.button === LEFT ? 0 : Infinity];
    if (builder && event.button === RIGHT) builder.cancel() || builder.press("erase");
    else if (builder && event.button === LEFT && tool && !builder.isPlacingByTouch) builder.press(tool);
    else this.#isScrolling = true;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const { camera } = this.#surface;
    const [before, now] = [this.#pressed.get(event.pointerId), placeOf(event)];
    // A second button comes as a move. The right one calls off a drag of the left.
    if (event.button === RIGHT && event.buttons === 3 && this.#builder?.drag) this.#builder.cancel();
    if (before) this.#pressed.set(event.pointerId, now);
    if (before) this.#travel += distance(before, now);
    // A finger that trembles on the edge of a tile has not dragged.
    if (event.pointerType === "touch" && this.#travel < STILL_PIXELS.touch) return;
    if (before && this.#isScrolling) {
      const fingers = this.#pressed.size;
      const other = [...this.#pressed.values()].find((place) => place !== now);
      camera.scroll((before.x - now.x) / fingers, (before.y - now.y) / fingers);
      if (other) camera.zoomBy(distance(now, other) / Math.max(distance(before, other), 1), middle(now, other));
    }
    this.#pointAt(this.#pressed.size > 1 ? undefined : now);
  }

  /** @param {PointerEvent} event */
  #release(event) {
    const builder = this.#builder;
    if (!this.#pressed.delete(event.pointerId) || !builder) return;
    const isFinger = event.pointerType === "touch";
    if (isFinger) this.#lifted = { x: event.clientX, y: event.clientY, time: event.timeStamp };
    if (event.type === "pointercancel") return void (builder.drag && builder.cancel());
    if (builder.drag) return builder.release();
    if (!this.#isScrolling || this.#travel >= STILL_PIXELS[isFinger ? "touch" : "mouse"]) return;
    const tile = this.#surface.camera.tileAt(placeOf(event));
    if (!builder.isPlacingByTouch) builder.selectPointed();
    else if (builder.hover && isSame(builder.hover, tile)) builder.place();
    else builder.point(tile);
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32);
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
    const rate = event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.0016;
    this.#surface.camera.zoomBy(Math.exp(-pixels * rate), placeOf(event));
    this.#pointAt(placeOf(event));
  }
}

/** @param {MouseEvent} event */
const placeOf = (event) => ({ x: event.offsetX, y: event.offsetY });
/** @param {Point} a @param {Point} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
/** @param {Point} a @param {Point} b */
const middle = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
