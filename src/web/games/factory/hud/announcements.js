// Tells every player of what concerns them all: chapters, upgrades, loaded saves and the end.

import { openDialog } from "../../../lib/dialog.js";
import { el, fill } from "../../../lib/dom.js";
import { load, save } from "../../../lib/storage.js";
import { toast } from "../../../lib/toast.js";
import { listed } from "../../../lib/words.js";
import { KINDS, LAST_CHAPTER, TRACKS, kindUnlockedBy, rewardOf } from "../model/kinds.js";
import { EFFECTS } from "../sound.js";
import { loadedName, playTime } from "../words.js";
import { watch } from "./live.js";
import { figure, itemPicture, kindPicture } from "./parts.js";

/** @import {LogEvent} from "../../../lib/table.js" */
/** @import {Game} from "../screen.js" */

const BANNER_MS = 7000;
const LAST_SHAPE = "CkCkCkCk:CyRbCyRb:SwSwSwSw:--Cg--Cg";

/** @param {Game} game @param {AbortSignal} signal @returns {HTMLElement} the place where banners appear */
export function announcements(game, signal) {
  const { table } = game;
  const stage = el("div", { class: "factory-stage", role: "status" });
  const announce = (/** @type {LogEvent} */ { actor, command, outcomes }) => {
    for (const { type, chapter, track, tier } of outcomes) {
      if (type === "chapter_completed" && chapter < LAST_CHAPTER) showBanner(stage, chapter);
      if (type === "game_loaded") toast(`${table.nameOf(actor)} loaded ${loadedName(command)}.`);
      if (type === "upgrade_bought") {
        toast(`${table.nameOf(actor)} raised ${TRACKS[track].name} to tier ${tier}.`, "good");
        EFFECTS.upgrade();
      }
    }
  };
  signal.addEventListener("abort", table.onEvent(announce));
  // The end is read off the state, so that a player who was away at the time sees it too, once.
  const store = `factory.won.${table.id}`;
  return watch(stage, () => game.feed.state.won_at, (tick) => {
    if (tick === null || tick === load(store, 0)) return;
    save(store, tick);
    fill(stage);
    openEnding(game, tick);
  });
}

/** @param {HTMLElement} stage @param {number} chapter */
function showBanner(stage, chapter) {
  const kind = kindUnlockedBy(chapter);
  const words = [
    el("p", { class: "eyebrow" }, `Chapter ${chapter} complete`),
    el("h2", {}, `${rewardOf(chapter)} unlocked`),
    el("p", { class: "muted" }, kind ? KINDS[kind].does : "Faster machines are waiting in the upgrade shop."),
  ];
  const banner = el("div", { class: "factory-banner" }, kind && kindPicture(kind), el("div", {}, words));
  fill(stage, banner);
  setTimeout(() => banner.remove(), BANNER_MS);
  EFFECTS.chapter();
}

/** @param {Game} game @param {number} tick */
function openEnding({ table, feed }, tick) {
  const builders = table.info.players.filter(({ removed }) => !removed).map(({ name }) => name);
  const closing = el(
    "div",
    { class: "factory-ending stack" },
    el("div", { class: "factory-showpiece" }, itemPicture(LAST_SHAPE)),
    el("h2", {}, "The factory is complete"),
    el("p", { class: "muted" }, `Ten chapters, from one grey circle to this. Built by ${listed(builders)}.`),
    el(
      "div",
      { class: "factory-figures" },
      figure("play time", () => playTime(tick)),
      figure("delivered", () => feed.state.delivered_total),
      figure("machines", () => feed.state.machine_count),
    ),
    el("button", { class: "primary", autofocus: true, onclick: () => dialog.close() }, "Keep building"),
  );
  const dialog = openDialog("The end", closing);
  EFFECTS.ending();
}
