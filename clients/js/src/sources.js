// Whatever a caller gives as a file, as chunks of bytes for the core.

import { fileSystem, messageOf, toJson } from "./core.js";
import { CouldNotCheckError, UsageError } from "./errors.js";

const CHUNK_BYTES = 1 << 20;
// No receipt, log, key or note looks like this.
const FILE_NAME = /^[^{\n]{1,255}\.(jsonl?|gz|pub|checkpoint)$/;

/**
 * A file's text or its bytes, which may be gzipped or UTF-16; or in Node its `file:` URL.
 * @typedef {string | Uint8Array | ArrayBuffer | Blob | URL | Iterable<Uint8Array> | AsyncIterable<Uint8Array>} Source
 */

/**
 * The core reads without waiting. So what cannot be read that way is read into memory first.
 * @param {any} source
 * @param {string} what
 * @returns {Promise<{chunks: Iterable<Uint8Array>, size?: number}>}
 */
export async function open(source, what) {
  /** @param {unknown} cause */
  const unreadable = (cause) => new CouldNotCheckError(`${what} cannot be read: ${messageOf(cause)}`, { cause });
  if (Object(source) !== source && typeof source !== "string") {
    throw new UsageError(`${what} must be text or bytes, not ${source}`);
  }
  if (typeof source === "string" && FILE_NAME.test(source)) {
    throw new CouldNotCheckError(`${what} is only a file's name; give its text or its bytes`);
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
    const reader = new FileReaderSync();
    return sliced(source.size, (start, end) => new Uint8Array(reader.readAsArrayBuffer(source.slice(start, end))));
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
export function* counted(chunks, report) {
  let bytes = 0;
  for (const chunk of chunks) {
    yield chunk;
    report((bytes += chunk.length));
  }
}
