// The options dialog.

import { GAMES } from "../games/index.js";
import { tone } from "../lib/audio.js";
import { openDialog } from "../lib/dialog.js";
import { el, field, fill } from "../lib/dom.js";
import { allowNotifications, notifies } from "../lib/notifications.js";
import { onOptions, options, setOptions } from "../lib/options.js";
import { offerUndo, toast } from "../lib/toast.js";

/** @import {Keys} from "../lib/keys.js" */

export function openOptions() {
  const lists = GAMES.flatMap(({ title, keys }) => (keys ? [keyList(title, keys)] : []));
  const reset = el("button", { class: "small", onclick: resetKeys }, "Reset keys");
  const content = [
    el("div", { class: "pairs" }, volume("Music", "music"), volume("Effects", "effects")),
    el("div", {}, toggle("Show colours as letters too", "letters"), toggle("Reduce motion", "reducedMotion"), notifying()),
    pictureHosts(),
    el("div", { class: "row spread" }, el("h3", {}, "Keys"), reset),
    ...lists.map(({ element }) => element),
  ];
  const stop = onOptions(() => lists.forEach(({ relabel }) => relabel()));
  openDialog("Options", content, { wide: true }).addEventListener("close", stop);
}

function resetKeys() {
  const { keys } = options;
  setOptions({ keys: {} });
  offerUndo("Every key is as it first was.", () => setOptions({ keys }));
}

function notifying() {
  const box = el("input", { type: "checkbox", checked: notifies() });
  box.addEventListener("change", async () => {
    if (!box.checked) return setOptions({ notifies: false });
    box.checked = await allowNotifications();
    const reason = isSecureContext ? "This browser does not allow notifications here. See its settings for this site." : "Browsers allow notifications only over https.";
    if (!box.checked) toast(reason, "bad");
  });
  return el("label", { class: "check" }, box, "Notify me when it is my turn");
}

function pictureHosts() {
  const hosts = options.pictureHosts;
  const onclick = () => {
    setOptions({ pictureHosts: [] });
    fill(row, el("small", {}, "No pictures are loaded from other sites."));
  };
  const row = el("div", { class: "row" }, el("small", { class: "grow" }, `Pictures are loaded from ${hosts.join(", ")}.`), el("button", { class: "small", onclick }, "Stop that"));
  return hosts.length > 0 && row;
}

/**
 * @param {string} label
 * @param {"music" | "effects"} bus
 */
function volume(label, bus) {
  const slider = el("input", { type: "range", min: 0, max: 100, step: 5, value: options[bus] * 100 });
  slider.addEventListener("input", () => setOptions({ [bus]: slider.valueAsNumber / 100 }));
  slider.addEventListener("change", () => tone({ hertz: 523, seconds: 0.4, bus }));
  return field(label, slider);
}

/**
 * @param {string} label
 * @param {"letters" | "reducedMotion"} name
 */
function toggle(label, name) {
  const box = el("input", { type: "checkbox", checked: options[name] });
  box.addEventListener("change", () => setOptions({ [name]: box.checked }));
  return el("label", { class: "check" }, box, label);
}

/**
 * @param {string} title
 * @param {Keys} keys
 */
function keyList(title, keys) {
  const bindings = Object.keys(keys.actions).map((action) => binding(keys, action));
  const list = el("div", { class: "keys" }, bindings.map(({ element }) => element));
  return {
    element: el("section", {}, el("h4", { class: "eyebrow" }, title), list),
    relabel: () => bindings.forEach(({ relabel }) => relabel()),
  };
}

/**
 * A button that, once pressed, takes the next key for its action.
 * @param {Keys} keys
 * @param {string} action
 */
function binding(keys, action) {
  const key = el("kbd");
  let listening = false;
  const relabel = () => {
    listening = false;
    key.textContent = keys.label(action) || "none";
  };
  const onclick = () => {
    listening = true;
    key.textContent = "press a key…";
  };
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (!listening || ["Tab", "Control", "Shift", "Alt", "Meta"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return relabel();
    const before = options.keys;
    const other = keys.rebind(action, event);
    if (other) offerUndo(`“${keys.actions[other][0]}” had that key, and now has ${keys.label(other) || "none"}.`, () => setOptions({ keys: before }));
  };
  relabel();
  const words = el("span", {}, keys.actions[action][0]);
  return { element: el("button", { class: "quiet small", onclick, onkeydown, onblur: relabel }, words, key), relabel };
}
