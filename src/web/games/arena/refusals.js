// The arena's refusals in a player's words.

import { asTold } from "../../lib/refusals.js";
import { counted, sentence } from "../../lib/words.js";
import { TEAMS } from "./words.js";

/** @import {Refusals} from "../../lib/refusals.js" */

/** The server's words for an option, by how they start. */
const OPTIONS = {
  "the number of teams": "A fight has 2 to 4 teams.",
  seats: "A team has up to 8 players.",
  "the number of monsters": "A fight has up to 16 monsters.",
  level: "The level is 1 to 6.",
  points: "A player may be given up to 100 points.",
  turn_seconds: "A turn lasts from 5 seconds to a day. Give 0 for no limit.",
  max_rounds: "A fight lasts 1 to 200 rounds.",
  "a fight needs a seat": "A fight needs at least one player, and players or monsters on two teams.",
  classes: "Allow at least one class.",
};

/** @param {string} problem */
function optionWords(problem) {
  const [, words] = Object.entries(OPTIONS).find(([start]) => problem.startsWith(start)) ?? [];
  return words ?? "No fight can be opened with these options.";
}

/** @param {string} problem */
function mapWords(problem) {
  const [, team, needed, found] = problem.match(/^team (\d) needs (\d+) start cells.* has (\d+)$/)?.map(Number) ?? [];
  const [, row] = problem.match(/^row (\d+) has/)?.map(Number) ?? [];
  if (TEAMS[team]) {
    const lack = `${TEAMS[team].name} has ${counted(needed, "fighter")}, and this map has room for ${found || "none"} of them.`;
    return `${lack} Choose another map, or write ${team} on more of its cells.`;
  }
  return row ? `Row ${row + 1} of the map is not as long as the first.` : `The map cannot be used: ${problem}.`;
}

/** A preview gives a refusal with no facts, so none of a move's or a cast's needs any. @type {Refusals} */
export const refusals = {
  bad_spellbook: "The spellbook has faults, and was not loaded.",
  fight_in_progress: "A fight is still on. Finish it, or call it off.",
  bad_options: ({ problem = "" }) => optionWords(problem),
  bad_map: ({ problem = "" }) => mapWords(problem),
  unknown_monster: "One of those monsters is no longer in the spellbook.",
  unknown_class: "That class is not on offer in this fight.",
  no_lobby: "That fight is no longer open to join.",
  already_joined: "You have a seat already.",
  team_full: "That team has no free seat.",
  bad_build: ({ problem = "" }) =>
    problem.includes("points") ? sentence(problem) : "Those spells cannot be taken with that class.",
  not_enough_fighters: "A fight needs a player, and fighters on two teams.",
  no_fight: "The fight is over.",
  not_in_fight: "You are not in this fight.",
  fighter_dead: "Your fighter has fallen.",
  stale_turn: "That came too late: the turn is over.",
  not_your_turn: "It is not your turn.",
  too_early: "The turn's time is not up.",
  unknown_spell: "That spell is no longer in the spellbook.",
  spell_not_known: "Your fighter does not know that spell.",
  bad_level: "That spell cannot be cast at this fight's level.",
  bad_cell: "That is a wall or a pit.",
  not_enough_ap: asTold,
  out_of_range: asTold,
  on_cooldown: (_, detail) => `That spell is ready again in ${counted(Number(detail.match(/\d+/) ?? 1), "turn")}.`,
  no_line_of_sight: "A wall or a fighter blocks the line of sight.",
  cell_not_free: "That needs an empty floor cell.",
  summon_limit: "No more can be summoned: a fighter keeps at most 2 summons.",
  no_path: "Fighters block every path to that cell.",
  not_enough_mp: asTold,
};

/** @param {{error: string | null, detail: string | null}} preview */
export function refusalWords({ error, detail }) {
  const words = refusals[error ?? ""] ?? asTold;
  return typeof words === "string" ? words : words({}, detail ?? "");
}
