// What the factory's screen and the home screen both say of saves.

import { confirm } from "../../lib/dialog.js";
import { when } from "../../lib/time.js";
import { counted } from "../../lib/words.js";
import { playTime, stageOf } from "./words.js";

/** @import {Save, State} from "./model/wire.js" */
/** @typedef {Save & {isEarlier?: boolean}} Listed */

/** The saves, and the factories that earlier loads replaced, newest first. @param {State} state @returns {Listed[]} */
export function listed({ saves, earlier }) {
  const replaced = earlier.toReversed().map((save, back) => ({ ...save, name: `${back + 2} loads ago`, isEarlier: true }));
  return [...saves, ...replaced].sort((a, b) => b.seq - a.seq);
}

/** @param {Save} save */
export function factsOf(save) {
  return [stageOf(save), `${playTime(save.tick)} played`, counted(save.machines, "machine"), when(save.time)].join(" · ");
}

/** Gives the command that loads it, if the host agrees. @param {Listed} save */
export async function askToLoad({ name, seq, isEarlier }) {
  const consequence = "Everyone's factory goes back to that moment. The present one is kept among the saves, as “before load”.";
  if (!(await confirm(`Load “${name}”?`, consequence, "Load"))) return undefined;
  return isEarlier ? { type: "load_earlier", seq } : { type: "load_game", name };
}
