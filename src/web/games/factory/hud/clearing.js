// Moves the map when a panel would cover what the player is meant to look at.

/** @import {Surface} from "../draw/surface.js" */
/** @import {Rect} from "../model/geometry.js" */

const PANELS = ".factory-top .panel, .factory-dock > *";
const MARGIN_PIXELS = 6;

/** @param {Surface} surface @param {HTMLElement} hud which lies exactly over the canvas @param {Rect} tiles */
export function uncover({ camera }, hud, tiles) {
  const origin = hud.getBoundingClientRect();
  const box = camera.boxOf(tiles);
  const panels = [...hud.querySelectorAll(PANELS)]
    .map((panel) => panel.getBoundingClientRect())
    .filter(({ left, right, height }) => height > 0 && left - origin.left < box.right && right - origin.left > box.left)
    .map(({ top, bottom }) => ({ top: top - origin.top, bottom: bottom - origin.top }));
  if (!panels.some(({ top, bottom }) => top < box.bottom && bottom > box.top)) return;

  const isAbove = (/** @type {{top: number}} */ { top }) => top < camera.height / 3;
  const ceiling = Math.max(0, ...panels.filter(isAbove).map(({ bottom }) => bottom)) + MARGIN_PIXELS;
  const floor = Math.min(camera.height, ...panels.filter((panel) => !isAbove(panel)).map(({ top }) => top)) - MARGIN_PIXELS;
  if (floor > ceiling) camera.zoomBy(Math.min(1, (floor - ceiling) / (box.bottom - box.top)));
  const { top, bottom } = camera.boxOf(tiles);
  camera.scroll(0, Math.max(bottom - floor, 0) + Math.min(top - ceiling, 0));
}
