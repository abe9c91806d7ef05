// Times and progress in words.

import { TICKS_PER_SECOND } from "./model/wire.js";

/** As `12:05`, or `1:12:05`. @param {number} ticks */
export function playTime(ticks) {
  const seconds = Math.floor(ticks / TICKS_PER_SECOND);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const padded = (/** @type {number} */ number) => String(number).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${padded(minutes)}` : minutes}:${padded(seconds % 60)}`;
}

/** @param {{chapter: number | null, status: string}} progress */
export function stageOf({ chapter, status }) {
  return chapter ? `Chapter ${chapter}` : status === "won" ? "Campaign complete" : "Sandbox";
}

/** @param {import("../../lib/table.js").Tagged} load a command that loads a save */
export const loadedName = ({ type, name }) => (type === "load_game" ? `“${name}”` : "an earlier factory");
