// Leads a new player to a first delivery. The step is read off the factory, so no order is forced on them.

import { el } from "../../../lib/dom.js";
import { load, save } from "../../../lib/storage.js";
import { toast } from "../../../lib/toast.js";
import { beside, isHub, overlaps } from "../model/geometry.js";
import { CIRCLE, SQUARE } from "../model/items.js";
import { live } from "./live.js";

/** @import {Point, Rect} from "../model/geometry.js" */
/** @import {Game} from "../screen.js" */

/**
 * @typedef {object} Step
 * @property {number} number
 * @property {string} text
 * @property {string} [tool] to point out on the toolbar
 * @property {Rect} [area] to point out on the map
 * @property {Point} [trail] where a belt to the hub should start
 */

const STEPS = 4;
/** A player who has been through the guide sees it in no other game. One who skips it skips it in this game alone. */
const FINISHED = "factory.guided";

export class Guide {
  /** @type {Step | undefined} */
  step;
  #store;
  #isDone;
  #game;

  /** @param {Game} game */
  constructor(game) {
    this.#game = game;
    this.#store = `factory.guided.${game.table.id}`;
    this.#isDone = load(this.#store, load(FINISHED, /** @type {boolean} */ (false)));
    const card = el("aside", { class: "factory-guide", "aria-label": "Guide", "aria-live": "polite" });
    this.element = live(card, () => (this.step = this.#nextStep()), (step) => {
      game.surface.wake();
      card.dataset.tool = step?.tool ?? "";
      if (!step) return null;
      const isLast = step.number === STEPS;
      const look = isLast ? { class: "small primary" } : { class: "small quiet", "aria-label": "Skip the guide" };
      return [
        el("p", { class: "eyebrow" }, isLast ? "First delivery made" : `First delivery · step ${step.number} of ${STEPS - 1}`),
        el("p", {}, step.text),
        el("button", { ...look, onclick: () => this.#finish(isLast) }, isLast ? "Got it" : "Skip"),
      ];
    });
  }

  /** Whether the guide has been put away while it still has something to say. */
  get canReturn() {
    return this.#isDone && this.#game.feed.state.chapter === 1 && this.#game.builder.mayEdit;
  }

  show() {
    this.#isDone = false;
    save(this.#store, false);
  }

  /** @param {boolean} isComplete */
  #finish(isComplete) {
    this.#isDone = true;
    save(this.#store, true);
    if (isComplete) save(FINISHED, true);
    else toast("The menu brings the guide back.");
  }

  /** @returns {Step | undefined} */
  #nextStep() {
    const { feed, builder, surface } = this.#game;
    const { state, world, deposits } = feed;
    const area = this.#isDone || state.chapter !== 1 || !builder.mayEdit ? undefined : deposits.nearest(CIRCLE);
    if (!area) return undefined;
    if (state.delivered[CIRCLE]) {
      const text = "Now do the same for the squares. Give each further miner its own belt to the hub, or join two belts with a splitter.";
      return { number: STEPS, text, area: deposits.nearest(SQUARE) };
    }
    // Machines out of sight are not known, which must not send the player back a step.
    if (this.step && !overlaps(surface.camera.visible, area)) return this.step;
    const miners = world.within(area).filter(({ kind }) => kind === "miner");
    if (miners.length === 0) {
      const text = `${builder.isTouch ? "Tap" : "Click"} a circle in the marked deposit to build the miner on it.`;
      if (builder.tool === "miner") return { number: 1, text, area };
      return { number: 1, text: "The hub wants circles. Pick the miner from the toolbar.", tool: "miner", area };
    }
    if (!miners.some((miner) => isHub(world.endOfLine(beside(miner, miner.facing))))) {
      if (builder.tool !== "belt") return { number: 2, text: "The circles need a way to the hub. Pick the belt.", tool: "belt" };
      const [{ x, y }] = miners;
      return { number: 2, text: "Press on the miner, drag all the way to the hub, and let go.", trail: { x, y } };
    }
    if (state.clock === "manual") return { number: 3, text: "This game's clock is manual. Press +10 s to run the factory." };
    return { number: 3, text: state.paused ? "The game is paused. Press Resume." : "Connected! Watch the first circle ride to the hub." };
  }
}
