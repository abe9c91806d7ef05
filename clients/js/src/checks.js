// Checks receipts and whole logs, with nothing but the server's public key.

import { call, fileSystem, messageOf, toJson } from "./core.js";
import { CouldNotCheckError, UsageError } from "./errors.js";

const CHUNK_BYTES = 1 << 20;

/**
 * A file's text or its bytes, which may be gzipped or UTF-16; or in Node its `file:` URL.
 * @typedef {string | Uint8Array | ArrayBuffer | Blob | URL | Iterable<Uint8Array> | AsyncIterable<Uint8Array>} Source
 */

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

/**
 * The core reads without waiting. So what cannot be read that way is read into memory first.
 * @param {any} source
 * @param {string} what
 * @returns {Promise<{chunks: Iterable<Uint8Array>, size?: number}>}
 */
async function open(source, what) {
  /** @param {unknown} cause */
  const unreadable = (cause) => new CouldNotCheckError(`${what} cannot be read: ${messageOf(cause)}`, { cause });
  if (Object(source) !== source && typeof source !== "string") {
    throw new UsageError(`${what} must be text or bytes, not ${source}`);
  }
  try {
    const { chunks, size } = await chunksOf(source);
    return { chunks: checked(chunks, unreadable), size };
  } catch (cause) {
    throw unreadable(cause);
  }
}

/**
 * @param {any} source
 * @returns {Promise<{chunks: Iterable<Uint8Array>, size?: number}>}
 */
async function chunksOf(source) {
  if (typeof source === "string") return chunksOf(new TextEncoder().encode(source));
  if (source instanceof ArrayBuffer) return chunksOf(new Uint8Array(source));
  if (ArrayBuffer.isView(source)) {
    const bytes = new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
    return sliced(bytes.length, (start, end) => bytes.subarray(start, end));
  }
  if (source instanceof Blob) {
    // Only workers have this.
    const { FileReaderSync } = /** @type {any} */ (globalThis);
    if (!FileReaderSync) return chunksOf(await source.arrayBuffer());
    return sliced(source.size, (start, end) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(source.slice(start, end))));
  }
  if (source instanceof URL) {
    const fs = await fileSystem();
    return { chunks: fileChunks(fs, source), size: fs.statSync(source).size };
  }
  if (Symbol.iterator in source) return { chunks: source };
  if (!(Symbol.asyncIterator in source)) return chunksOf(toJson(source));
  const chunks = [];
  for await (const chunk of source) chunks.push(chunk);
  return { chunks, size: chunks.reduce((size, chunk) => size + chunk.length, 0) };
}

/**
 * @param {number} size
 * @param {(start: number, end: number) => Uint8Array} slice
 */
function sliced(size, slice) {
  function* chunks() {
    for (let start = 0; start < size; start += CHUNK_BYTES) yield slice(start, start + CHUNK_BYTES);
  }
  return { chunks: chunks(), size };
}

/**
 * @param {any} fs
 * @param {URL} url
 */
function* fileChunks(fs, url) {
  const [file, buffer] = [fs.openSync(url), new Uint8Array(CHUNK_BYTES)];
  try {
    for (let length; (length = fs.readSync(file, buffer)) > 0; ) yield buffer.subarray(0, length);
  } finally {
    fs.closeSync(file);
  }
}

/**
 * @param {Iterable<Uint8Array>} chunks
 * @param {(cause: unknown) => Error} unreadable
 */
function* checked(chunks, unreadable) {
  try {
    for (const chunk of chunks) {
      if (!ArrayBuffer.isView(chunk)) throw new TypeError("its parts must be bytes");
      yield new Uint8Array(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    }
  } catch (cause) {
    throw unreadable(cause);
  }
}

/**
 * @param {Iterable<Uint8Array>} chunks
 * @param {(bytes: number) => void} report
 */
function* counted(chunks, report) {
  let bytes = 0;
  for (const chunk of chunks) {
    yield chunk;
    report((bytes += chunk.length));
  }
}
