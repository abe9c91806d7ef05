// One session, as every screen sees it: who is here, what happens, and the way to act.

import { Command, PlayerKey } from "/assets/astragal/src/index.js";
import { TabWitness } from "../witness/tab.js";
import { Problem, call, open } from "./api.js";
import { whileListening } from "./background.js";
import { Handlers } from "./handlers.js";
import { ownServer, throwAsProblem } from "./package.js";
import { keepSeat, seats } from "./seats.js";
import { load, save } from "./storage.js";
import { follow } from "./stream.js";
import { showProblem, toast } from "./toast.js";
import { SenderWarnings } from "./warnings.js";
import { nameAmong } from "./words.js";

/** @typedef {import("/assets/astragal/src/index.js").Player} Player */
/** @typedef {import("./api.js").Params} Params */
/** @typedef {{type: string} & Record<string, any>} Tagged A command or an outcome. */
/** @typedef {"live" | "reconnecting" | "lost"} Connection */

/**
 * @typedef {object} LogEvent
 * @property {number} seq
 * @property {number} time
 * @property {number} tick
 * @property {number} actor
 * @property {string} [key]
 * @property {Tagged} command
 * @property {{nonce: number, link: string, client_seed: string}} [draw]
 * @property {import("../witness/words.js").Witnessed} [witnessed]
 * @property {Tagged[]} outcomes
 * @property {string} raw
 */

/**
 * @typedef {object} Receipt
 * @property {LogEvent} event
 * @property {string[]} proof
 * @property {string} checkpoint
 * @property {string} url
 * @property {string} [commitment]
 * @property {string} [next_commitment]
 * @property {any[]} notices
 * @property {any} [roll]
 */

/**
 * @typedef {object} Info
 * @property {string} origin
 * @property {string} name
 * @property {"unlisted" | "public" | "private"} visibility
 * @property {boolean} closed
 * @property {number} size
 * @property {{player: number, name: string, public_key: string | null, removed: boolean}[]} players
 */

/**
 * @typedef {object} Me
 * @property {number} player
 * @property {string} name
 * @property {string} [invite]
 * @property {string} [read_token]
 */

export const HOST = 1;
/** About a minute of trying to send a command. */
const RETRIES = 10;
/** What the feed carries besides events. */
const ALSO = "presence,witnesses";
/** After these, the invite and the read-only token may be new. */
const ENDS_SECRETS = ["remove_player", "replace_invite", "replace_token"];

export class Table {
  /** @type {Handlers<[event: LogEvent]>} */
  #eventHandlers = new Handlers();
  #changeHandlers = new Handlers();
  /** @type {Handlers<[data: any, name: string]>} */
  #messageHandlers = new Handlers();
  /** @type {Record<number, string>} In a private game, the token of each event that was read, by its number. */
  #eventTokens = {};
  #player;
  #warnings;
  /** @type {Promise<void> | undefined} */
  #firstShowing;
  #stopFeed = () => {};
  #mayListen = false;
  #leaving = new AbortController();

  /**
   * Sits down with the seat that this browser keeps for the session, or else watches.
   * @param {string} id
   */
  static async open(id) {
    const seat = seats()[id] ?? {};
    const [path, token] = [`/v1/sessions/${id}`, seat.token];
    const [info, me, key] = await Promise.all([
      call(path, { token }),
      token && !token.startsWith("reader_") ? call(`${path}/me`, { token }) : null,
      seat.key ?? call("/v1/key").then((server) => server.key),
    ]);
    keepSeat(id, { name: info.name, playerName: me?.name, key, visited: Date.now() });
    const attach = async () => {
      const playerKey = seat.playerKey ? await PlayerKey.parse(seat.playerKey) : undefined;
      const session = ownServer({ key, retries: RETRIES }).session(id, { token });
      return { playerKey, player: await session.attach({ playerKey, me }) };
    };
    return new Table(id, info, me, token, me ? await attach().catch(throwAsProblem) : {});
  }

