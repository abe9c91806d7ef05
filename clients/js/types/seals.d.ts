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
export function newSecret(expr: string, options: SealOptions & {
    view: Definitions;
    player: number;
    session: string;
}): Promise<{
    secret: Secret;
    notices: api.Notice[];
}>;
/**
 * Reads a roll as sealing it would, with the player's macros.
 * @param {string} expr
 * @param {SealOptions & {view: Definitions, player: number}} options
 */
export function readRoll(expr: string, options: SealOptions & {
    view: Definitions;
    player: number;
}): Promise<{
    canonical: string;
    notices: {
        code: string;
        message: string;
    }[];
}>;
/**
 * The hash that the log holds in place of the roll.
 * @param {Secret} secret
 * @returns {Promise<string>}
 */
export function sealOf(secret: Secret): Promise<string>;
/**
 * The dice of a sealed roll, given its event's draw. If that was witnessed, the `link` is the one in `witnessed`.
 * @param {Secret} secret
 * @param {Definitions} view
 * @param {Pick<api.Draw, "link" | "nonce">} draw
 * @returns {Promise<api.RolledDice>}
 */
export function sealedRoll(secret: Secret, view: Definitions, { link, nonce }: Pick<api.Draw, "link" | "nonce">): Promise<api.RolledDice>;
/**
 * All that opens a sealed roll. As JSON, it is a file for `astragal reveal`.
 */
export type Secret = {
    session: string;
    player: number;
    canonical: string;
    rounding: api.Rounding;
    label: string;
    seed: string;
    /**
     * The sealed event, once the server has answered.
     */
    seq: number | null;
};
export type SealOptions = {
    label?: string;
    notation?: string;
    rounding?: api.Rounding;
};
/**
 * A session's custom dice and macros, from its `/dice`.
 */
export type Definitions = Pick<api.DiceView, "dice" | "macros">;
import type * as api from "../types/schemas.js";
