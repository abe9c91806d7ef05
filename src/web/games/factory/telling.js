// The factory's events in words: for History, for the chat, and for a player who is on another tab.

import { counted } from "../../lib/words.js";
import { HUB } from "./model/geometry.js";
import { KINDS, LAST_CHAPTER, TRACKS, rewardOf } from "./model/kinds.js";
import { loadedName, playTime, stageOf } from "./words.js";

/** @import {Game, Watch} from "../../lib/game.js" */
/** @import {LogEvent, Table, Tagged} from "../../lib/table.js" */
/** @import {Kind} from "./model/kinds.js" */

/** @param {Kind} kind */
const nameOf = (kind) => KINDS[kind].name.toLowerCase();

/** Each takes the command and its own outcome, which is the event's last. @type {Record<string, (command: Tagged, outcome: Tagged) => string>} */
const DEEDS = {
  place_machine: ({ kind, x, y }) => `built a ${nameOf(kind)} at (${x}, ${y})`,
  lay_belt: (_, { added }) => `laid ${counted(added, "belt")}`,
  paste_blueprint: (_, { added }) => `built ${counted(added, "machine")}`,
  rebuild: (_, { removed, added }) => (added > 0 ? `built or turned ${counted(added, "machine")}` : `removed ${counted(removed, "machine")}`),
  remove_machine: ({ x, y }) => `removed the machine at (${x}, ${y})`,
  remove_area: (_, { removed }) => `removed ${counted(removed, "machine")}`,
  rotate_machine: ({ x, y }) => `turned the machine at (${x}, ${y})`,
  configure_machine: ({ x, y }) => `changed the setting of the machine at (${x}, ${y})`,
  clear_items: (_, { machines }) => `emptied ${counted(machines, "machine")}`,
  undo: () => "took back an edit",
  undo_rest: () => "took back what others had left of an edit",
  buy_upgrade: (_, { track, tier }) => `raised ${TRACKS[track].name} to tier ${tier}`,
  advance: ({ ticks }) => `ran the factory for ${playTime(ticks)}`,
  save_game: ({ name }) => `saved the factory as “${name}”`,
  load_game: (command) => `loaded ${loadedName(command)}`,
  load_earlier: (command) => `loaded ${loadedName(command)}`,
  delete_save: ({ name }) => `deleted the save “${name}”`,
  pause: () => "paused the factory",
  resume: () => "resumed the factory",
  clock: (_, { delivered }) => `kept the factory running, with ${counted(delivered, "item")} delivered`,
};

/** @type {NonNullable<Game["tell"]>} */
export const tell = Object.fromEntries(
  Object.entries(DEEDS).map(([type, deed]) => [
    type,
    (event, reader) => {
      const sentence = `${reader.nameOf(event.actor)} ${deed(event.command, event.outcomes[event.outcomes.length - 1])}`;
      return { text: [sentence, progressIn(event)].filter(Boolean).join(". ") };
    },
  ]),
);

/** The chapter that the event ended, if it did. @param {LogEvent} event */
function progressIn({ outcomes }) {
  const chapter = outcomes.findLast(({ type }) => type === "chapter_completed")?.chapter;
  if (!chapter) return undefined;
  return chapter === LAST_CHAPTER ? "The factory is complete" : `Chapter ${chapter} is complete: ${rewardOf(chapter)} unlocked`;
}

/** @param {LogEvent} event @param {Pick<Table, "nameOf">} reader */
export function moment(event, reader) {
  const isLoad = event.outcomes.some(({ type }) => type === "game_loaded");
  const news = isLoad ? `${reader.nameOf(event.actor)} took the factory back to ${loadedName(event.command)}` : progressIn(event);
  return news && `${news}.`;
}

/** The factory has no turns, so only a chapter's end calls a player. @type {Watch} */
export const watch = (table, call) =>
  table.onEvent((event) => {
    const text = progressIn(event);
    if (text) call({ key: `event ${event.seq}`, text });
  });

/** @param {Table} table */
export async function onClosing(table) {
  const state = await table.get("factory", HUB);
  return state.machine_count > 0 ? [`The factory stops for good (${stageOf(state)}, ${counted(state.machine_count, "machine")})`] : [];
}
