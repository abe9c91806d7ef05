// The buttons in the corner: the panels, undo and redo, and the clock.

import { el } from "../../../lib/dom.js";
import { keys } from "../keys.js";
import { TICKS_PER_SECOND } from "../model/wire.js";
import { playTime } from "../words.js";
import { enabledWhen, live, liveText, watch } from "./live.js";
import { icon } from "./parts.js";
import { isAffordable } from "./upgrades.js";

/** @import {Game} from "../screen.js" */

/** A finger brings up no tooltip, so on a phone each icon has a short word under it. @type {Record<string, string>} */
const CAPTIONS = { go_to_hub: "Hub", upgrades: "Shop", statistics: "Stats", blueprints: "Library" };
const ADVANCES = /** @type {const} */ ([[1, "1 s"], [10, "10 s"], [60, "1 min"]]);

/** @param {Game} game */
export function controls(game) {
  const { feed, builder } = game;
  const button = (/** @type {Parameters<typeof icon>[0]} */ action, /** @type {string} */ name) => {
    const made = el("button", { class: "quiet", "data-action": action, "aria-label": name, onclick: game.actions[action] }, icon(action));
    made.dataset.caption = CAPTIONS[action] ?? name;
    const title = () => (action in keys.actions ? `${name} (${keys.label(action)})` : name);
    return watch(made, title, (text) => (made.title = text));
  };
  const ready = () => Object.values(feed.state.upgrades).filter(isAffordable).length;
  const upgrades = button("upgrades", "Upgrades");
  watch(upgrades, ready, (count) => (upgrades.dataset.ready = String(count)));
  const panels = [upgrades, button("statistics", "Statistics"), button("blueprints", "Blueprints"), button("saves", "Saves")];
  const edits = [
    enabledWhen(button("undo", "Undo"), () => builder.mayEdit && feed.historyIn(feed.state)?.undo),
    enabledWhen(button("redo", "Redo"), () => builder.mayEdit && feed.historyIn(feed.state)?.redo),
  ];
  const buttons = [edits, button("go_to_hub", "Back to the hub"), el("hr"), panels, button("menu", "Menu")];
  return [el("div", { class: "factory-controls panel" }, buttons), clock(game)];
}

/** @param {Game} game */
function clock({ table, feed, builder, actions }) {
  const time = liveText(el("span", { class: "factory-time", title: "Play time" }), () => playTime(feed.state.tick));
  const advance = (/** @type {typeof ADVANCES[number]} */ [seconds, words]) => {
    const ticks = () => Math.min(seconds * TICKS_PER_SECOND, feed.state.max_advance);
    const onclick = () => table.send({ type: "advance", ticks: ticks() });
    return el("button", { class: "small", "aria-label": `Advance ${words}`, onclick }, `+${words}`);
  };
  const pause = () =>
    live(el("button", { class: "small", onclick: actions.pause }), () => feed.state.paused, (isPaused) =>
      isPaused ? [icon("resume"), "Resume"] : [icon("pause"), "Pause"],
    );
  const buttons = feed.state.clock === "manual" ? ADVANCES.map(advance) : [pause()];
  return el("div", { class: "factory-clock panel" }, time, buttons.map((button) => enabledWhen(button, () => builder.mayEdit)));
}
