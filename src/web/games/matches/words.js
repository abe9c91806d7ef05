// A match in words.

import { counted, listed } from "../../lib/words.js";
import { isOwnTurn } from "./wire.js";

/** @import {Match, Seated} from "./wire.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  cancelled: "The host called the match off.",
  abandoned: "The match was abandoned: a player left, or ran out of time.",
  aborted: "The match was stopped by a fault in the game.",
  restored: "The match ended when the server was restored from a backup.",
  closed: "The match ended when the host closed the game.",
  too_long: "The match reached the limit on its number of moves.",
};

/** @param {{min: number, max: number}} players */
export const playerRange = ({ min, max }) => (min === max ? counted(min, "player") : `${min} to ${max} players`);

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds % 86_400 === 0) return counted(seconds / 86_400, "day");
  if (seconds % 3600 === 0) return counted(seconds / 3600, "hour");
  return seconds % 60 === 0 ? counted(seconds / 60, "minute") : counted(seconds, "second");
}

/**
 * In a game's text, `{0}` stands for a player's name, and `{{` for a brace.
 * @param {unknown} text
 * @param {Pick<Seated, "name">[]} players
 */
export function withNames(text, players) {
  return String(text).replace(/\{\{|\{(\d+)\}/g, (_, seat) => (seat ? (players[seat]?.name ?? `Seat ${seat}`) : "{"));
}

/** @param {Pick<Match, "ending" | "result" | "players">} match */
export function resultWords({ ending, result, players }) {
  if (ending !== "finished") return ENDINGS[ending ?? ""] ?? "The match is over.";
  const text = typeof result === "string" ? result : result?.text;
  if (typeof text === "string") return withNames(text, players);
  const winners = winnersOf(result).flatMap((seat) => players[seat]?.name ?? []);
  if (winners.length > 0) return `${listed(winners)} ${winners.length === 1 ? "wins" : "win"}.`;
  return result?.draw === true ? "It is a draw." : `The match is over: ${JSON.stringify(result).slice(0, 200)}`;
}

/** @param {any} result @returns {number[]} */
export const winnersOf = (result) => [result?.winners ?? result?.winner].flat().filter(Number.isInteger);

/** @param {Match} match */
export function turnWords(match) {
  const { waiting_for: waiting, players } = match;
  if (isOwnTurn(match)) return "Your turn";
  if (waiting.length > 3) return `Waiting for ${waiting.length} players`;
  return waiting.length > 0 ? `Waiting for ${listed(waiting.map((waited) => players[waited].name))}` : "";
}
