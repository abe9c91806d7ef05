// A server, and one of its sessions as a reader sees it.

import { readKey } from "./checks.js";
import { call, textInput } from "./core.js";
import { UsageError } from "./errors.js";
import { follow } from "./feed.js";
import { Player } from "./player.js";
import { Transport, unreachable } from "./transport.js";

/** @import { Key, Verified } from "./checks.js" */
/** @import { PlayerKey } from "./command.js" */
/** @import * as api from "../types/schemas.js" */

/**
 * @typedef {object} Connection
 * @property {NonNullable<Key>} [key] Pins the server's key. Otherwise the first one that it names is trusted from then on.
 * @property {number} [retries] How often a call that is safe to repeat is tried again; 3 by default.
 * @property {typeof fetch} [fetch] Takes the place of the global one.
 */

/**
 * @typedef {{
 *   "": api.SessionInfo,
 *   "/me": api.Me,
 *   "/witnesses": api.Witnesses,
 *   "/state": api.State,
 *   "/rolls": api.RollPage,
 *   "/dice": api.LiveDiceView,
 *   "/factory": api.LiveFactoryView,
 *   "/factory/deposits": api.Deposits,
 *   "/arena": api.LiveArenaView,
 *   "/arena/preview": api.LiveArenaPreview,
 *   "/arena/spellbook": api.Spellbook,
 *   "/match": api.LiveMatchView,
 *   "/match/replay": api.MatchStep,
 * }} Views
 */

export class Server {
  #transport;
  #pinned;
  /** @type {Promise<string> | undefined} */
  #key;

  /**
   * Nothing is sent yet.
   * @param {string | URL} url Such as `https://dice.example`.
   * @param {Connection & {creationToken?: string}} [options] `open` needs the operator's creation token, unless the
   *   server lets anyone in.
   */
  constructor(url, { key, creationToken, retries, fetch } = {}) {
    /** @readonly */
    this.url = String(url).trim().replace(/\/+$/, "");
    if (!/^https?:\/\/[^/]/i.test(this.url)) {
      throw new UsageError(`\`${this.url}\` is not an address that begins http:// or https://`);
    }
    this.#transport = new Transport(this.url, { token: creationToken, retries, fetch });
    this.#pinned = key;
  }

  /** The key that every answer is checked with. */
  key() {
    const read = async () => readKey(this.#pinned ?? (await this.#transport.getText("/v1/key")));
    return (this.#key ??= read().catch((error) => {
      this.#key = undefined;
      throw error;
    }));
  }

  /**
   * Opens a session.
   * @param {Omit<api.CreateSession, "public_key">} [options]
   * @param {{playerKey?: PlayerKey}} [signing] With a key, the host signs every command, for ever.
   * @returns {Promise<{host: Player, invite: string, readToken?: string}>}
   */
  async open(options, { playerKey } = {}) {
    // The token is shown only once, so nothing may be left to fetch after it.
    await this.key();
    /** @type {api.Created} */
    const created = await this.#transport.enter("/v1/sessions", { ...options, public_key: playerKey?.publicKey });
    const session = this.session(created.session, { token: created.token });
    const host = await session.attach({ playerKey, me: newcomer(created) });
    return { host, invite: created.invite, readToken: created.read_token ?? undefined };
  }

  /**
   * @param {string} id
   * @param {{token?: string}} [options] A member's token, or a private session's read-only one.
   */
  session(id, { token } = {}) {
    if (!/^[0-9a-f]{32}$/i.test(id)) throw new UsageError("a session's id is 32 hex digits");
    const { retries, fetch } = this.#transport;
    return new Session(this, id, new Transport(`${this.url}/v1/sessions/${id}`, { token, retries, fetch }));
  }
}

export class Session {
  #transport;

  /**
   * Use `Session.at` or `Server.session`.
   * @param {Server} server
   * @param {string} id
   * @param {Transport} transport
   */
  constructor(server, id, transport) {
    /** @readonly */
    this.server = server;
    /** @readonly */
    this.id = id;
    /** @readonly */
    this.url = transport.base;
    this.#transport = transport;
  }

