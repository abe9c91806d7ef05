// Controls that stay usable while a screen changes around them.

import { el, fill } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

/**
 * Rebuilds what is in `parent`, and gives the focus back, so that a keyboard never starts again from the top of the
 * page: to the same control, or else to one with the same `data-key`, to a focusable heading, or to `parent`.
 * @param {HTMLElement} parent
 * @param {() => Child} build
 */
export function refill(parent, build) {
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  if (!parent.contains(focused)) return fill(parent, build());
  const { selectionStart, selectionEnd, dataset } = focused;
  fill(parent, build());
  /** @type {HTMLInputElement | null} */
  const twin = parent.querySelector(`[data-key="${CSS.escape(dataset.key ?? "")}"]:not(:disabled)`);
  /** @type {HTMLElement | null} */
  const heading = parent.querySelector("h2[tabindex]");
  (focused.isConnected ? focused : (twin ?? heading ?? parent)).focus({ preventScroll: true });
  if (typeof selectionStart === "number" && typeof twin?.selectionStart === "number") {
    twin.setSelectionRange(selectionStart, selectionEnd);
  }
}

/**
 * Marks `element` as busy while `action` runs. If it is busy already, nothing happens.
 * @param {Element} element
 * @param {() => unknown} action
 */
export async function whileBusy(element, action) {
  if (element.ariaBusy) return;
  element.ariaBusy = "true";
  try {
    await action();
  } finally {
    element.ariaBusy = null;
  }
}

/**
 * A button that ignores further clicks until `action` is done.
 * @param {Attributes} attributes
 * @param {Child} label
 * @param {() => unknown} action
 * @returns {HTMLButtonElement}
 */
export function busyButton(attributes, label, action) {
  const button = el("button", attributes, label);
  button.addEventListener("click", () => whileBusy(button, action));
  return button;
}
