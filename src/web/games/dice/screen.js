// The dice table: the player's hand on one side, and everyone's rolls on the other.

import { el, fill } from "../../lib/dom.js";
import { Composer } from "./composer.js";
import { Feed } from "./feed.js";
import { Shelf } from "./shelf.js";

const DEFINITIONS = ["define_macro", "remove_macro", "define_die"];

/** @type {import("../../lib/game.js").Mount} */
export function mount(root, table) {
  const hand = el("div", { class: "stack hand" });
  const feed = new Feed(table);
  fill(root, el("div", { class: "dice-table" }, hand, feed.element));
  let dealt = table.canPlay ? deal(hand, table) : null;
  if (!dealt) fill(hand, onlooking(table));

  const stopEvents = table.onEvent((event) => {
    feed.notice(event);
    if (DEFINITIONS.includes(event.command.type)) dealt?.refresh();
  });
  const stopChanges = table.onChange(() => {
    if (table.canPlay) return dealt?.composer.showWaiting();
    dealt = null;
    fill(hand, onlooking(table));
    feed.refresh();
  });
  const stopReturns = table.onReturn(() => dealt?.refresh());
  return () => [stopEvents, stopChanges, stopReturns].forEach((stop) => stop());
}

/**
 * @param {HTMLElement} hand
 * @param {import("../../lib/table.js").Table} table
 * @returns {{composer: Composer, refresh: () => void}} `refresh` reads the table's macros and dice again.
 */
function deal(hand, table) {
  const composer = new Composer(table);
  const shelf = new Shelf(table, composer);
  fill(hand, composer.element, shelf.element);
  composer.focus();
  const refresh = () => {
    shelf.refresh();
    composer.refresh();
  };
  return { composer, refresh };
}

/** @param {import("../../lib/table.js").Table} table */
function onlooking({ info }) {
  const [title, words] = info.closed
    ? ["The game is closed", "Nobody can roll here again, and every roll can still be checked."]
    : ["You are watching", "Rolls appear as they fall. To roll too, ask the host for an invite."];
  return el("section", { class: "panel stack" }, el("h2", {}, title), el("p", { class: "muted" }, words));
}
