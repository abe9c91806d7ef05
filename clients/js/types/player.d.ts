/**
 * For the player's witness, which must follow their token.
 * @param {Player} player
 */
export function transportOf(player: Player): Transport;
/**
 * A command that is in the log.
 * @typedef {object} Sent
 * @property {string} receipt The proof, to keep or to show. It holds no secret that the command issued.
 * @property {Verified} verified What it proves.
 * @property {api.CommandReceipt} reply The server's whole answer. Nothing signs its `notices`, or the host in its `url`.
 * @property {boolean} repeated The key had been used before, so this is that first event, and nothing new was logged.
 * @property {api.Notice[]} warnings `nonce-moved`, `chain-replaced`, `seed-unchecked`, `reading-unchecked`,
 *   `required-changed` or `witness-missed`.
 * @property {string} [token] The new secret after `replace_token`. If it is this player's own, it is in use already.
 * @property {string} [invite] The new secret after `replace_invite` or `remove_player`.
 * @property {string} [readToken] The new secret after either of those, in a private session.
 */
/**
 * Saves a secret. It is awaited before the server hears of the roll, and again once the secret has its `seq`.
 * @typedef {(secret: Secret) => unknown} Keep
 */
/** @typedef {Sent & {secret: Secret, roll: api.RolledDice}} Sealed */
/** A member of a session. Its commands go one at a time, in order, since only one draw may be in flight. */
export class Player {
    /**
     * Use `Server.open`, `Session.join` or `Session.attach`.
     * @param {Session} session
     * @param {Transport} transport
     * @param {number} number
     * @param {unknown} seat
     */
    constructor(session: Session, transport: Transport, number: number, seat: unknown);
    /**
     * The key of this player's own witness, which their commands ask for. `Witness.attend` sets it.
     * @type {string | undefined}
     */
    witness: string | undefined;
    /** For how many seconds a command waits for a witness that the host requires, before it is unavailable. */
    witnessWait: number;
    /**
     * The session, read with this player's token.
     * @readonly
     */
    readonly session: Session;
    /** @readonly */
    readonly number: number;
    /** The secret with which `Session.attach` returns to this seat. */
    get token(): string;
    /**
     * Logs a command, and verifies that its receipt is for this very command, seed and promised chain.
     * @param {api.CommandBody | Command} body
     * @param {{post?: api.Markup}} [options] With `post`, the reply also has the event in that markup, for a forum.
     * @returns {Promise<Sent>}
     */
    send(body: api.CommandBody | Command, { post }?: {
        post?: api.Markup;
    }): Promise<Sent>;
    /**
     * Sends a roll. One that fails on its way, as by dividing by zero, is logged all the same, and is a DiceError.
     * @param {string} expr
     * @param {Omit<api.RollRequest, "type" | "expr">} [fields]
     * @returns {Promise<Sent & {roll: api.Roll}>}
     */
    roll(expr: string, fields?: Omit<api.RollRequest, "type" | "expr">): Promise<Sent & {
        roll: api.Roll;
    }>;
    /**
     * Asks what would be logged. Nothing is drawn.
     * @param {api.CommandBody} body
     * @returns {Promise<api.DryRun>}
     */
    dryRun(body: api.CommandBody): Promise<api.DryRun>;
    /**
     * Rolls in secret. The server logs that you rolled, and learns neither what nor the result.
     * @param {string} expr
     * @param {SealOptions & {keep?: Keep}} [options]
     * @returns {Promise<Sealed & {notices: api.Notice[]}>}
     */
    seal(expr: string, { keep, ...options }?: SealOptions & {
        keep?: Keep;
    }): Promise<Sealed & {
        notices: api.Notice[];
    }>;
    /**
     * Finishes a sealed roll whose answer was lost. It never makes a second roll.
     * @param {Secret} secret
     * @param {{keep?: Keep}} [options]
     * @returns {Promise<Sealed>}
     */
    sendSeal(secret: Secret, { keep }?: {
        keep?: Keep;
    }): Promise<Sealed>;
    /**
     * Opens a sealed roll, so that everyone can check it.
     * @param {Secret} secret
     * @returns {Promise<Sent>}
     */
    reveal(secret: Secret): Promise<Sent>;
    #private;
}
/**
 * A command that is in the log.
 */
export type Sent = {
    /**
     * The proof, to keep or to show. It holds no secret that the command issued.
     */
    receipt: string;
    /**
     * What it proves.
     */
    verified: Verified;
    /**
     * The server's whole answer. Nothing signs its `notices`, or the host in its `url`.
     */
    reply: api.CommandReceipt;
    /**
     * The key had been used before, so this is that first event, and nothing new was logged.
     */
    repeated: boolean;
    /**
     * `nonce-moved`, `chain-replaced`, `seed-unchecked`, `reading-unchecked`,
     * `required-changed` or `witness-missed`.
     */
    warnings: api.Notice[];
    /**
     * The new secret after `replace_token`. If it is this player's own, it is in use already.
     */
    token?: string | undefined;
    /**
     * The new secret after `replace_invite` or `remove_player`.
     */
    invite?: string | undefined;
    /**
     * The new secret after either of those, in a private session.
     */
    readToken?: string | undefined;
};
/**
 * Saves a secret. It is awaited before the server hears of the roll, and again once the secret has its `seq`.
 */
export type Keep = (secret: Secret) => unknown;
export type Sealed = Sent & {
    secret: Secret;
    roll: api.RolledDice;
};
import { Transport } from "./transport.js";
import type { Session } from "./session.js";
import type * as api from "../types/schemas.js";
import { Command } from "./command.js";
import type { SealOptions } from "./seals.js";
import type { Secret } from "./seals.js";
import type { Verified } from "./checks.js";
