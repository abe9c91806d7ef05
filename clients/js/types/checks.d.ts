/** @import { Source } from "./sources.js" */
/**
 * The server's verifier key, or the reply of `/v1/key`. With null, the key that comes with the data is used, which
 * proves nothing about who wrote that data.
 * @typedef {Source | {key: string} | null} Key
 */
/**
 * What a receipt proves: the server signed this event, and drew for it as it had promised.
 * @typedef {object} Verified
 * @property {number} seq The event's place in the log.
 * @property {string} origin The server's name and the session's id. Compare it with the session that you expect.
 * @property {number} actor 0 is the server, 1 the host, and other players count on from 2.
 * @property {import("../types/schemas.js").Event} event
 * @property {import("../types/schemas.js").Roll | null} roll The dice, as they fell when rolled again here.
 * @property {import("../types/schemas.js").Witnessed | null} witnessed Whose shares are in the draw, and who is marked missed.
 * @property {string[]} story The event in plain words.
 * @property {string[]} warnings Where the receipt, though valid, proves less than it might.
 * @property {string} key
 * @property {boolean} key_pinned
 * @property {{origin: string, size: number, root: string}} checkpoint
 * @property {{first: number, anchor: string} | null} commitment The chain that it drew from.
 * @property {string | null} roll_seed What its link, nonce and client seed hash to.
 */
/** @typedef {{chi_squared: number, degrees_of_freedom: number, p_value: number}} Fit */
/** @typedef {{witnessed: number, missed: number, unwitnessed: number}} DrawCounts */
/**
 * @typedef {object} PlayerReport
 * @property {number} player
 * @property {string} name
 * @property {string | null} public_key The key that signed all their commands. Without one, the operator could have sent them.
 * @property {number} commands
 * @property {number} rolls
 * @property {DrawCounts} draws
 * @property {{sides: number, counts: number[], fit: Fit | null}[]} dice How often each face came up.
 * @property {Fit | null} fit The test of fit over all those dice, if there were enough throws.
 */
/**
 * The rolls that one player, such as a bot, sent for one person.
 * @typedef {object} PersonReport
 * @property {string} name Their latest.
 * @property {string[]} former_names
 * @property {string | null} account
 * @property {number} sender
 * @property {string} sender_name
 * @property {number} rolls
 * @property {DrawCounts} draws
 * @property {PlayerReport["dice"]} dice
 * @property {Fit | null} fit
 */
/**
 * How many tests of fit were made, how many are uneven, and how many chance alone would make so.
 * @typedef {{tested: number, uneven: number, expected: number}} Tests
 */
/**
 * A log that follows every rule.
 * @typedef {object} Report
 * @property {string} name
 * @property {string} origin
 * @property {string} key
 * @property {boolean} key_pinned
 * @property {number} events
 * @property {string} state_hash
 * @property {string} checkpoint Keep it, and require the next export to extend it.
 * @property {{code: string, message: string, count: number, events: number[]}[]} warnings
 * @property {PlayerReport[]} players
 * @property {PersonReport[]} people
 * @property {{player: number, key: string, shares: number, missed: number}[]} witnesses How many draws each is in, or missed.
 * @property {{seq: number, keys: string[]}[]} required Every change of the required witnesses.
 * @property {{rollers: Tests, dice: Tests}} chance By player and person, and by each size of die that they threw.
 */
/**
 * One event in plain words. The lines quote players, so show them as text.
 * @typedef {{seq: number, time: number, actor: number, game: string | null, lines: string[]}} Told
 */
/**
 * @typedef {object} AuditOptions
 * @property {Source[]} [kept] Checkpoints, receipts and commitments from earlier, which the log must agree with.
 * @property {boolean} [allowRestores] Accepts, with a warning, a log that was restored from a backup.
 * @property {string} [witness] A key whose share every draw must hold, with none marked missed, once the host has required it.
 * @property {(bytesRead: number, totalBytes: number | undefined) => void} [onProgress]
 * @property {(told: Told) => void} [onStory] Hears of each event that passes. Only the verdict says that they are signed.
 */
/**
 * Checks one receipt, and rolls its dice again. Rejects with an InvalidError or a CouldNotCheckError.
 * @param {Source | import("../types/schemas.js").Receipt} receipt
 * @param {Key} key
 * @param {{witness?: string}} [options] With a witness's key, a draw is invalid if it lacks that share or is marked missed.
 * @returns {Promise<Verified>}
 */
export function verify(receipt: Source | import("../types/schemas.js").Receipt, key: Key, { witness }?: {
    witness?: string;
}): Promise<Verified>;
/**
 * Replays a whole export, checking every signature, draw and rule. Rejects with an InvalidError or a
 * CouldNotCheckError. It keeps its thread busy until it ends, so a page should run it in a worker.
 * @param {Source} log
 * @param {Key} key
 * @param {AuditOptions} [options]
 * @returns {Promise<Report>}
 */
