// Server-sent events, read through fetch because EventSource cannot send a token in a header.

import { Problem, UNREACHABLE, backOff, open } from "./api.js";

/** The server sends something every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;

/**
 * @typedef {object} Listener
 * @property {(data: any, name: string, token?: string) => void} message Takes the message's JSON, its name or
 *   "message", and the token of a private session's event.
 * @property {() => void} [opened]
 * @property {(problem: Problem) => void} [lost] Another try follows if the problem is passing.
 */

/**
 * Follows a stream, through any number of lost connections, until the returned function is called.
 * @param {string} path
 * @param {() => import("./api.js").Request} describe Asked before each connection.
 * @param {Listener} listener
 */
export function follow(path, describe, listener) {
  const stop = new AbortController();
  void (async () => {
    for (let failures = 0; !stop.signal.aborted; failures++) {
      const opened = () => {
        failures = 0;
        listener.opened?.();
      };
      const problem = await listen(path, describe(), { ...listener, opened }, stop.signal);
      if (stop.signal.aborted) return;
      listener.lost?.(problem);
      if (!problem.isPassing) return;
      await backOff(failures, problem);
    }
  })();
  return () => stop.abort();
}

/**
 * Reads one connection, and resolves to the reason why it ended.
 * @param {string} path
 * @param {import("./api.js").Request} request
 * @param {Listener} listener
 * @param {AbortSignal} stop
 */
async function listen(path, request, listener, stop) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  stop.addEventListener("abort", hangUp);
  let watchdog = setTimeout(hangUp, SILENCE_MS);
  try {
    const headers = { Accept: "text/event-stream" };
    const response = await open(path, { ...request, headers, signal: connection.signal });
    const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
    listener.opened?.();
    let unread = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      clearTimeout(watchdog);
      watchdog = setTimeout(hangUp, SILENCE_MS);
      unread += chunk.value;
      // A large event comes in thousands of chunks, and must not be searched again for each.
      if (!chunk.value.includes("\n")) continue;
      const messages = unread.split("\n\n");
      unread = messages.pop() ?? "";
      for (const message of messages) if (!stop.aborted) deliver(message, listener);
    }
  } catch (error) {
    if (error instanceof Problem) return error;
  } finally {
    clearTimeout(watchdog);
    stop.removeEventListener("abort", hangUp);
  }
  return new Problem({ ...UNREACHABLE, detail: "the connection was lost" });
}

/**
 * @param {string} message
 * @param {Listener} listener
 */
function deliver(message, listener) {
  const lines = message.split("\n");
  /** @param {string} name */
  const read = (name) => lines.find((line) => line.startsWith(name))?.slice(name.length).trimStart();
  const data = read("data:");
  // A listener's fault must not pass for a lost connection.
  try {
    if (data) listener.message(JSON.parse(data), read("event:") ?? "message", read("token:"));
  } catch (error) {
    reportError(error);
  }
}
