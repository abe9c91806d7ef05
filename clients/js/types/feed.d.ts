/**
 * @param {import("./transport.js").Transport} transport
 * @param {number} next The first event's number.
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<import("../types/schemas.js").Event, void>}
 */
export function follow(transport: import("./transport.js").Transport, next: number, signal?: AbortSignal): AsyncGenerator<import("../types/schemas.js").Event, void>;
/**
 * The named messages of one connection.
 * @param {import("./transport.js").Transport} transport
 * @param {string} path
 * @param {AbortSignal} signal
 */
export function readMessages(transport: import("./transport.js").Transport, path: string, signal: AbortSignal): AsyncGenerator<{
    name: string;
    data: any;
}, void, unknown>;