export function audit(log: Source, key: Key, { kept, allowRestores, witness, onProgress, onStory }?: AuditOptions): Promise<Report>;
/**
 * The verifier key as text.
 * @param {NonNullable<Key>} key
 * @returns {Promise<string>}
 */
export function readKey(key: NonNullable<Key>): Promise<string>;
/**
 * The server's verifier key, or the reply of `/v1/key`. With null, the key that comes with the data is used, which
 * proves nothing about who wrote that data.
 */
export type Key = Source | {
    key: string;
} | null;
/**
 * What a receipt proves: the server signed this event, and drew for it as it had promised.
 */
export type Verified = {
    /**
     * The event's place in the log.
     */
    seq: number;
    /**
     * The server's name and the session's id. Compare it with the session that you expect.
     */
    origin: string;
    /**
     * 0 is the server, 1 the host, and other players count on from 2.
     */
    actor: number;
    event: import("../types/schemas.js").Event;
    /**
     * The dice, as they fell when rolled again here.
     */
    roll: import("../types/schemas.js").Roll | null;
    /**
     * Whose shares are in the draw, and who is marked missed.
     */
    witnessed: import("../types/schemas.js").Witnessed | null;
    /**
     * The event in plain words.
     */
    story: string[];
    /**
     * Where the receipt, though valid, proves less than it might.
     */
    warnings: string[];
    key: string;
    key_pinned: boolean;
    checkpoint: {
        origin: string;
        size: number;
        root: string;
    };
    /**
     * The chain that it drew from.
     */
    commitment: {
        first: number;
        anchor: string;
    } | null;
    /**
     * What its link, nonce and client seed hash to.
     */
    roll_seed: string | null;
};
export type Fit = {
    chi_squared: number;
    degrees_of_freedom: number;
    p_value: number;
};
export type DrawCounts = {
    witnessed: number;
    missed: number;
    unwitnessed: number;
};
export type PlayerReport = {
    player: number;
    name: string;
    /**
     * The key that signed all their commands. Without one, the operator could have sent them.
     */
    public_key: string | null;
    commands: number;
    rolls: number;
    draws: DrawCounts;
    /**
     * How often each face came up.
     */
    dice: {
        sides: number;
        counts: number[];
        fit: Fit | null;
    }[];
    /**
     * The test of fit over all those dice, if there were enough throws.
     */
    fit: Fit | null;
};
/**
 * The rolls that one player, such as a bot, sent for one person.
 */
export type PersonReport = {
    /**
     * Their latest.
     */
    name: string;
    former_names: string[];
    account: string | null;
    sender: number;
    sender_name: string;
    rolls: number;
    draws: DrawCounts;
    dice: PlayerReport["dice"];
    fit: Fit | null;
};
/**
 * How many tests of fit were made, how many are uneven, and how many chance alone would make so.
 */
export type Tests = {
    tested: number;
    uneven: number;
    expected: number;
};
/**
 * A log that follows every rule.
 */
export type Report = {
    name: string;
    origin: string;
    key: string;
    key_pinned: boolean;
    events: number;
    state_hash: string;
    /**
     * Keep it, and require the next export to extend it.
     */
    checkpoint: string;
    warnings: {
        code: string;
        message: string;
        count: number;
        events: number[];
    }[];
    players: PlayerReport[];
    people: PersonReport[];
    /**
     * How many draws each is in, or missed.
     */
    witnesses: {
        player: number;
        key: string;
        shares: number;
        missed: number;
    }[];
    /**
     * Every change of the required witnesses.
     */
    required: {
        seq: number;
        keys: string[];
    }[];
    /**
     * By player and person, and by each size of die that they threw.
     */
    chance: {
        rollers: Tests;
        dice: Tests;
    };
};
/**
 * One event in plain words. The lines quote players, so show them as text.
 */
export type Told = {
    seq: number;
    time: number;
    actor: number;
    game: string | null;
    lines: string[];
};
export type AuditOptions = {
    /**
     * Checkpoints, receipts and commitments from earlier, which the log must agree with.
     */
    kept?: Source[] | undefined;
    /**
     * Accepts, with a warning, a log that was restored from a backup.
     */
    allowRestores?: boolean | undefined;
    /**
     * A key whose share every draw must hold, with none marked missed, once the host has required it.
     */
    witness?: string | undefined;
    onProgress?: ((bytesRead: number, totalBytes: number | undefined) => void) | undefined;
    /**
     * Hears of each event that passes. Only the verdict says that they are signed.
     */
    onStory?: ((told: Told) => void) | undefined;
};
import type { Source } from "./sources.js";
