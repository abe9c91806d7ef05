// A seat at a table. The core decides what to send and what to believe, and this file does the HTTP.

import { Command, fixWitness, partsOf } from "./command.js";
import { call, randomHex, textInput } from "./core.js";
import { DiceError, InvalidError, RefusedError, UnavailableError } from "./errors.js";
import { newSecret, sealedRoll } from "./seals.js";
import { Transport, backOff, parseReply, unreachable } from "./transport.js";

/** @import { Verified } from "./checks.js" */
/** @import { SealOptions, Secret } from "./seals.js" */
/** @import { Session } from "./session.js" */
/** @import * as api from "../types/schemas.js" */

/** After a silence this long, the server may have been taken back in time without the player noticing. */
const LONG_SILENCE_MS = 10_000;
const CHECKPOINT_TIMEOUT_MS = 10_000;

/** @type {WeakMap<Player, Transport>} */
const TRANSPORTS = new WeakMap();

/**
 * For the player's witness, which must follow their token.
 * @param {Player} player
 */
export function transportOf(player) {
  return /** @type {Transport} */ (TRANSPORTS.get(player));
}

/**
 * A command that is in the log.
 * @typedef {object} Sent
 * @property {string} receipt The proof, to keep or to show. It holds no secret that the command issued.
 * @property {Verified} verified What it proves.
 * @property {api.CommandReceipt} reply The server's whole answer. Nothing signs its `notices`, or the host in its `url`.
 * @property {boolean} repeated The key had been used before, so this is that first event, and nothing new was logged.
 * @property {api.Notice[]} warnings `nonce-moved`, `chain-replaced`, `seed-unchecked`, `reading-unchecked`,
 *   `required-changed` or `witness-missed`.
 * @property {string} [token] The new secret after `replace_token`. If it is this player's own, it is in use already.
 * @property {string} [invite] The new secret after `replace_invite` or `remove_player`.
 * @property {string} [readToken] The new secret after either of those, in a private session.
 */

/**
 * Saves a secret. It is awaited before the server hears of the roll, and again once the secret has its `seq`.
 * @typedef {(secret: Secret) => unknown} Keep
 */

/** @typedef {Sent & {secret: Secret, roll: api.RolledDice}} Sealed */

/** A member of a session. Its commands go one at a time, in order, since only one draw may be in flight. */
export class Player {
  /**
   * The key of this player's own witness, which their commands ask for. `Witness.attend` sets it.
   * @type {string | undefined}
   */
  witness;
  /** For how many seconds a command waits for a witness that the host requires, before it is unavailable. */
  witnessWait = 60;
  #transport;
  #seat;
  /** @type {Promise<unknown>} */
  #previous = Promise.resolve();
  /**
   * The checkpoint of the latest receipt, and when that came.
   * @type {{checkpoint: string, at: number} | undefined}
   */
  #latest;

  /**
   * Use `Server.open`, `Session.join` or `Session.attach`.
   * @param {Session} session
   * @param {Transport} transport
   * @param {number} number
   * @param {unknown} seat
   */
  constructor(session, transport, number, seat) {
    /**
     * The session, read with this player's token.
     * @readonly
     */
    this.session = session;
    /** @readonly */
    this.number = number;
    this.#transport = transport;
    this.#seat = seat;
    TRANSPORTS.set(this, transport);
  }

  /** The secret with which `Session.attach` returns to this seat. */
  get token() {
    return this.#transport.token ?? "";
  }

