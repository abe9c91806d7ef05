// A second party to a session's draws. The core decides what to answer, and this file stores its memory and does the HTTP.

import { call, messageOf, randomHex, textInput, toJson } from "./core.js";
import { AlarmError, CouldNotCheckError, RefusedError, UnavailableError, UsageError } from "./errors.js";
import { readMessages } from "./feed.js";
import { transportOf } from "./player.js";
import { Transport, backOff } from "./transport.js";
import { BrowserStore, FolderStore } from "./witness-stores.js";

/** @import { Player } from "./player.js" */
/** @import { WitnessStore } from "./witness-stores.js" */

/** A pledge that was settled in another history looks like one that stays open. */
const LONGEST_OPEN_MS = 60_000;
/** How often one piece of news is fetched again, because others with the same store moved the memory. */
const MOST_FETCHES = 16;

/**
 * What a witness has learned. Tell its user of all but `witnessed`.
 * @typedef {{message: string} & (
 *   {type: "witnessed", pledge: number, draws: number} |
 *   {type: "missed", pledge: number, count: number, answered: boolean, blamed: boolean} |
 *   {type: "restored", seq: number, lost: number, unsettled: number | null, evidence: string} |
 *   {type: "unsettled", pledge: number}
 * )} WitnessReport
 */

/**
 * @typedef {object} WitnessOptions
 * @property {(report: WitnessReport) => void} [onReport] It hears of a restore before the next answer, which it can stop
 *   by throwing.
 * @property {boolean} [allowRestores] Goes on past a restore that the log admits, with a report.
 * @property {AbortSignal} [signal] Ends it.
 */

/**
 * @typedef {object} Attendance
 * @property {() => void} stop
 * @property {Promise<void>} ended Resolves once it is stopped. Rejects with an AlarmError if the server is caught out,
 *   and with a RefusedError if the seat is gone.
 */

export class Witness {
  #store;
  #secret;

  /**
   * @private
   * @param {WitnessStore} store
   * @param {{secret: string, public_key: string}} pair
   */
  constructor(store, pair) {
    this.#store = store;
    this.#secret = pair.secret;
    /**
     * In hex, for the host to require and for players to compare.
     * @readonly
     */
    this.publicKey = pair.public_key;
  }

  /**
   * The witness that is kept at `place`, or a new one. Processes and tabs may share it. Never copy it, or restore it
   * from a backup: a witness that has forgotten a draw can be asked for it twice.
   * @param {string | WitnessStore} place A folder in Node, a name in a browser's IndexedDB, or a store of your own.
   * @returns {Promise<Witness>}
   */
  static async open(place) {
    if (!place) throw new UsageError("a witness needs a place for its key and its memory");
    const store = typeof place === "string" ? new ("indexedDB" in globalThis ? BrowserStore : FolderStore)(place) : place;
    const fresh = toJson({ secret: `PRIVATE+WITNESS+KEY+${randomHex(32)}`, memories: {} });
    if ((await stored(store.read())) === undefined) await stored(store.replace(undefined, fresh));
    const { secret } = parseRecord(await stored(store.read()));
    return new Witness(store, await call("witness_key", { secret }));
  }

  /**
   * Witnesses the draws of a player's session, through any number of lost connections, and has the player's own
   * commands ask for this witness meanwhile. It resolves once the witness is present.
   * @param {Player} player
   * @param {WitnessOptions} [options]
   * @returns {Promise<Attendance>}
   */
  async attend(player, { signal, ...options } = {}) {
    // A wrong address fails here, where a stream would try it for ever.
    await player.session.view("/witnesses");
    signal?.throwIfAborted();
    const leaving = new AbortController();
    const stop = () => leaving.abort();
    signal?.addEventListener("abort", stop, { signal: leaving.signal });
    const hear = this.listener(player, { ...options, signal: leaving.signal });
    return new Promise((resolve, reject) => {
      /** @type {Attendance | undefined} */
      let attendance;
      const arrived = () => {
        player.witness = this.publicKey;
        // The caller's promise is one with no handler, so that an alarm cannot pass unnoticed.
        resolve((attendance ??= { stop, ended: ended.then() }));
      };
      const ended = serve(transportOf(player), hear, arrived, leaving.signal).finally(() => {
        stop();
        if (player.witness === this.publicKey) player.witness = undefined;
      });
      // Before it is present, the caller has no `ended` to hear a failure from.
      ended.then(() => reject(signal?.reason), reject);
    });
  }

  /**
   * In place of `attend`, for a page that follows the feed anyway, with `also=witnesses`. Give the result each named
   * message. If it rejects, close the feed: open another if the error `isPassing`, and otherwise stop witnessing.
   * @param {Player} player
   * @param {WitnessOptions} [options]
   * @returns {(name: string, data: any) => Promise<void>}
   */
  listener(player, options = {}) {
    const attendant = new Attendant(this.#store, this.#secret, this.publicKey, player, options);
    /** @type {Promise<unknown>} */
    let previous = Promise.resolve();
    return (name, data) => {
      const heard = previous.then(() => attendant.hear(name, data));
      previous = heard.catch(() => {});
      return heard;
    };
  }

  /**
   * Whether another connection may mend what a listener rejected with.
   * @param {unknown} error
   */
  static isPassing(error) {
    return error instanceof UnavailableError || (error instanceof RefusedError && error.code === "no_challenge");
  }
}

/**
 * @param {Transport} transport
 * @param {(name: string, data: any) => Promise<void>} hear
 * @param {() => void} arrived
 * @param {AbortSignal} signal
 */
async function serve(transport, hear, arrived, signal) {
  for (let failures = 0; !signal.aborted; failures++) {
    const { token } = transport;
    let askedSeconds;
    try {
      for await (const { name, data } of readMessages(transport, "/witnesses", signal)) {
        await hear(name, data);
        if (name !== "news" || signal.aborted) continue;
        failures = 0;
        arrived();
      }
    } catch (error) {
      if (!Witness.isPassing(error) && !(error instanceof RefusedError && token !== transport.token)) throw error;
      askedSeconds = error instanceof UnavailableError ? error.retryAfter : undefined;
    }
    await backOff(failures, askedSeconds, signal);
  }
}

/** One witness at one seat. */
class Attendant {
  #store;
  #secret;
  #publicKey;
  #player;
  #options;
  #challenge = "";
  /** @type {{pledge: number, timer: ReturnType<typeof setTimeout>} | undefined} */
  #open;

