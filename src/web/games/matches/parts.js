// Pieces that several of a match's screens show.

import { busyButton } from "../../lib/controls.js";
import { el } from "../../lib/dom.js";

/**
 * A button that ignores further taps until `action` is done.
 * @param {string} label @param {() => unknown} action @param {string} [look]
 */
export function actionButton(label, action, look) {
  return busyButton({ class: look, "data-key": label }, label, action);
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
