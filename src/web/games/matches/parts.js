// Pieces that several of a match's screens show.

import { el, fill } from "../../lib/dom.js";

/** @import {Child} from "../../lib/dom.js" */

/**
 * Rebuilds what is in `parent`. The focus goes back to the control with the same `data-key`, or else stays in `parent`.
 * @param {HTMLElement} parent @param {() => Child} build
 */
export function refill(parent, build) {
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const [hadFocus, start, end] = [parent.contains(focused), focused?.selectionStart, focused?.selectionEnd];
  fill(parent, build());
  if (!hadFocus) return;
  /** @type {HTMLInputElement | null} */
  const twin = parent.querySelector(`[data-key="${CSS.escape(focused.dataset.key ?? "")}"]:enabled`);
  (focused.isConnected ? focused : (twin ?? parent)).focus({ preventScroll: true });
  if (typeof start === "number" && typeof twin?.selectionStart === "number") twin.setSelectionRange(start, end);
}

/**
 * A button that ignores further taps until `action` is done.
 * @param {string} label @param {() => unknown} action @param {string} [look]
 */
export function actionButton(label, action, look) {
  const button = el("button", { class: look, "data-key": label }, label);
  button.addEventListener("click", () => {
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    Promise.resolve(action()).finally(() => (button.ariaBusy = null));
  });
  return button;
}

/** @param {unknown} value @param {string} label */
export function jsonBox(value, label) {
  // A short list of plain values reads better on one line. A string holds no line break, so none is touched.
  const text = JSON.stringify(value ?? null, null, 2).replace(/\[\n[^[\]{}]*?\n *\]/g, (list) => list.replace(/\n */g, " "));
  return textBox(text, label);
}

/** @param {string} text @param {string} label */
export const textBox = (text, label) => el("pre", { class: "json", tabindex: 0, role: "group", "aria-label": label }, text);

/** @param {(string | false | null | undefined)[]} terms */
export const badges = (terms) => el("div", { class: "row terms" }, terms.map((term) => term && el("span", { class: "badge" }, term)));
