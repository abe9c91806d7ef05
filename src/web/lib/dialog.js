// Modal dialogs. The browser's own element traps the focus, closes on Escape and gives the focus back.

import { whileBusy } from "./controls.js";
import { el } from "./dom.js";
import { raiseToasts } from "./toast.js";
import { messageOf } from "./words.js";

/** @typedef {import("./dom.js").Child} Child */

const MOST_LOSSES_NAMED = 12;

/**
 * Opens a dialog. Call `close()` on it to close it; it then leaves the page, after its `close` event.
 * @param {string} title
 * @param {Child} content
 * @param {{wide?: boolean}} [look]
 */
export function openDialog(title, content, { wide = false } = {}) {
  const closer = el("button", { class: "quiet", "aria-label": "Close", onclick: () => dialog.close() }, "✕");
  const onclose = () => {
    dialog.remove();
    raiseToasts();
  };
  const dialog = el(
    "dialog",
    { class: wide && "wide", "aria-label": title, onclose },
    el("header", {}, el("h2", {}, title), closer),
    el("div", { class: "dialog-body stack" }, content),
  );
  document.body.append(dialog);
  dialog.showModal();
  raiseToasts();
  return dialog;
}

/**
 * A dialog with a form. It closes once `submit` resolves; a rejection is shown in it, and nothing typed is lost.
 * @param {string} title
 * @param {Child} fields
 * @param {string} verb The button's text.
 * @param {(values: Record<string, string>) => unknown} submit Takes the named controls' values.
 */
export function openForm(title, fields, verb, submit) {
  const fault = el("p", { class: "fault", role: "alert" });
  const button = el("button", { class: "primary" }, verb);
  const send = async () => {
    fault.textContent = "";
    try {
      await submit(Object.fromEntries([...new FormData(form)].map(([name, value]) => [name, String(value)])));
      dialog.close();
    } catch (error) {
      fault.textContent = messageOf(error);
    }
  };
  /** @param {SubmitEvent} event */
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(button, send);
  };
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = el("form", { class: "stack", onsubmit }, fields, fault, el("div", { class: "row end" }, cancel, button));
  const dialog = openDialog(title, form);
  /** @type {HTMLElement} */ (form.querySelector("input, select, textarea") ?? cancel).focus();
  return dialog;
}

/**
 * Asks before something that cannot be undone.
 * @param {string} title
 * @param {string} consequence
 * @param {string} verb
 * @param {string[]} [losses] What would go, each by name.
 * @returns {Promise<boolean>}
 */
export function confirm(title, consequence, verb, losses = []) {
  const named = losses.slice(0, MOST_LOSSES_NAMED).map((loss) => el("li", {}, loss));
  const rest = losses.length > named.length && el("li", {}, `and ${losses.length - named.length} more`);
  const words = [el("p", {}, consequence), losses.length > 0 && el("ul", { class: "losses" }, named, rest)];
  return new Promise((resolve) => {
    openForm(title, words, verb, () => resolve(true)).addEventListener("close", () => resolve(false));
  });
}
