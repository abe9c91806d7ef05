// The time left in a turn.

import { el } from "../../../lib/dom.js";
import { countdown } from "../../../lib/time.js";
import { play } from "../sound.js";

/** @import {Fight} from "../wire.js" */

const HURRY_SECONDS = 10;
const TICKING_SECONDS = 5;

export class Clock {
  element = el("p", { class: "clock", role: "timer", "aria-label": "Time left in the turn", hidden: true });
  #timer = 0;

  /**
   * @param {Fight} fight
   * @param {() => number} now The server's time.
   * @param {boolean} isMine
   */
  start({ deadline, options }, now, isMine) {
    this.stop();
    this.element.hidden = deadline === null;
    if (deadline === null) return;
    const tick = () => {
      const left = Math.min(options.turn_seconds, Math.max(0, Math.ceil((deadline - now()) / 1000)));
      const text = countdown(left);
      if (isMine && left <= TICKING_SECONDS && text !== this.element.textContent) play("hurry");
      this.element.textContent = text;
      this.element.style.setProperty("--left", `${(100 * left) / options.turn_seconds}%`);
      this.element.classList.toggle("hurry", left <= HURRY_SECONDS);
    };
    tick();
    this.#timer = setInterval(tick, 250);
  }

  stop() {
    clearInterval(this.#timer);
  }
}
