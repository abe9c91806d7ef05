// The row of machines to build with.

import { el } from "../../../lib/dom.js";
import { KINDS } from "../model/kinds.js";
import { watch } from "./live.js";
import { icon, keyCap, kindPicture } from "./parts.js";

/** @import {Tool} from "../input/builder.js" */
/** @import {Kind} from "../model/kinds.js" */
/** @import {Game} from "../screen.js" */

/** Each place on the bar, with the action that its key is bound to. */
export const SLOTS = /** @type {Kind[]} */ (Object.keys(KINDS))
  .filter((kind) => kind !== "tunnel_out")
  .map((kind) => ({ kind, action: kind === "tunnel_in" ? "tunnel" : kind }));

/** For a phone's narrow buttons. @type {Partial<Record<Tool, string>>} */
const SHORT_NAMES = { blueprint_cutter: "B. cutter" };

/** Both ends of a tunnel share a place. @param {Tool | undefined} tool */
export const slotOf = (tool) => (tool === "tunnel_out" ? "tunnel_in" : tool);

/** @param {Game} game */
export function toolbar(game) {
  const machines = SLOTS.map(({ kind, action }) => {
    const { name, does, chapter } = KINDS[kind];
    const key = Object.assign(keyCap(action), { ariaHidden: "true" });
    const button = toolButton(game, kind, name, [kindPicture(kind), icon("lock"), key]);
    return watch(button, () => game.feed.unlocked.includes(kind), (isOpen) => {
      button.ariaDisabled = String(!isOpen);
      button.title = isOpen ? does : `Unlocked by finishing chapter ${chapter}`;
    });
  });
  const hands = [toolButton(game, "select", "Select", [icon("select")]), toolButton(game, "erase", "Erase", [icon("erase")])];
  const bar = el("div", { class: "factory-toolbar panel", role: "toolbar", "aria-label": "Tools" }, machines, el("hr"), hands);
  return watch(bar, () => game.builder.mayEdit, (mayEdit) => (bar.hidden = !mayEdit));
}

/** @param {Game} game @param {Tool} tool @param {string} name @param {Node[]} face */
function toolButton({ builder }, tool, name, face) {
  const isHeld = () => slotOf(builder.tool) === tool;
  const onclick = () => builder.hold(isHeld() ? undefined : tool);
  const button = el("button", { "data-tool": tool, onclick }, face, el("span", { "data-short": SHORT_NAMES[tool] }, name));
  return watch(button, isHeld, (held) => (button.ariaPressed = String(held)));
}
