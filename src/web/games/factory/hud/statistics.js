// What the hub has received.

import { openDialog } from "../../../lib/dialog.js";
import { el } from "../../../lib/dom.js";
import { describe } from "../model/items.js";
import { playTime } from "../words.js";
import { live } from "./live.js";
import { figure, itemPicture } from "./parts.js";

/** @import {Game} from "../screen.js" */

/** @param {Game} game */
export function openStatistics(game) {
  const { feed } = game;
  const items = () => Object.keys(feed.state.delivered).sort();
  const list = live(el("ul", { class: "plain factory-list" }), items, (names) => {
    if (names.length === 0) return el("li", { class: "muted" }, "Nothing has reached the hub yet.");
    const { delivered } = feed.state;
    const rate = (/** @type {string} */ item) => feed.rates.perMinute(item) ?? 0;
    return names.sort((a, b) => rate(b) - rate(a) || delivered[b] - delivered[a]).map((item) => row(game, item));
  });
  const figures = el(
    "div",
    { class: "factory-figures" },
    figure("delivered", () => feed.state.delivered_total),
    figure("not needed", () => feed.state.destroyed),
    figure("machines", () => feed.state.machine_count),
    figure("play time", () => playTime(feed.state.tick)),
  );
  openDialog("Deliveries", [figures, list], { wide: true });
}

/** @param {Game} game @param {string} item */
function row({ feed }, item) {
  return el(
    "li",
    { class: "factory-card" },
    itemPicture(item),
    el("div", { class: "grow" }, el("div", { class: "factory-words" }, describe(item)), el("code", { class: "muted" }, item)),
    figure("a minute", () => feed.rates.perMinute(item) ?? "–"),
    figure("in all", () => feed.state.delivered[item] ?? 0),
  );
}
