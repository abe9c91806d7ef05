// The live feed: server-sent events, resumed where they broke off. EventSource cannot send a token in a header.

import { call, textInput } from "./core.js";
import { CouldNotCheckError, UnavailableError } from "./errors.js";
import { backOff, parseReply, unreachable } from "./transport.js";

/** The server sends something every 15 seconds, so a longer silence is a dead connection. */
const SILENCE_MS = 40_000;
/** About the longest string that JavaScript can hold. */
const MAX_LINE_LENGTH = 500_000_000;

/**
 * @param {import("./transport.js").Transport} transport
 * @param {number} next The first event's number.
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<import("../types/schemas.js").Event, void>}
 */
export async function* follow(transport, next, signal) {
  for (let failures = 0; !signal?.aborted; failures++) {
    let askedSeconds;
    try {
      for await (const line of readLines(transport, "/events", { from: next }, signal)) {
        if (signal?.aborted) return;
        failures = 0;
        // An event's JSON is always one line.
        if (!line.startsWith("data:")) continue;
        const data = line.slice("data:".length);
        await call("event", { event: 1, seq: next }, [textInput(data)]);
        next += 1;
        yield parseReply(data);
      }
    } catch (error) {
      if (!(error instanceof UnavailableError)) throw error;
      askedSeconds = error.retryAfter;
    }
    await backOff(failures, askedSeconds, signal);
  }
}

/**
 * The named messages of one connection.
 * @param {import("./transport.js").Transport} transport
 * @param {string} path
 * @param {AbortSignal} signal
 */
export async function* readMessages(transport, path, signal) {
  let [name, data] = ["", ""];
  for await (const line of readLines(transport, path, {}, signal)) {
    if (line.startsWith("event:")) name = line.slice("event:".length).trim();
    if (line.startsWith("data:")) data = line.slice("data:".length);
    if (line !== "") continue;
    if (data) yield { name, data: parseReply(data) };
    [name, data] = ["", ""];
  }
}

/**
 * The whole lines of one connection.
 * @param {import("./transport.js").Transport} transport
 * @param {string} path
 * @param {import("./transport.js").Query} query
 * @param {AbortSignal} [signal]
 */
async function* readLines(transport, path, query, signal) {
  const connection = new AbortController();
  const hangUp = () => connection.abort();
  /**
   * @template T
   * @param {Promise<T>} waiting
   */
  const unlessSilent = (waiting) => {
    const watchdog = setTimeout(hangUp, SILENCE_MS);
    return waiting.finally(() => clearTimeout(watchdog));
  };
  signal?.addEventListener("abort", hangUp);
  try {
    const request = { query, headers: { Accept: "text/event-stream" }, signal: connection.signal };
    const { body, headers } = await unlessSilent(transport.open(path, request));
    if (!body || !headers.get("Content-Type")?.startsWith("text/event-stream")) {
      throw new CouldNotCheckError("the server's answer is not a feed; is the address right?");
    }
    const [reader, decoder] = [body.getReader(), new TextDecoder()];
    for (let unfinished = ""; ; ) {
      const { done, value } = await unlessSilent(reader.read().catch(unreachable));
      if (done) return;
      const lines = decoder.decode(value, { stream: true }).split("\n");
      if (unfinished.length + lines[0].length > MAX_LINE_LENGTH) {
        throw new CouldNotCheckError("the feed holds a line far larger than any event");
      }
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? "";
      yield* lines;
    }
  } finally {
    signal?.removeEventListener("abort", hangUp);
    hangUp();
  }
}
