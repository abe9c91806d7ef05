// The factory screen: the board, with its panels laid over it.

import { el } from "../../lib/dom.js";
import { onOptions, options } from "../../lib/options.js";
import { load, save } from "../../lib/storage.js";
import { INK } from "./draw/ink.js";
import { drawCompass, drawCursor, drawFrame, drawGhosts, drawInHand, drawPorts, drawTints, drawTrail } from "./draw/overlay.js";
import { Surface } from "./draw/surface.js";
import { Feed } from "./feed.js";
import { announcements } from "./hud/announcements.js";
import { uncover } from "./hud/clearing.js";
import { controls } from "./hud/controls.js";
import { goalsPanel } from "./hud/goals.js";
import { Guide } from "./hud/guide.js";
import { hints } from "./hud/hints.js";
import { live, liveText, refreshLive } from "./hud/live.js";
import { toolbar } from "./hud/toolbar.js";
import { actionsOf } from "./input/actions.js";
import { Builder } from "./input/builder.js";
import { Edits } from "./input/edits.js";
import { Keyboard } from "./input/keyboard.js";
import { Pointers } from "./input/pointer.js";
import { HUB, boundsOf, clamp } from "./model/geometry.js";
import { CIRCLE } from "./model/items.js";
import { bent, freePlaceFor } from "./model/plan.js";
import { World } from "./model/world.js";
import { playMusic } from "./sound.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {Point} from "./model/geometry.js" */

/** The share of the screen's width and height that the panels leave clear. */
const CLEAR = { across: 0.85, down: 0.5 };
const FIRST_ZOOM = { least: 12, centred: 32, most: 56 };
/** How far down the screen a finger's ghost waits, between the panels. */
const MIDDLE_DOWN = 0.42;
const ANIMATION_MS = 900;

/** Refusals and other players speak of tiles by their numbers. @param {Point | undefined} tile */
const placeOf = (tile) => (tile ? `${tile.x}, ${tile.y}` : "");

/** @param {HTMLElement} root @param {Table} table @returns {() => void} a function that takes the screen away */
export function mount(root, table) {
  const life = new AbortController();
  new Game(table).start(root, life.signal);
  return () => life.abort();
}

