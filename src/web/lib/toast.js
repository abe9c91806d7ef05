// Short messages that fade by themselves, and that a screen reader speaks.

import { tone } from "./audio.js";
import { el, topLayer } from "./dom.js";
import { messageOf } from "./words.js";

const MAX_SHOWN = 3;
const OFFER_MS = 15_000;
const MARKS = { info: "i", good: "✓", bad: "!", said: "…" };

const tray = document.body.appendChild(el("div", { class: "toasts", role: "status", popover: "manual" }));
tray.showPopover?.();

/**
 * @param {string} text
 * @param {keyof typeof MARKS} [kind]
 */
export function toast(text, kind = "info") {
  show(text, kind, 3000 + 50 * text.length);
}

/**
 * Says what was just done, with a button that takes it back.
 * @param {string} text
 * @param {() => unknown} undo
 */
export function offerUndo(text, undo) {
  offer(text, "Undo", undo, "good");
}

/**
 * A message with a button.
 * @param {string} text
 * @param {string} verb
 * @param {() => unknown} act
 * @param {keyof typeof MARKS} [kind]
 * @returns {() => void} Takes it down early.
 */
export function offer(text, verb, act, kind = "info") {
  const onclick = () => {
    message.remove();
    act();
  };
  const message = show(text, kind, OFFER_MS, el("button", { class: "small", onclick }, verb));
  return () => message.remove();
}

/** Puts the messages where their buttons can be pressed. Call it when a dialog opens or closes. */
export function raiseToasts() {
  topLayer().append(tray);
  tray.togglePopover?.(true);
}

/**
 * @param {string} text
 * @param {keyof typeof MARKS} kind
 * @param {number} milliseconds
 * @param {HTMLElement} [button]
 */
function show(text, kind, milliseconds, button) {
  const mark = el("span", { class: "toast-mark", "aria-hidden": "true" }, MARKS[kind]);
  const message = el("div", { class: `toast ${kind}` }, mark, el("span", {}, text), button);
  for (const shown of [...tray.children]) if (shown.textContent === message.textContent) shown.remove();
  tray.append(message);
  if (tray.children.length > MAX_SHOWN) tray.firstElementChild?.remove();
  const fade = () => (message.querySelector("button:hover, button:focus") ? setTimeout(fade, 1000) : message.remove());
  setTimeout(fade, milliseconds);
  return message;
}

/**
 * Shows why something failed, in words.
 * @param {unknown} problem
 */
export function showProblem(problem) {
  toast(messageOf(problem), "bad");
  tone({ hertz: 196, glideTo: 131, seconds: 0.22, volume: 0.25 });
}
