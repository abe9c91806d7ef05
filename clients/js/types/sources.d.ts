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
export function open(source: any, what: string): Promise<{
    chunks: Iterable<Uint8Array>;
    size?: number;
}>;
/**
 * @param {Iterable<Uint8Array>} chunks
 * @param {(bytes: number) => void} report
 */
export function counted(chunks: Iterable<Uint8Array>, report: (bytes: number) => void): Generator<Uint8Array<ArrayBufferLike>, void, unknown>;
/**
 * A file's text or its bytes, which may be gzipped or UTF-16; or in Node its `file:` URL.
 */
export type Source = string | Uint8Array | ArrayBuffer | Blob | URL | Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
