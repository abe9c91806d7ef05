// HTTP itself: requests, retries, and the sorting of failures.

import { messageOf, randomHex, toJson } from "./core.js";
import { CouldNotCheckError, RefusedError, UnavailableError, UsageError } from "./errors.js";

/** A long `advance`, or the first load of a long session, can take this long. */
const ANSWER_TIMEOUT_MS = 120_000;
const FIRST_PAUSE_MS = 250;
/** A server that asks for more patience than this is reported as unavailable at once. */
const LONGEST_PAUSE_MS = 10_000;

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */
/** @typedef {{query?: Query, body?: string, headers?: Record<string, string>, signal?: AbortSignal}} Request */

export class Transport {
  #token;

  /**
   * @param {string} base What every path is appended to.
   * @param {{token?: string, retries?: number, fetch?: typeof fetch}} options
   */
  constructor(base, { token, retries = 3, fetch }) {
    this.base = base;
    this.retries = retries;
    this.fetch = fetch;
    this.#token = token?.trim();
  }

  get token() {
    return this.#token;
  }

  set token(token) {
    this.#token = token;
  }

  /**
   * Sends once, and resolves to a successful response. Only the caller knows whether sending again is safe.
   * @param {string} path
   * @param {Request} request With a body, it is a POST.
   */
  async open(path, { query = {}, body, headers, signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS) }) {
    if (/[^!-~]/.test(this.#token ?? "")) throw new UsageError("the token holds a character that no token has");
    const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
    const send = this.fetch ?? fetch;
    const response = await send(`${this.base}${path}${search && "?"}${search}`, {
      method: body === undefined ? "GET" : "POST",
      headers: {
        ...headers,
        ...(body !== undefined && { "Content-Type": "application/json" }),
        ...(this.#token && { Authorization: `Bearer ${this.#token}` }),
      },
      body,
      signal,
    }).catch(unreachable);
    if (!response.ok) throw await failureOf(response);
    return response;
  }

  /**
   * @param {string} path
   * @param {Query} [query]
   */
  getText(path, query) {
    return this.retrying(() => this.#text(path, { query }));
  }

  /**
   * @param {string} path
   * @param {Query} [query]
   */
  async get(path, query) {
    return parseReply(await this.getText(path, query));
  }

  /**
   * Sends once.
   * @param {string} path
   * @param {object} body
   * @param {AbortSignal} [signal]
   */
  async post(path, body, signal) {
    return parseReply(await this.#text(path, { body: toJson(body), signal }));
  }

  /**
   * Opens or joins a session, with a secret idempotency key so that a lost answer can be asked for again.
   * @param {string} path
   * @param {object} body
   */
  async enter(path, body) {
    const request = { body: toJson(body), headers: { "Idempotency-Key": randomHex(16) } };
    return parseReply(await this.retrying(() => this.#text(path, request)));
  }

  /**
   * Calls `attempt` until it has an answer, or the retries are spent.
   * @template T
   * @param {() => Promise<T>} attempt
   */
  async retrying(attempt) {
    for (let failures = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof UnavailableError) || error.awaitsWitness || failures >= this.retries) throw error;
        if ((error.retryAfter ?? 0) * 1000 > LONGEST_PAUSE_MS) throw error;
        await backOff(failures, error.retryAfter);
      }
    }
  }

  /**
   * @param {string} path
   * @param {Request} request
   */
  async #text(path, request) {
    return (await this.open(path, request)).text().catch(unreachable);
  }
}

/**
 * Waits longer after each failure, as long as the server asked, and never in step with other clients.
 * @param {number} failures
 * @param {number} [askedSeconds]
 * @param {AbortSignal} [signal] Ends the wait.
 * @returns {Promise<void>}
 */
export function backOff(failures, askedSeconds = 0, signal) {
  const pause = Math.max(askedSeconds * 1000, Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS));
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : pause * (1 + Math.random() / 4));
    signal?.addEventListener("abort", end);
  });
}

/**
 * @param {string} text
 * @returns {any}
 */
export function parseReply(text) {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new CouldNotCheckError("the server's answer is not JSON; is the address right?", { cause });
  }
}

/**
 * @param {unknown} cause
 * @returns {never}
 */
export function unreachable(cause) {
  // Node's own message is only "fetch failed".
  throw new UnavailableError(messageOf((cause instanceof Error && cause.cause) || cause) || messageOf(cause), { cause });
}

/** @param {Response} response */
async function failureOf(response) {
  const { status } = response;
  const document = await response.json().catch(() => null);
  const problem = typeof document?.code === "string" && typeof document.detail === "string" ? document : undefined;
  if (status >= 500 || status === 408 || status === 429) {
    const retryAfter = Number(problem?.retry_after ?? response.headers.get("Retry-After")) || undefined;
    return new UnavailableError(problem ? `${problem.detail} (${problem.code})` : `status ${status}`, { retryAfter, problem });
  }
  if (problem) return new RefusedError(problem);
  return new CouldNotCheckError(`the answer is status ${status}, with no problem document; is the address right?`);
}