  /**
   * The session at `…/v1/sessions/ID`, or at any address below that, such as a receipt's. Nothing is sent yet.
   * @param {string | URL} url
   * @param {Connection & {token?: string}} [options]
   */
  static at(url, { token, ...connection } = {}) {
    // A private session's event pages stand below their tokens.
    const found = /^(.*?)(?:\/shared\/([^/]+)|\/v1)?\/sessions\/([^/?#]*)(.*)$/.exec(String(url).trim());
    if (!found) throw new UsageError("a session's address is the server's, then /v1/sessions/ and its id");
    const [, server, inPath, id, rest] = found;
    const inQuery = /[?&#]token=([^&#]*)/.exec(rest)?.[1];
    return new Server(server, connection).session(id, { token: token ?? inQuery ?? inPath });
  }

  /**
   * Takes a new seat.
   * @param {string} name
   * @param {string} invite
   * @param {{playerKey?: PlayerKey}} [signing] With a key, the player signs every command, for ever.
   */
  async join(name, invite, { playerKey } = {}) {
    // The token is shown only once, so nothing may be left to fetch after it.
    await this.server.key();
    /** @type {api.Joined} */
    const joined = await this.#transport.enter("/players", { name, invite, public_key: playerKey?.publicKey });
    return this.server.session(this.id, { token: joined.token }).attach({ playerKey, me: newcomer(joined) });
  }

  /**
   * Returns to the seat of this session's token.
   * @param {{playerKey?: PlayerKey, me?: Pick<api.Me, "player" | "nonce" | "commitments" | "required">}} [options] The key that the
   *   player joined with, if any; and a reply of `/me`, if you have one already.
   * @returns {Promise<Player>}
   */
  async attach({ playerKey, me } = {}) {
    const { player, nonce, commitments, required } = me ?? (await this.view("/me"));
    const seat = await call("seat", { ...(await this.#signer()), player, nonce, commitments, required, player_key: playerKey?.secret });
    return new Player(this, this.#transport, player, seat);
  }

  /**
   * Any view below the session's address, such as `"/state"`. Views are not signed.
   * @template {keyof Views | (string & {})} Path
   * @param {Path} path
   * @param {import("./transport.js").Query} [query]
   * @returns {Promise<Path extends keyof Views ? Views[Path] : unknown>}
   */
  view(path, query) {
    return this.#transport.get(path, query);
  }

  /**
   * Up to 1,000 events. Only a receipt or an audit proves that one is in the log.
   * @returns {Promise<api.EventPage>}
   */
  events(from = 0) {
    return this.#transport.get("/events", { from, limit: 1000 });
  }

  /**
   * Every event from number `from` on, as it happens, with no gap or repeat. It reconnects for as long as it takes.
   * @param {number} [from]
   * @param {{signal?: AbortSignal}} [options] Aborting ends the feed, as leaving its loop does.
   */
  feed(from = 0, { signal } = {}) {
    return follow(this.#transport, from, signal);
  }

  /**
   * One event's receipt, verified.
   * @param {number} seq
   * @returns {Promise<{receipt: string, verified: Verified}>}
   */
  async receipt(seq) {
    const receipt = await this.#transport.getText(`/events/${seq}`);
    const inputs = [receipt, await this.server.key()].map(textInput);
    return { receipt, verified: await call("verify", { receipt: 1, key: 2, session: this.id, seq }, inputs) };
  }

  /** The log's latest checkpoint, verified. It is a signed note, to keep as it is. */
  async checkpoint() {
    const note = await this.#transport.getText("/checkpoint");
    await this.#sizeOf(note);
    return note;
  }

  /**
   * Shows the server a checkpoint that it signed, and says whether its log still holds that history. A Player does
   * this by itself; call it with a checkpoint that you kept from an earlier run.
   * @param {string} checkpoint
   * @returns {Promise<boolean>}
   */
  async showCheckpoint(checkpoint) {
    return (await this.#transport.retrying(() => this.#transport.post("/checkpoint", { checkpoint }))).in_log;
  }

  /**
   * Has the server prove that the longer of two checkpoints extends the shorter.
   * @param {string} one
   * @param {string} other
   * @returns {Promise<void>}
   */
  async checkConsistency(one, other) {
    const [from, to] = [await this.#sizeOf(one), await this.#sizeOf(other)].sort((a, b) => a - b);
    const { proof } = from === to ? { proof: [] } : await this.#transport.get("/consistency", { from, to });
    await call("consistency", { ...(await this.#signer()), notes: [one, other], proof });
  }

  /**
   * The whole log, for `audit`.
   * @param {{signal?: AbortSignal}} [options] It has no time limit of its own.
   * @returns {Promise<Uint8Array>}
   */
  export({ signal = new AbortController().signal } = {}) {
    return this.#transport.retrying(async () => {
      signal.throwIfAborted();
      const response = await this.#transport.open("/export", { signal });
      return new Uint8Array(await response.arrayBuffer().catch(unreachable));
    });
  }

  /**
   * @param {string} note
   * @returns {Promise<number>}
   */
  async #sizeOf(note) {
    return (await call("checkpoint", { ...(await this.#signer()), note })).size;
  }

  async #signer() {
    return { key: await this.server.key(), session: this.id };
  }
}

/**
 * What `/me` would say of a player who has just been seated.
 * @param {api.Created | api.Joined} seated
 */
function newcomer({ player, commitment, required }) {
  return { player, nonce: 1, commitments: [commitment], required };
}
