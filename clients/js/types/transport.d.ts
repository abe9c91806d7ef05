/**
 * Waits longer after each failure, as long as the server asked, and never in step with other clients.
 * @param {number} failures
 * @param {number} [askedSeconds]
 * @param {AbortSignal} [signal] Ends the wait.
 * @returns {Promise<void>}
 */
export function backOff(failures: number, askedSeconds?: number, signal?: AbortSignal): Promise<void>;
/**
 * @param {string} text
 * @returns {any}
 */
export function parseReply(text: string): any;
/**
 * @param {unknown} cause
 * @returns {never}
 */
export function unreachable(cause: unknown): never;
/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/** @typedef {{query?: Query, body?: string, headers?: Record<string, string>, signal?: AbortSignal}} Request */
export class Transport {
    /**
     * @param {string} base What every path is appended to.
     * @param {{token?: string, retries?: number, fetch?: typeof fetch}} options
     */
    constructor(base: string, { token, retries, fetch }: {
        token?: string;
        retries?: number;
        fetch?: typeof globalThis.fetch;
    });
    base: string;
    retries: number;
    fetch: typeof fetch | undefined;
    set token(token: string | undefined);
    get token(): string | undefined;
    /**
     * Sends once, and resolves to a successful response. Only the caller knows whether sending again is safe.
     * @param {string} path
     * @param {Request} request With a body, it is a POST.
     */
    open(path: string, { query, body, headers, signal }: Request): Promise<Response>;
    /**
     * @param {string} path
     * @param {Query} [query]
     */
    getText(path: string, query?: Query): Promise<string>;
    /**
     * @param {string} path
     * @param {Query} [query]
     */
    get(path: string, query?: Query): Promise<any>;
    /**
     * Sends once.
     * @param {string} path
     * @param {object} body
     * @param {AbortSignal} [signal]
     */
    post(path: string, body: object, signal?: AbortSignal): Promise<any>;
    /**
     * Opens or joins a session, with a secret idempotency key so that a lost answer can be asked for again.
     * @param {string} path
     * @param {object} body
     */
    enter(path: string, body: object): Promise<any>;
    /**
     * Calls `attempt` until it has an answer, or the retries are spent.
     * @template T
     * @param {() => Promise<T>} attempt
     */
    retrying<T>(attempt: () => Promise<T>): Promise<T>;
    #private;
}
export type Query = Record<string, string | number | boolean | null | undefined>;
export type Request = {
    query?: Query;
    body?: string;
    headers?: Record<string, string>;
    signal?: AbortSignal;
};
