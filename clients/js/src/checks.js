// Checks receipts and whole logs, with nothing but the server's public key.

import { call } from "./core.js";
import { UsageError } from "./errors.js";
import { counted, open } from "./sources.js";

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
export async function verify(receipt, key, { witness } = {}) {
  const inputs = [await open(receipt, "the receipt"), await openKey(key)];
  return call("verify", { receipt: 1, key: key === null ? null : 2, witness }, inputs.map(({ chunks }) => chunks));
}

/**
 * Replays a whole export, checking every signature, draw and rule. Rejects with an InvalidError or a
 * CouldNotCheckError. It keeps its thread busy until it ends, so a page should run it in a worker.
 * @param {Source} log
 * @param {Key} key
 * @param {AuditOptions} [options]
 * @returns {Promise<Report>}
 */
export async function audit(log, key, { kept = [], allowRestores, witness, onProgress, onStory } = {}) {
  if (!Array.isArray(kept)) throw new UsageError("`kept` must be a list of checkpoints, receipts or commitments");
  const others = await Promise.all([openKey(key), ...kept.map((source) => open(source, "a kept file"))]);
  const { chunks, size } = await open(log, "the log");
  const args = {
    log: 1,
    key: key === null ? null : 2,
    kept: kept.map((_, place) => 3 + place),
    allow_restores: allowRestores,
    witness,
    story: onStory !== undefined,
  };
  const inputs = [counted(chunks, (bytes) => onProgress?.(bytes, size)), ...others.map((other) => other.chunks)];
  return call("audit", args, inputs, (/** @type {Told[]} */ batch) => batch.forEach((told) => onStory?.(told)));
}

/**
 * The verifier key as text.
 * @param {NonNullable<Key>} key
 * @returns {Promise<string>}
 */
export async function readKey(key) {
  return call("server_key", { key: 1 }, [(await open(key, "the key")).chunks]);
}

/** @param {Key} key */
function openKey(key) {
  if (key === undefined) throw new UsageError("give the server's key from /v1/key, or null to trust the data's own");
  return open(key ?? "", "the key");
}