  /**
   * Logs a command, and verifies that its receipt is for this very command, seed and promised chain.
   * @param {api.CommandBody | Command} body
   * @param {{post?: api.Markup}} [options] With `post`, the reply also has the event in that markup, for a forum.
   * @returns {Promise<Sent>}
   */
  async send(body, { post } = {}) {
    const command = body instanceof Command ? body : new Command(body);
    return this.#enqueue(partsOf(command), post).catch((error) => {
      if (error instanceof UnavailableError) error.command = command;
      throw error;
    });
  }

  /**
   * Sends a roll. One that fails on its way, as by dividing by zero, is logged all the same, and is a DiceError.
   * @param {string} expr
   * @param {Omit<api.RollRequest, "type" | "expr">} [fields]
   * @returns {Promise<Sent & {roll: api.Roll}>}
   */
  async roll(expr, fields) {
    const sent = await this.send({ ...fields, type: "roll", expr });
    const { roll, seq, event } = sent.verified;
    if (roll) return { ...sent, roll };
    const { code, position } = /** @type {api.RollFailedOutcome} */ (event.outcomes[0]);
    throw new DiceError(`the roll failed: ${code.replaceAll("_", " ")}; it is logged as event ${seq}`, { code: "roll", position });
  }

  /**
   * Asks what would be logged. Nothing is drawn.
   * @param {api.CommandBody} body
   * @returns {Promise<api.DryRun>}
   */
  async dryRun(body) {
    const request = await call("dry_run", { seat: this.#seat, command: partsOf(new Command(body)) });
    return parseReply((await this.#post(request)).text);
  }

  /**
   * Rolls in secret. The server logs that you rolled, and learns neither what nor the result.
   * @param {string} expr
   * @param {SealOptions & {keep?: Keep}} [options]
   * @returns {Promise<Sealed & {notices: api.Notice[]}>}
   */
  async seal(expr, { keep, ...options } = {}) {
    const view = await this.session.view("/dice");
    const { secret, notices } = await newSecret(expr, { ...options, session: this.session.url, player: this.number, view });
    await keep?.(secret);
    return { ...(await this.#sendSeal(secret, view, keep)), notices };
  }

  /**
   * Finishes a sealed roll whose answer was lost. It never makes a second roll.
   * @param {Secret} secret
   * @param {{keep?: Keep}} [options]
   * @returns {Promise<Sealed>}
   */
  async sendSeal(secret, { keep } = {}) {
    return this.#sendSeal(secret, await this.session.view("/dice"), keep);
  }

  /**
   * Opens a sealed roll, so that everyone can check it.
   * @param {Secret} secret
   * @returns {Promise<Sent>}
   */
  async reveal(secret) {
    return this.#enqueue(await call("reveal_command", { secret, entropy: randomHex(16) }));
  }

  /**
   * @param {Secret} unsent
   * @param {api.LiveDiceView} view
   * @param {Keep} [keep]
   */
  async #sendSeal(unsent, view, keep) {
    const command = await call("seal_command", { secret: unsent, entropy: randomHex(16) });
    const sent = await this.#enqueue(command).catch((error) => {
      if (error instanceof UnavailableError) error.secret = unsent;
      throw error;
    });
    const { seq, draw, witnessed } = sent.verified.event;
    const secret = { ...unsent, seq };
    await keep?.(secret);
    if (!draw) {
      const reason = "the server spent no link on the roll";
      throw new InvalidError(`event ${seq}: ${reason}`, { seq, reason, signed: true });
    }
    return { ...sent, secret, roll: await sealedRoll(secret, view, { ...draw, link: witnessed?.link ?? draw.link }) };
  }

  /**
   * @param {unknown} command
   * @param {api.Markup} [post]
   */
  #enqueue(command, post) {
    const sent = this.#previous.then(() => this.#deliver(command, post));
    this.#previous = sent.catch(() => {});
    return sent;
  }

  /**
   * @param {unknown} command
   * @param {api.Markup} [post]
   * @returns {Promise<Sent>}
   */
  async #deliver(command, post) {
    const unsent = fixWitness(command, this.witness);
    let request = await call("send", { seat: this.#seat, command, unsent });
    if (this.#latest && Date.now() - this.#latest.at > LONG_SILENCE_MS) await this.#showLatestCheckpoint();
    for (;;) {
      const reply = await this.#post(request, post).catch((error) => {
        if (error instanceof RefusedError && error.code === "stale") return error;
        throw error;
      });
      if (!(reply instanceof RefusedError)) return this.#accept(request.sending, reply);
      await this.#showLatestCheckpoint();
      const me = await this.session.view("/me");
      request = await call("resend", { seat: this.#seat, sending: request.sending, problem: reply.problem, me });
      this.#seat = request.seat;
    }
  }

  /**
   * @param {{body: string, headers: Record<string, string>}} request
   * @param {api.Markup} [post]
   */
  async #post({ body, headers }, post) {
    const deadline = Date.now() + this.witnessWait * 1000;
    let attempts = 0;
    const attempt = async () => {
      if (attempts++ > 0) await this.#showLatestCheckpoint();
      const response = await this.#transport.open("/commands", { body, headers, query: { post } });
      const replayed = attempts === 1 && response.headers.has("Idempotent-Replayed");
      return { text: await response.text().catch(unreachable), replayed };
    };
    for (;;) {
      try {
        return await this.#transport.retrying(attempt);
      } catch (error) {
        if (!(error instanceof UnavailableError && error.awaitsWitness) || Date.now() >= deadline) throw error;
        await backOff(0, Math.min(error.retryAfter ?? 1, this.witnessWait));
      }
    }
  }

  /**
   * @param {unknown} sending
   * @param {{text: string, replayed: boolean}} reply
   * @returns {Promise<Sent>}
   */
  async #accept(sending, { text, replayed }) {
    const accepted = await call("accept", { seat: this.#seat, sending, reply: 1 }, [textInput(text)]);
    const { receipt, verified, warnings, token, invite, read_token: readToken } = accepted;
    const reply = parseReply(text);
    this.#seat = accepted.seat;
    this.#latest = { checkpoint: reply.checkpoint, at: Date.now() };
    if (accepted.own_token) this.#transport.token = token;
    if (accepted.dispute) await this.#settle(accepted.dispute);
    const issued = { ...(token && { token }), ...(invite && { invite }), ...(readToken && { readToken }) };
    return { receipt, verified, reply, repeated: accepted.earlier || replayed, warnings, ...issued };
  }

  /**
   * Always rejects: the core tells another release's reading of a roll from a lie.
   * @param {{question: object}} dispute
   */
  async #settle(dispute) {
    const server = new Transport(this.session.server.url, { fetch: this.#transport.fetch });
    const answer = await server.post("/v1/dice/parse", dispute.question).catch((error) => {
      if (!(error instanceof RefusedError)) throw error;
    });
    await call("settle", { dispute, answer });
  }

  /** Lets a server that has lost events find that out before it spends a link again. */
  async #showLatestCheckpoint() {
    if (!this.#latest) return;
    const { checkpoint } = this.#latest;
    // A failure here is left for the command itself to meet.
    await this.#transport.post("/checkpoint", { checkpoint }, AbortSignal.timeout(CHECKPOINT_TIMEOUT_MS)).catch(() => {});
  }
}
