// The parts of a sealed roll that need no server. `Player.seal` puts them together.

import { call, randomHex } from "./core.js";

/** @import * as api from "../types/schemas.js" */

/**
 * All that opens a sealed roll. As JSON, it is a file for `astragal reveal`.
 * @typedef {object} Secret
 * @property {string} session
 * @property {number} player
 * @property {string} canonical
 * @property {api.Rounding} rounding
 * @property {string} label
 * @property {string} seed
 * @property {number | null} seq The sealed event, once the server has answered.
 */

/** @typedef {{label?: string, notation?: string, rounding?: api.Rounding}} SealOptions */
/** @typedef {Pick<api.DiceView, "dice" | "macros">} Definitions A session's custom dice and macros, from its `/dice`. */

/**
 * @param {string} expr
 * @param {SealOptions & {view: Definitions, player: number, session: string}} options
 * @returns {Promise<{secret: Secret, notices: api.Notice[]}>}
 */
export function newSecret(expr, options) {
  return call("seal", { ...options, expr, seed: randomHex(16) });
}

/**
 * Reads a roll as sealing it would, with the player's macros.
 * @param {string} expr
 * @param {SealOptions & {view: Definitions, player: number}} options
 */
export async function readRoll(expr, options) {
  const { secret, notices } = await newSecret(expr, { ...options, session: "" });
  return { canonical: secret.canonical, notices };
}

/**
 * The hash that the log holds in place of the roll.
 * @param {Secret} secret
 * @returns {Promise<string>}
 */
export async function sealOf(secret) {
  return (await call("seal_command", { secret, entropy: randomHex(16) })).body.seal;
}

/**
 * The dice of a sealed roll, given its event's draw. If that was witnessed, the `link` is the one in `witnessed`.
 * @param {Secret} secret
 * @param {Definitions} view
 * @param {Pick<api.Draw, "link" | "nonce">} draw
 * @returns {Promise<api.RolledDice>}
 */
export function sealedRoll(secret, view, { link, nonce }) {
  return call("sealed_roll", { secret, view, link, nonce });
}