/** The parts of the screen, which reach each other through it. */
export class Game {
  surface = new Surface("The factory. Escape opens the menu, which lists the controls.");
  #element = el("div", { class: "factory" }, this.surface.canvas);
  /** These two wait until the feed is ready. @type {Keyboard | undefined} */
  #keyboard;
  /** @type {Guide | undefined} */
  guide;
  // A click on a button leaves the keys with the board.
  #hud = el("div", { class: "factory-hud", onmousedown: (/** @type {Event} */ event) => event.preventDefault() });
  /** What the map was last moved clear of the panels for. */
  #uncovered = "";
  /** Others go on seeing the cursor there after it has left the board. @type {Point | undefined} */
  #lastPointed;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    /** @type {Feed} */
    this.feed = new Feed(table, () => this.builder.changed());
    this.edits = new Edits(table, this.feed);
    /** @type {Builder} */
    this.builder = new Builder(table, this.feed, this.edits, () => this.surface.wake());
    this.pointers = new Pointers(this.surface, this.builder);
    this.actions = actionsOf(this);
  }

  /** @param {HTMLElement} root @param {AbortSignal} signal */
  start(root, signal) {
    const { surface, feed } = this;
    root.append(this.#element);
    surface.canvas.focus({ preventScroll: true });
    this.#element.addEventListener("pointerdown", (event) => (this.builder.isTouch = event.pointerType === "touch"), { capture: true });
    this.#hud.addEventListener("click", (event) => this.pointers.isEcho(event) && event.stopPropagation(), { capture: true });
    // A browser allows few connections to one host, so a hidden tab gives its stream back.
    document.addEventListener("visibilitychange", () => document.hidden && feed.stop(), { signal });
    signal.addEventListener("abort", onOptions(() => surface.wake()));
    signal.addEventListener("abort", () => {
      feed.stop();
      this.#element.remove();
      refreshLive();
    });
    playMusic(signal);
    surface.run(signal, { step: (seconds) => this.#step(seconds, signal), draw: () => this.#draw() });
  }

  /** Looks where the player last looked in this game, or else at the hub and the nearest circles. @param {AbortSignal} signal */
  #aimCamera(signal) {
    const { camera } = this.surface;
    const store = `factory.view.${this.table.id}`;
    const { x1, y1, x2, y2 } = this.feed.deposits.nearest(CIRCLE) ?? HUB;
    const [x, y] = [Math.max(-x1, x2) + 0.5, Math.max(-y1, y2) + 0.5];
    const zoom = Math.min((camera.width * CLEAR.across) / (2 * x), (camera.height * CLEAR.down) / (2 * y));
    // Far circles are shown by moving half way to them, where the view can be twice as close.
    const halfWay = { x: (x1 + x2) / 4, y: (y1 + y2) / 4, zoom: clamp(zoom * 1.7, FIRST_ZOOM.least, FIRST_ZOOM.most) };
    Object.assign(camera, load(store, zoom >= FIRST_ZOOM.centred ? { x: 0, y: 0, zoom: Math.min(zoom, FIRST_ZOOM.most) } : halfWay));
    const remember = () => save(store, { x: camera.x, y: camera.y, zoom: camera.zoom });
    addEventListener("pagehide", remember, { signal });
    signal.addEventListener("abort", remember);
  }

  /** @param {number} seconds @param {AbortSignal} signal */
  #step(seconds, signal) {
    const { surface, feed, builder } = this;
    const scroll = this.#keyboard?.scrollIn(Math.min(seconds, 0.1));
    if (scroll) {
      surface.camera.scroll(scroll.x, scroll.y);
      this.pointers.repoint();
    }
    feed.follow(surface.camera, seconds);
    if (!feed.isReady) return;
    if (!this.#keyboard) {
      this.#aimCamera(signal);
      this.#addControls(signal);
    }
    builder.middle = surface.camera.tileAt({ x: surface.camera.width / 2, y: surface.camera.height * MIDDLE_DOWN });
    this.#lastPointed = builder.hover ?? this.#lastPointed;
    if (this.#lastPointed) feed.point(this.#lastPointed, builder.holds);
    if (feed.playback.isRunning && !surface.camera.isFar) surface.wake();
    surface.canvas.classList.toggle("holding", builder.tool !== undefined);
    refreshLive();
    this.#keepInSight();
  }

  /** A machine that a finger has selected, or else what the guide points at, once for each. */
  #keepInSight() {
    const { surface, builder, guide } = this;
    const selected = builder.isTouch && builder.target ? builder.selection : undefined;
    const wanted = JSON.stringify([selected, guide?.step, surface.camera.height]);
    if (wanted === this.#uncovered || builder.drag) return;
    this.#uncovered = wanted;
    const tiles = selected ?? guide?.step?.area ?? (guide?.step?.trail && boundsOf([guide.step.trail]));
    if (tiles) uncover(surface, this.#hud, tiles);
    surface.wake();
  }

  /** @param {AbortSignal} signal */
  #addControls(signal) {
    this.#keyboard = new Keyboard(this, this.actions, signal);
    this.guide = new Guide(this);
    const paused = live(el("div", { class: "factory-paused" }), () => this.feed.state.paused, (is) => is && "Paused");
    this.#hud.append(
      el("div", { class: "factory-top" }, goalsPanel(() => this.feed.state), controls(this)),
      paused,
      liveText(el("small", { class: "factory-place", "aria-hidden": "true" }), () => placeOf(this.builder.hover)),
      announcements(this, signal),
      el("div", { class: "factory-dock" }, this.guide.element, hints(this), toolbar(this)),
    );
    this.#element.prepend(this.#hud);
  }

  #draw() {
    const { scene, camera } = this.surface;
    const { world, deposits, playback, cursors } = this.feed;
    const { state, phase, isRunning } = playback;
    if (!state || !this.#keyboard) return;
    const isAnimated = isRunning && !options.reducedMotion;
    const cycle = isAnimated ? (performance.now() / ANIMATION_MS) % 1 : 0;
    const treads = options.reducedMotion ? 0 : phase;
    scene.draw({ world, deposits, state, phase, treads, cycle, hasLetters: options.letters });

    const { plan, pending, marquee, doomed, hover, tool, drag, holds, isTouch, middle } = this.builder;
    // A machine just built is under the mouse, and need not be covered by a red ghost of the next.
    const isOnItsLike = hover && tool !== "belt" && plan.ghosts.length === 1 && world.at(hover)?.kind === tool;
    const ghosts = isOnItsLike || (pending.size > 0 && !drag) ? [] : plan.ghosts;
    // A finger hovers over no tile, so its machine waits on free ground, where Turn can be seen to turn it.
    const isWaiting = isTouch && !hover && holds?.tool === "build";
    const inHand = isWaiting ? [freePlaceFor(world, { ...middle, ...holds, setting: this.builder.subject?.setting })] : [];
    const theirs = [...cursors.values()].flatMap(({ shown, holds }) => (holds?.tool === "build" ? { ...shown, ...holds } : []));
    drawGhosts(scene, [...[...pending].flat(), ...ghosts, ...bent(new World(), [...inHand, ...theirs])]);
    scene.onMap((pen) => {
      const { area, trail } = this.guide?.step ?? {};
      if (area) drawFrame(pen, area, INK.gold);
      if (trail && !drag) drawTrail(pen, trail, { x: 0, y: 0 });
      if (ghosts.length > 0 && tool !== "paste") drawPorts(pen, ghosts[ghosts.length - 1]);
      for (const ghost of inHand) {
        drawPorts(pen, ghost);
        drawInHand(pen, ghost, camera.zoom);
      }
      if (marquee) drawTints(pen, world.within(marquee).map(({ bounds }) => bounds), `${INK.select}44`);
      if (marquee) drawFrame(pen, marquee, INK.select);
      drawTints(pen, doomed.map(({ bounds }) => bounds), `${INK.bad}99`);
      for (const [player, { shown, holds }] of cursors) drawCursor(pen, shown, camera.zoom, { player, name: this.table.nameOf(player), holds });
      drawCompass(pen, camera, HUB, "HUB");
      if (area) drawCompass(pen, camera, area, "MINE");
    });
  }
}
