// The names and colours of the arena's things. Whatever has a colour has a name and a shape as well.

import { counted } from "../../lib/words.js";

/** @import {Tagged} from "../../lib/table.js" */
/** @import {Effect, Fight, Fighter, Result} from "./wire.js" */

export const TEAMS = [
  { name: "Blue", sign: "●", colour: "#58aef5" },
  { name: "Red", sign: "▲", colour: "#f56a5c" },
  { name: "Gold", sign: "■", colour: "#f2c94c" },
  { name: "Violet", sign: "◆", colour: "#c08cf5" },
];

export const ELEMENTS = [
  { name: "neutral", colour: "#e4dccb" },
  { name: "earth", colour: "#b5cf62" },
  { name: "fire", colour: "#ff9147" },
  { name: "water", colour: "#6cc8ff" },
  { name: "air", colour: "#9af0dc" },
];

/** @type {Record<string, {name: string, colour: string}>} */
export const STATUSES = {
  poison: { name: "poisoned", colour: "#a5e05a" },
  buff: { name: "strengthened", colour: "#ffd166" },
  debuff: { name: "weakened", colour: "#d09cff" },
  paralysis: { name: "paralysed", colour: "#d9b38c" },
  invulnerability: { name: "invulnerable", colour: "#9fdcff" },
};

/** @param {number} number */
export const signed = (number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));

/** @param {{least: number, greatest: number}} change */
export const spread = ({ least, greatest }) =>
  least === greatest ? signed(least) : `${signed(least)} to ${signed(greatest)}`;

/** @param {number} team */
export const teamName = (team) => `${TEAMS[team].sign} ${TEAMS[team].name}`;

/**
 * Monsters share names, so theirs end in their id, as on an event's page.
 * @param {Fighter} fighter
 */
export const nameOf = ({ name, id, player }) => (player === null ? `${name} ${id}` : name);

/** @param {string} stat */
function statName(stat) {
  if (stat.startsWith("res")) return `${stat.slice("res_".length)} resistance`.trim();
  return stat.length === 2 ? stat.toUpperCase() : stat;
}

/** @param {Effect} effect */
export function effectWords({ effect, value, stat, turns }) {
  const action = {
    damage: `${value} more damage`,
    poison: `Poison, ${value} a turn`,
    heal: `+${value} HP`,
    buff: `+${value} ${statName(stat ?? "")}`,
    debuff: `−${value} ${statName(stat ?? "")}`,
    paralysis: "Paralysis",
    invulnerability: "Invulnerable",
    teleport: "Teleports the caster",
    summon: "Summons an ally",
  }[effect];
  return (action ?? effect) + (turns ? ` for ${counted(turns, "turn")}` : "");
}

/** @param {Result | Tagged} result A fight's, or the outcome that ended it. */
export function resultWords({ reason, winner }) {
  if (winner !== null) return `${teamName(winner)} wins.`;
  /** @type {Record<string, string>} */
  const words = {
    draw: "Nobody is left standing.",
    no_players: "No player is left standing.",
    round_limit: "The last round is over.",
    work_limit: "The monsters played too long without a player's turn.",
    cancelled: "The host cancelled the fight.",
  };
  return words[reason] ?? "The fight is over.";
}

/** @param {Fight} fight */
export function termsOf({ options: { level, points, turn_seconds, max_rounds } }) {
  const time = turn_seconds ? `${turn_seconds} s a turn` : "No time limit";
  return [
    `Level ${level}`,
    time,
    `Up to ${counted(max_rounds, "round")}`,
    ...(points ? [counted(points, "point")] : []),
  ];
}
