// The mouse, fingers and keys, as moves of the cursor and choices.

import { isTyping } from "../../../lib/dom.js";
import { followFingers } from "../board/gestures.js";
import { keys } from "../keys.js";
import { fighterAt, isSame, living } from "../wire.js";

/** @import {Cell} from "../wire.js" */
/** @import {FightScreen} from "./screen.js" */

/** @type {Record<string, [right: number, down: number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {FightScreen} screen
 * @param {AbortSignal} signal
 */
export function listen(screen, signal) {
  const { aim, board } = screen;
  let isTouch = false;
  const hasPanned = followFingers(board, signal);
  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type
   * @param {(event: HTMLElementEventMap[Type]) => void} handler
   */
  const on = (type, handler) => board.canvas.addEventListener(type, handler, { signal });
  on("pointerdown", (event) => (isTouch = event.pointerType === "touch"));
  on("pointermove", (event) => event.pointerType !== "touch" && aim.point(cellUnder(screen, event)));
  on("pointerleave", (event) => event.pointerType !== "touch" && aim.point(null));
  on("click", (event) => {
    const cell = cellUnder(screen, event);
    if (!isTouch) aim.point(cell);
    // A double click acts once.
    if (isTouch ? !hasPanned() && aim.tap(cell) : event.detail < 2) screen.confirm();
  });
  on("contextmenu", (event) => {
    event.preventDefault();
    if (!isTouch) aim.choose(null);
  });
  const onKey = (/** @type {KeyboardEvent} */ event) => {
    if (!isTyping(event) && press(screen, event)) event.preventDefault();
  };
  addEventListener("keydown", onKey, { signal });
}

/**
 * A figure hides the cells behind it. Pointing at it means the fighter, unless only the hidden cell makes sense.
 * @param {FightScreen} screen
 * @param {MouseEvent} event
 */
function cellUnder({ aim, board, fight }, event) {
  const { cell = null, figure } = board.under(event);
  const isOption = (/** @type {Cell | null} */ place) => aim.options.some((option) => isSame(option, place));
  if (!figure || fighterAt(fight, cell)) return cell;
  return isOption(cell) && !isOption(figure) ? cell : figure;
}

/**
 * @param {FightScreen} screen
 * @param {KeyboardEvent} event
 * @returns {boolean} Whether the key meant something.
 */
function press(screen, event) {
  const { aim, board, mine } = screen;
  const action = keys.actionOf(event);
  const isOnBoard = event.target === board.canvas;
  const isArrow = Object.hasOwn(ARROWS, event.key) && !event.altKey && (isOnBoard || event.target === document.body);
  const spell = action?.startsWith("spell_") && mine?.spells[Number(action.slice("spell_".length)) - 1];
  if (isArrow) stepCursor(screen, ARROWS[event.key]);
  else if (action === "next_target") pointAtNext(screen);
  else if (event.repeat) return false;
  else if (spell) screen.choose(spell);
  else if (action === "end_turn") screen.endTurn();
  else if (event.key === "Escape" && aim.choice) aim.choose(null);
  else if (isOnBoard && ["Enter", " "].includes(event.key)) screen.confirm();
  else return false;
  board.canvas.focus({ preventScroll: true });
  return true;
}

/**
 * @param {FightScreen} screen
 * @param {[right: number, down: number]} step On the screen.
 */
function stepCursor(screen, step) {
  const { aim, board, fight, mine } = screen;
  const [dx, dy] = board.isTurned ? step.toReversed() : step;
  const from = aim.cursor ?? (mine?.alive ? mine : living(fight)[0]) ?? { x: 0, y: 0 };
  const to = { x: from.x + dx, y: from.y + dy };
  screen.lookAt(fight.map[to.y]?.[to.x] ? to : from);
}

/**
 * Goes round the living fighters, enemies first.
 * @param {FightScreen} screen
 */
function pointAtNext(screen) {
  const { aim, fight, mine } = screen;
  const fighters = living(fight).sort((a, b) => Number(a.team === mine?.team) - Number(b.team === mine?.team));
  const pointed = fighters.findIndex((fighter) => isSame(fighter, aim.cursor));
  screen.lookAt(fighters[(pointed + 1) % fighters.length] ?? null);
}
