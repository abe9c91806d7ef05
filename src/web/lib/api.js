// The server's public API, over fetch. Commands go through the package instead.

import { wordsFor } from "./refusals.js";
import { sentence } from "./words.js";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Params */

const TIMEOUT_MS = 30_000;
export const UNREACHABLE = { status: 0, code: "unreachable", detail: "the server cannot be reached" };

/** A refusal or a fault, as the server's problem document tells it. Status 0 is one of the client's own. */
export class Problem extends Error {
  /** @param {{status: number, code: string, detail: string} & Record<string, any>} document */
  constructor({ status, code, detail, ...facts }) {
    const words = wordsFor(code, detail, facts) ?? sentence(detail);
    super(facts.inDoubt ? `${words} See in History whether your move counted.` : words);
    this.status = status;
    this.code = code;
    this.detail = detail;
    /**
     * What this cause adds, such as `x`, `y`, `position` or `retry_after`.
     * @type {Record<string, any>}
     */
    this.facts = facts;
  }

  /** Whether the same request may succeed later. */
  get isPassing() {
    return this.code === "unreachable" || [429, 502, 503, 504].includes(this.status);
  }
}

/**
 * @typedef {object} Request
 * @property {string} [token]
 * @property {Params} [params]
 * @property {unknown} [body] Sent as JSON, in a POST.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal] Takes the place of the usual time limit.
 */

/**
 * Resolves to a successful response, or rejects with a Problem.
 * @param {string} path
 * @param {Request} [request]
 */
export async function open(path, { token, params = {}, body, headers, signal } = {}) {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== null);
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  const response = await fetch(query ? `${path}?${query}` : path, {
    method: body === undefined ? "GET" : "POST",
    headers: { ...headers, ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(body),
    signal: signal ?? AbortSignal.timeout(TIMEOUT_MS),
    cache: "no-store",
  }).catch(unreachable);
  if (response.ok) return response;
  const { status } = response;
  const document = await response.json().catch(() => null);
  throw new Problem({ code: "unknown", detail: `the server answered with status ${status}`, ...document, status });
}

/**
 * Resolves to the reply's JSON, or rejects with a Problem.
 * @param {string} path
 * @param {Request} [request]
 * @returns {Promise<any>}
 */
export async function call(path, request) {
  const response = await open(path, request);
  return response.status === 204 ? null : response.json().catch(unreachable);
}

/**
 * Waits longer after each failure, as long as the server asked, and never in step with other clients.
 * @param {number} failures
 * @param {unknown} problem
 * @returns {Promise<void>}
 */
export function backOff(failures, problem) {
  const asked = problem instanceof Problem ? (problem.facts.retry_after ?? 0) * 1000 : 0;
  const wait = Math.max(asked, Math.min(250 * 2 ** failures, 4000)) * (1 + Math.random() / 4);
  return new Promise((resolve) => setTimeout(resolve, wait));
}

/** @returns {never} */
function unreachable() {
  throw new Problem(UNREACHABLE);
}