  /**
   * @param {string} id
   * @param {Info} info
   * @param {Me | null} me
   * @param {string | undefined} token
   * @param {{player?: Player, playerKey?: PlayerKey}} sending
   */
  constructor(id, info, me, token, { player, playerKey }) {
    this.id = id;
    /** Kept up to date with each event, before any handler sees that event. */
    this.info = info;
    /** Null for a spectator. */
    this.me = me;
    /** It signs every command, if the player chose that. */
    this.playerKey = playerKey;
    this.#player = player;
    this.#warnings = new SenderWarnings(id, me);
    this.token = token;
    /** @type {Connection} */
    this.connection = "live";
    this.witness = new TabWitness(this, player, this.#leaving.signal);
    whileListening((mayListen) => {
      this.#mayListen = mayListen;
      this.reconnect();
    }, this.#leaving.signal);
  }

  get isHost() {
    return this.me?.player === HOST;
  }

  /** Whether this browser has a seat, in a session that is still open. */
  get canPlay() {
    return this.me !== null && !this.info.closed;
  }

  /** Whether it may send the host's commands. */
  get canHost() {
    return this.canPlay && this.isHost;
  }

  /** @param {number} player */
  nameOf(player) {
    return nameAmong(this.info.players, player);
  }

  /**
   * Reads JSON. A failure rejects with a Problem and is not shown.
   * @param {string} path Below the session, such as "events".
   * @param {Params} [params]
   */
  async get(path, params) {
    const reply = await call(this.#url(path), { token: this.token, params });
    Object.assign(this.#eventTokens, reply.tokens);
    return reply;
  }

  /**
   * Posts something that logs nothing, such as a cursor. A failure is not shown.
   * @param {string} path
   * @param {unknown} body
   */
  post(path, body) {
    return call(this.#url(path), { token: this.token, body });
  }

  /** The whole log, however long it takes to come. */
  async export() {
    return (await open(this.#url("export"), { token: this.token, signal: this.#leaving.signal })).blob();
  }

  /**
   * Sends a command, after those sent before it, and resolves to its checked receipt. A refusal is shown in
   * words, and then rejects with the Problem; left uncaught, it does no harm.
   * @param {Tagged} command
   * @param {{quiet?: boolean}} [manner] With `quiet`, the caller shows the refusal.
   */
  send(command, manner) {
    const fixed = new Command(/** @type {any} */ (command));
    return this.act((player) => player.send(fixed), manner);
  }

  /**
   * What a command would become, with nothing logged. A refusal rejects with a Problem and is not shown.
   * @param {Tagged} command
   */
  async dryRun(command) {
    return this.#playerWhoMayAct().dryRun(/** @type {any} */ (command)).catch(throwAsProblem);
  }

  /**
   * Like `send`, for a command that the package's Player builds itself.
   * @param {(player: Player) => Promise<import("/assets/astragal/src/index.js").Sent>} deliver
   * @param {{quiet?: boolean}} [manner]
   * @returns {Promise<Receipt & {token?: string, invite?: string}>}
   */
  async act(deliver, { quiet = false } = {}) {
    try {
      const player = this.#playerWhoMayAct();
      // The Player shows the checkpoints of its own receipts, but knows nothing of an earlier visit's.
      await (this.#firstShowing ??= this.showCheckpoint());
      const { receipt: text, token, invite, readToken, warnings } = await deliver(player).catch(throwAsProblem);
      const receipt = JSON.parse(text);
      save(`receipt.${this.id}`, receipt);
      for (const words of this.#warnings.wordsFor(warnings, receipt.event.draw)) toast(words);
      if (this.me && invite) Object.assign(this.me, { invite, read_token: readToken });
      if (player.token !== this.token) this.#takeToken(player.token);
      return { ...receipt, token, invite };
    } catch (problem) {
      if (!quiet) showProblem(problem);
      throw problem;
    }
  }

  /** @returns {Receipt | null} The latest that this browser was given. A rewritten log would contradict it. */
  get latestReceipt() {
    return load(`receipt.${this.id}`, null);
  }

  /** Lets a server that has gone back in time find that out, and so stop spending links that players have seen. */
  async showCheckpoint() {
    const checkpoint = this.latestReceipt?.checkpoint;
    if (checkpoint) await this.post("checkpoint", { checkpoint }).catch(() => {});
  }

  /**
   * Calls `handler` with each new event, once and in order, until the returned function is called.
   * @param {(event: LogEvent) => void} handler
   */
  onEvent(handler) {
    return this.#eventHandlers.add(handler);
  }

  /**
   * Calls `handler` with the JSON of each message of that name in the feed, until the returned function is called.
   * @param {string} name
   * @param {(data: any) => void} handler
   */
  onMessage(name, handler) {
    return this.#messageHandlers.add((data, named) => named === name && handler(data));
  }

  /**
   * Calls `handler` when the roster, `me`, `info.closed` or `connection` changes.
   * @param {() => void} handler
   */
  onChange(handler) {
    return this.#changeHandlers.add(handler);
  }

  /**
   * Calls `handler` each time that a lost connection comes back.
   * @param {() => void} handler
   */
  onReturn(handler) {
    let before = this.connection;
    return this.onChange(() => {
      const isBack = before !== "live" && this.connection === "live";
      before = this.connection;
      if (isBack) handler();
    });
  }

  /**
   * Follows another stream, reconnecting by itself. Keep one open at most: connections are scarce.
   * @param {string} path
   * @param {Params} params
   * @param {(data: any, name: string) => void} handler Takes each message's JSON, and its name.
   */
  stream(path, params, handler) {
    return follow(this.#url(path), () => ({ token: this.token, params }), { message: handler });
  }

  /** @param {Connection} connection */
  setConnection(connection) {
    if (this.connection === connection) return;
    this.connection = connection;
    this.#changeHandlers.call();
  }

  /**
   * The address of an event's page, which in a private game opens no other event. For an event that was never read
   * here it has no token, and the page then finds that by itself.
   * @param {number} seq
   */
  pageOf(seq) {
    const token = this.#eventTokens[seq];
    return `${token ? `/shared/${token}` : ""}/sessions/${this.id}/events/${seq}`;
  }

  leave() {
    this.#leaving.abort();
  }

  /** Closes the feed, and opens another where it ended if this tab may have one. */
  reconnect() {
    this.#stopFeed();
    this.witness.disconnected();
    if (!this.#mayListen) return;
    const describe = () => ({ token: this.token, params: { from: this.info.size, also: ALSO } });
    this.#stopFeed = follow(this.#url("events"), describe, {
      message: (data, name, token) => {
        if (name !== "message") return this.#messageHandlers.call(data, name);
        if (token) this.#eventTokens[data.seq] = token;
        this.#receive(data);
      },
      opened: () => this.setConnection("live"),
      lost: (problem) => {
        this.witness.disconnected();
        this.setConnection(problem.isPassing ? "reconnecting" : "lost");
      },
    });
  }

  /** @param {string} path */
  #url(path) {
    return `/v1/sessions/${this.id}/${path}`.replace(/\/$/, "");
  }

  #playerWhoMayAct() {
    if (!this.me || !this.#player) {
      throw new Problem({ status: 0, code: "spectator", detail: "you are watching; ask the host for an invite" });
    }
    if (!this.playerKey && this.info.players.find(({ player }) => player === this.me?.player)?.public_key) {
      const detail = "this seat signs its moves, and its key is not in this browser; open the personal link from one that has it";
      throw new Problem({ status: 0, code: "no_key", detail });
    }
    return this.#player;
  }

  /** @param {string} token */
  #takeToken(token) {
    this.token = token;
    keepSeat(this.id, { token });
    this.reconnect();
  }

  /** @param {LogEvent} event */
  #receive(event) {
    this.info.size = event.seq + 1;
    if (this.#updateRoster(event)) this.#changeHandlers.call();
    if (this.me && ENDS_SECRETS.includes(event.command.type)) this.#rereadSecrets(this.me);
    this.#eventHandlers.call(event);
  }

  /**
   * Learns the new invite and read-only token, or that this seat's own token has ended.
   * @param {Me} me
   */
  async #rereadSecrets(me) {
    const asked = this.token;
    try {
      const { invite, read_token } = await this.get("me");
      Object.assign(me, { invite, read_token });
      this.#changeHandlers.call();
    } catch (problem) {
      if (problem instanceof Problem && !problem.isPassing && asked === this.token) this.setConnection("lost");
    }
  }

  /**
   * @param {LogEvent} event
   * @returns {boolean} Whether the event changed who may play.
   */
  #updateRoster({ command, outcomes }) {
    const { players } = this.info;
    if (command.type === "join_session") {
      players.push({ player: outcomes[0].player, name: command.name, public_key: command.public_key, removed: false });
    } else if (command.type === "remove_player") {
      for (const seated of players) seated.removed ||= seated.player === command.player;
      if (command.player === this.me?.player) this.me = null;
    } else if (command.type === "close_session") {
      this.info.closed = true;
    } else {
      return false;
    }
    return true;
  }
}

// `send` has shown its refusals already, so a screen need not catch them.
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Problem) event.preventDefault();
});
