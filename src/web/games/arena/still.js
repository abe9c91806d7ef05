// The arena at one past moment.

import { el, fill } from "../../lib/dom.js";
import { counted } from "../../lib/words.js";
import { Board } from "./board/board.js";
import { turnOrder } from "./fight/order.js";
import { fighterOf, hasBegun } from "./wire.js";
import { nameOf, resultWords } from "./words.js";

/** @import {Fight, View} from "./wire.js" */

/** @param {HTMLElement} root */
export function mountStill(root) {
  const board = new Board({ role: "img", "aria-label": "The arena at the chosen event" });
  const [order, caption] = [el("div"), el("p", { class: "arena-prompt" })];
  const element = root.appendChild(el("div", { class: "arena arena-field arena-still" }, order, board.element, caption));
  return {
    /** @param {View} view */
    show({ fight }) {
      board.element.hidden = !fight;
      if (fight) board.show(fight);
      fill(order, hasBegun(fight) && turnOrder(fight));
      fill(caption, fight ? `Fight ${fight.number}. ${stateOf(fight)}` : "No fight had been opened yet.");
    },
    unmount() {
      board.close();
      element.remove();
    },
  };
}

/** @param {Fight} fight */
function stateOf(fight) {
  if (fight.result) return resultWords(fight.result);
  const active = fighterOf(fight, fight.active);
  if (!active) return `The lobby is open, with ${counted(fight.joined?.length ?? 0, "player")} seated.`;
  return `${nameOf(active)} is playing, with ${active.ap_left} AP and ${active.mp_left} MP.`;
}
