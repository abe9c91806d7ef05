// The menu behind Escape, with the list of controls.

import { openOptions } from "../../../home/options.js";
import { openDialog } from "../../../lib/dialog.js";
import { el } from "../../../lib/dom.js";
import { keys } from "../keys.js";
import { keyCap } from "./parts.js";
import { SLOTS } from "./toolbar.js";

/** @import {Game} from "../screen.js" */

const GESTURES = [
  ["Build", "Click or drag"],
  ["Drop the tool, or remove", "Right click or drag"],
  ["Scroll", "Drag the ground"],
  ["Zoom", "Wheel or pinch"],
  ["Select", "Ctrl + drag"],
  ["Straight belts; faster scrolling", "Shift"],
  ["No automatic orientation", "Ctrl"],
  ["Turn to a direction", "Arrows"],
  ["Leave the board", "Shift+Tab"],
];

const TOUCHES = [
  ["Build", "Take a tool, then tap or drag"],
  ["Turn, copy or remove a machine", "Tap it, with no tool"],
  ["Remove many", "Take Erase, then drag"],
  ["Copy many", "Take Select, then drag"],
  ["Paste", "Tap a place, then Place"],
  ["Scroll", "Drag; two fingers with a tool"],
  ["Zoom", "Pinch"],
];

/** @param {Game} game */
export function openMenu({ actions, builder, guide }) {
  const link = (/** @type {string} */ words, /** @type {() => void} */ open) => {
    const onclick = () => {
      dialog.close();
      open();
    };
    return el("button", { onclick }, words);
  };
  const resume = el("button", { class: "primary", autofocus: true, onclick: () => dialog.close() }, "Back to the game");
  const links = [
    link("Saves", actions.saves),
    link("Blueprints", actions.blueprints),
    link("Statistics", actions.statistics),
    guide?.canReturn && link("Show the guide", () => guide.show()),
    link("Options", openOptions),
  ];
  const line = (/** @type {string} */ words, /** @type {Node} */ key) => el("div", {}, el("dt", {}, words), el("dd", {}, key));
  const others = Object.entries(keys.actions).filter(([action]) => !SLOTS.some((slot) => slot.action === action));
  const controls = el(
    "dl",
    { class: "factory-keys" },
    (builder.isTouch ? TOUCHES : GESTURES).map(([words, gesture]) => line(words, el("kbd", {}, gesture))),
    !builder.isTouch && others.map(([action, [words]]) => line(words, keyCap(action))),
  );
  const buttons = el("div", { class: "row" }, resume, links, el("a", { class: "button", href: "#/" }, "Home"));
  const dialog = openDialog("Menu", [buttons, el("h3", {}, "Controls"), controls], { wide: true });
}
