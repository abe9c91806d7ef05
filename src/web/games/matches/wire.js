// What the server says of games and matches.

/** @import {Input} from "/assets/astragal/src/game.js" */
/** @import {LogEvent} from "../../lib/table.js" */

/**
 * One of `GET /v1/games`.
 * @typedef {object} Offer
 * @property {string} name
 * @property {string} title
 * @property {string | null} description
 * @property {{min: number, max: number}} players
 * @property {string} hash
 * @property {boolean} hidden
 * @property {Input[] | null} options
 * @property {number | null} turn_seconds
 */

/**
 * What one seat, or a spectator, is shown.
 * @typedef {{view: unknown, screen: unknown, screen_error: string | null}} Seen
 */

/** @typedef {{player: number, name: string, left: boolean}} Seated */

/**
 * `GET …/match`.
 * @typedef {Seen & {
 *   size: number, phase: "idle" | "lobby" | "running" | "ended", game: string, title: string, hash: string, hidden: boolean,
 *   min_players: number, max_players: number, moves: string[], turn_seconds: number | null,
 *   number: number, opened: number, ended: number | null, steps: number,
 *   players: Seated[], seat: number | null, waiting_for: number[], deadline: number | null,
 *   lines: {seq: number, text: string}[], result: any, ending: string | null,
 *   deal: {seq: number} | null,
 * }} Match
 */

/**
 * `GET …/match/replay`.
 * @typedef {object} Step
 * @property {number} steps
 * @property {number} step
 * @property {number} seq
 * @property {"setup" | "move" | "timeout" | "leave"} kind
 * @property {number | null} seat
 * @property {string | null} move
 * @property {unknown} args
 * @property {string[]} lines
 * @property {string | null} error
 * @property {unknown} state
 * @property {Seen[]} seats
 * @property {Seen} spectator
 */

/** Closing a session, a restore and a removal reach a match too, so the outcomes tell. @param {LogEvent} event */
export const touchesMatch = ({ outcomes }) => outcomes.some(({ type }) => type.startsWith("match_") || type === "move_failed");

/** @param {Match} match */
export const isOwnTurn = ({ seat, waiting_for }) => seat !== null && waiting_for.includes(seat);
