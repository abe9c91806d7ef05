// Pictures, meters and words that several panels share.

import { el, svg } from "../../../lib/dom.js";
import { options } from "../../../lib/options.js";
import { keys } from "../keys.js";
import { drawItem } from "../draw/item-art.js";
import { drawMachine } from "../draw/machine-art.js";
import { penOf, posed } from "../../../lib/pen.js";
import { boundsOf } from "../model/geometry.js";
import { describe } from "../model/items.js";
import { tilesOf } from "../model/kinds.js";
import { bent } from "../model/plan.js";
import { World } from "../model/world.js";
import { liveText, watch } from "./live.js";

/** @import {Kind, Placement} from "../model/kinds.js" */

const PICTURE_PIXELS = 216;

/** Strokes on a grid of 24. */
const ICONS = {
  upgrades: "M6 12l6-6 6 6M6 19l6-6 6 6",
  statistics: "M5 20v-7M12 20V4M19 20V9",
  blueprints: "M4 4h16v16H4zM4 11h8v9M12 7v1M16 14h4",
  saves: "M5 4h11l4 4v12H5zM9 4v5h6M9 20v-6h7v6",
  menu: "M4 6h16M4 12h16M4 18h16",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 0 1 0 10h-2",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h2",
  pause: "M9 5v14M15 5v14",
  resume: "M8 5l11 7-11 7z",
  go_to_hub: "M3 12l9-8 9 8M6 10v10h12V10",
  select: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M11 4h2M11 20h2M4 11v2M20 11v2",
  erase: "M9 20l-5-5L15 4l6 6-10 10zM9 10l6 6M11 20h9",
  lock: "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const attributes = { class: "factory-icon", "data-icon": name, viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

/** @param {string} item */
export function itemPicture(item) {
  const [size, words] = [PICTURE_PIXELS, describe(item)];
  const canvas = el("canvas", { class: "factory-item", height: size, role: "img", "aria-label": words, title: words });
  const paint = (/** @type {boolean} */ hasLetters) => {
    canvas.width = size;
    const pen = penOf(canvas);
    posed(pen, { x: size / 2, y: size / 2, scale: size * 0.38 }, () => drawItem(pen, item, hasLetters));
  };
  return watch(canvas, () => options.letters, paint);
}

/** @param {Placement[]} machines */
export function layoutPicture(machines) {
  const size = PICTURE_PIXELS;
  const canvas = el("canvas", { class: "factory-picture", width: size, height: size, "aria-hidden": "true" });
  const pen = penOf(canvas);
  const { x1, y1, x2, y2 } = boundsOf(machines.flatMap(tilesOf));
  const scale = size / Math.max(x2 - x1 + 1, (y2 - y1 + 1) * 1.3);
  for (const machine of bent(new World(), machines)) {
    const own = boundsOf(tilesOf(machine));
    const x = (size + (own.x1 + own.x2 - x1 - x2) * scale) / 2;
    const y = (size + (own.y1 + own.y2 - y1 - y2) * scale) / 2;
    posed(pen, { x, y, scale }, () => drawMachine(pen, machine));
  }
  return canvas;
}

/** @param {Kind} kind */
export const kindPicture = (kind) => layoutPicture([{ kind, x: 0, y: 0, facing: "north" }]);

/** A bar with its count in figures. @param {string} label @param {() => {have: number, need: number}} read */
export function meter(label, read) {
  const bar = watch(el("progress", { "aria-label": label }), read, ({ have, need }, bar) => {
    [bar.max, bar.value] = need > 0 ? [need, have] : [1, 1];
    bar.classList.toggle("full", have >= need);
  });
  const figures = () => {
    const { have, need } = read();
    return `${have} / ${need}${have >= need ? " ✓" : ""}`;
  };
  return el("div", { class: "factory-meter" }, bar, liveText(el("span"), figures));
}

/** The key that an action has now. @param {string} action */
export const keyCap = (action) => liveText(el("kbd"), () => keys.label(action));

/** A large figure over its name. @param {string} name @param {() => string | number} read */
export function figure(name, read) {
  const value = liveText(el("strong"), () => read().toLocaleString("en"));
  return el("div", { class: "factory-figure" }, value, el("small", {}, name));
}
