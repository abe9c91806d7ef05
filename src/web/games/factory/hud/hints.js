// The strip over the toolbar. It names what is held, selected or pointed at, and offers what can be done with it.

import { el } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { PROBLEMS } from "../draw/machine-art.js";
import { keys } from "../keys.js";
import { beside } from "../model/geometry.js";
import { describe } from "../model/items.js";
import { KINDS, NO_MERGING, portsOf } from "../model/kinds.js";
import { live } from "./live.js";
import { keyCap } from "./parts.js";

/** @import {Machine, World} from "../model/world.js" */
/** @import {Game} from "../screen.js" */
/** @typedef {{title: string, text?: string, fault?: string, mask?: string, offers?: string[][]}} Hint */

const TURN = ["rotate", "Turn"];
const CANCEL = ["cancel", "Cancel"];
const SELECTION_OFFERS = [
  ["copy", "Copy"],
  ["cut", "Cut"],
  ["remove", "Remove"],
  ["clear_items", "Clear items"],
  CANCEL,
];
/** @type {Record<string, string>} */
const TURNS = { cw: "Clockwise", ccw: "Anticlockwise", half: "Half turn" };
/** The places of a mask's quadrants, in reading order. */
const QUADRANTS = /** @type {const} */ ([[3, "North-west"], [0, "North-east"], [2, "South-west"], [1, "South-east"]]);

/** @param {Game} game */
export function hints(game) {
  return live(el("div", { class: "factory-hint" }), () => hintOf(game), (hint) => {
    if (!hint) return null;
    const offer = (/** @type {string[]} */ [action, words]) =>
      el("button", { class: "small", onclick: game.actions[action] }, words, action in keys.actions && keyCap(action));
    const about = hint.fault ? el("span", { class: "fault" }, `✕ ${hint.fault}`) : el("span", { class: "muted" }, hint.text);
    return [
      el("p", {}, el("strong", {}, hint.title), " ", about),
      hint.mask && template(game, hint.mask),
      hint.offers && el("div", { class: "factory-offers" }, hint.offers.map(offer)),
    ];
  });
}

/** @param {Game} game @returns {Hint | undefined} */
function hintOf({ builder, feed }) {
  const { tool, drag, selection, subject, plan, hover, isTouch } = builder;
  const fault = plan.ghosts.find((ghost) => ghost.fault)?.fault;
  if (plan.crossings) {
    const offers = [["next_setting", drag?.tunnels ? "No tunnel" : "Use a tunnel"]];
    return { title: "Crossing", text: drag?.tunnels ? "A tunnel will go under it." : "Belts will be turned.", fault, offers };
  }
  const orWith = (/** @type {string} */ gesture) => (isTouch ? "" : ` ${gesture} does it too.`);
  if (tool === "paste") {
    const text = isTouch ? "Tap where it should go." : counted(builder.clipboard?.length ?? 0, "machine");
    return { title: "Blueprint", text, fault, offers: [...(isTouch && hover ? [["place", "Place"]] : []), TURN, CANCEL] };
  }
  if (tool === "erase") return { title: "Erase", text: `Drag over machines.${orWith("The right button")}`, offers: [CANCEL] };
  if (tool === "select") return { title: "Select", text: `Drag out a rectangle.${orWith("Ctrl and a drag")}`, offers: [CANCEL] };
  const selected = selection ? feed.world.within(selection).length : 0;
  if (selection && selected !== 1) return { title: counted(selected, "machine"), offers: SELECTION_OFFERS };
  if (!subject) {
    const item = hover && feed.deposits.itemAt(hover);
    return item ? { title: "Deposit", text: `A miner here yields: ${describe(item)}.` } : undefined;
  }

  const { kind, setting = "" } = subject;
  const about = { title: KINDS[kind].name, text: KINDS[kind].does };
  const problem = "activity" in subject ? problemOf(feed.world, subject) : plan.joinsBelts ? NO_MERGING : undefined;
  if (!tool && !selection) return { ...about, fault: problem };
  const switched = TURNS[setting] ?? (tool?.startsWith("tunnel") && "Other end");
  const offers = [TURN, ...(switched ? [["next_setting", switched]] : []), ...(selection ? SELECTION_OFFERS : [CANCEL])];
  return { ...about, fault: fault ?? problem, offers, mask: kind === "blueprint_cutter" ? setting : undefined };
}

/** Why a machine stands still. The cause may lie at the far end of its belt. @param {World} world @param {Machine} machine */
function problemOf(world, machine) {
  const isStopped = machine.kind === "belt" || machine.activity === "b";
  const ends = portsOf(machine, "outputs").map(({ side, ...tile }) => world.at(world.endOfLine(beside(tile, side))));
  if (machine.meetsFedBelt || (isStopped && ends.some((end) => end?.meetsFedBelt))) return NO_MERGING;
  return PROBLEMS[machine.activity]?.words;
}

/** Four switches that draw a blueprint cutter's template. @param {Game} game @param {string} mask */
function template({ builder }, mask) {
  const switches = QUADRANTS.map(([place, name]) => {
    const flipped = [...mask].map((bit, at) => (at === place ? 1 - Number(bit) : bit)).join("");
    const disabled = !KINDS.blueprint_cutter.settings?.includes(flipped);
    const onclick = () => builder.configure(flipped);
    return el("button", { "aria-label": name, "aria-pressed": String(mask[place] === "1"), disabled, onclick });
  });
  return el("div", { class: "factory-template", role: "group", "aria-label": "Template" }, switches);
}