  /**
   * @param {WitnessStore} store
   * @param {string} secret
   * @param {string} publicKey
   * @param {Player} player
   * @param {WitnessOptions} options
   */
  constructor(store, secret, publicKey, player, options) {
    this.#store = store;
    this.#secret = secret;
    this.#publicKey = publicKey;
    this.#player = player;
    this.#options = options;
    options.signal?.addEventListener("abort", () => clearTimeout(this.#open?.timer));
  }

  /**
   * @param {string} name
   * @param {any} data
   */
  async hear(name, data) {
    if (this.#options.signal?.aborted) return;
    if (name === "challenge") await this.#greet(data?.challenge);
    if (name === "news") await this.#follow(toJson(data));
  }

  /** @param {string} challenge */
  async #greet(challenge) {
    const { witness } = await this.#recall();
    await transportOf(this.#player).post("/witnesses", await call("hello", { witness, challenge }));
    this.#challenge = challenge;
  }

  /** @param {string} news */
  async #follow(news) {
    for (let fetches = 0; fetches < MOST_FETCHES; fetches++) {
      const { reports, answer, fetch, open, evidence } = await this.#consider(news);
      try {
        for (const report of reports) if (report.type === "restored") this.#options.onReport?.({ ...report, evidence });
        if (answer) await this.#send(answer);
      } finally {
        for (const report of reports) if (report.type !== "restored") this.#options.onReport?.(report);
      }
      if (!fetch) return this.#watchOpen(open);
      news = await transportOf(this.#player).getText("/witnesses/news", { key: this.#publicKey, ...fetch });
    }
    throw new UnavailableError("its news never starts where the witness's memory stands");
  }

  /**
   * The core's step, once its memory is stored. Nothing of a step that lost a race to the store is used.
   * @param {string} news
   */
  async #consider(news) {
    for (;;) {
      const { text, record, name, witness } = await this.#recall();
      const step = await call("consider", { witness, news: 1 }, [textInput(news)]);
      if (step.alarm) throw new AlarmError(step.alarm, step.evidence);
      if (step.memory === witness.memory && !step.answer) return step;
      const next = toJson({ ...record, memories: { ...record.memories, [name]: step.memory } });
      if (await stored(this.#store.replace(text, next))) return step;
    }
  }

  async #recall() {
    const { session, number } = this.#player;
    const signer = { key: await session.server.key(), session: session.id };
    const [name, text] = [await call("memory_name", signer), await stored(this.#store.read())];
    const record = parseRecord(text);
    if (record.secret !== this.#secret) throw new CouldNotCheckError("the witness's store holds another key now");
    const [memory, allow_restores] = [record.memories[name], this.#options.allowRestores];
    return { text, record, name, witness: { ...signer, player: number, secret: this.#secret, allow_restores, memory } };
  }

  /**
   * Its signature is the credential, so it goes with no token.
   * @param {object} answer
   */
  async #send(answer) {
    const { base, fetch } = transportOf(this.#player);
    const transport = new Transport(base, { fetch });
    const request = { query: { challenge: this.#challenge }, body: toJson(answer) };
    // A refusal means that the draws go without this share, which the next news reports.
    await transport.retrying(() => transport.open("/witnesses/answers", request)).catch((error) => {
      if (!(error instanceof RefusedError)) throw error;
    });
  }

  /**
   * Starts the clock on the pledge that was answered, and has not been seen settled.
   * @param {number | null} pledge
   */
  #watchOpen(pledge) {
    if (pledge === this.#open?.pledge) return;
    clearTimeout(this.#open?.timer);
    this.#open = undefined;
    if (pledge === null || this.#options.signal?.aborted) return;
    const message = `the pledge at event ${pledge} was answered a minute ago, and its draws have not been shown`;
    const timer = setTimeout(() => this.#options.onReport?.({ type: "unsettled", pledge, message }), LONGEST_OPEN_MS);
    this.#open = { pledge, timer };
  }
}

/**
 * @template T
 * @param {Promise<T>} access
 */
function stored(access) {
  return access.catch((cause) => {
    throw new CouldNotCheckError(`the witness's store cannot be used: ${messageOf(cause)}`, { cause });
  });
}

/**
 * @param {string | undefined} text
 * @returns {{secret: string, memories: Record<string, string>}}
 */
function parseRecord(text) {
  try {
    const { secret, memories } = JSON.parse(text ?? "");
    if (typeof secret === "string" && memories?.constructor === Object) return { secret, memories };
  } catch {
    // It is told below.
  }
  throw new CouldNotCheckError("the witness's store is damaged or gone; an empty one makes a new key");
}
