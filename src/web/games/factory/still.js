// The factory at one past moment, to scroll and zoom but not to touch.

import { el } from "../../lib/dom.js";
import { onOptions, options } from "../../lib/options.js";
import { showProblem } from "../../lib/toast.js";
import { Surface } from "./draw/surface.js";
import { goalsPanel } from "./hud/goals.js";
import { refreshLive } from "./hud/live.js";
import { Pointers } from "./input/pointer.js";
import { Deposits } from "./model/deposits.js";
import { World } from "./model/world.js";

/** @import {Table} from "../../lib/table.js" */
/** @import {View} from "./model/wire.js" */

const LEAST_VIEW = { x: 10, y: 5 };
const MAX_ZOOM = 48;

/** @param {HTMLElement} root @param {Table} table */
export function mountStill(root, table) {
  const life = new AbortController();
  const surface = new Surface("The factory at the chosen event");
  const element = root.appendChild(el("div", { class: "factory factory-still" }, surface.canvas));
  new Pointers(surface);
  let deposits = new Deposits();
  let world = new World();
  /** @type {View | undefined} */
  let shown;

  table.get("factory/deposits").then((reply) => {
    deposits = new Deposits(reply.deposits);
    surface.wake();
  }, showProblem);
  life.signal.addEventListener("abort", onOptions(() => surface.wake()));
  const atRest = { phase: 0, treads: 0, cycle: 0 };
  const draw = () => shown && surface.scene.draw({ world, deposits, state: shown, ...atRest, hasLetters: options.letters });
  surface.run(life.signal, { step: refreshLive, draw });

  return {
    /** @param {View} view */
    show(view) {
      const isFirst = !shown;
      [shown, world] = [view, World.of(view.machines)];
      surface.wake();
      if (!isFirst) return;
      element.prepend(el("div", { class: "factory-hud" }, el("div", { class: "factory-top" }, goalsPanel(() => shown ?? view))));
      const reach = (/** @type {"x" | "y"} */ axis) =>
        view.machines.reduce((far, machine) => Math.max(far, Math.abs(machine[axis]) + 2), LEAST_VIEW[axis]);
      const [x, y] = [reach("x"), reach("y")];
      surface.measure();
      surface.camera.fit({ x1: -x, y1: -y, x2: x, y2: y }, MAX_ZOOM);
    },
    unmount() {
      life.abort();
      element.remove();
      refreshLive();
    },
  };
}
