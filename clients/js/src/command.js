// What a player brings to a request: the command, and the key that signs it.

import { call, randomHex, toJson } from "./core.js";
import { UsageError } from "./errors.js";

/** @type {WeakMap<Command, object>} */
const PARTS = new WeakMap();
/** @type {WeakSet<object>} */
const SENT = new WeakSet();

/**
 * One thing to do, at most once. Sending the same Command again is a retry: it has the same idempotency key and client
 * seed, so a server gains nothing by pretending to fail.
 */
export class Command {
  /**
   * @param {import("../types/schemas.js").CommandBody} body
   * @param {{key?: string}} [options] A `key` is 1 to 255 printable ASCII characters that name this action for ever.
   */
  constructor(body, { key } = {}) {
    if (key !== undefined && typeof key !== "string") throw new UsageError("an idempotency key must be text");
    /**
     * Its idempotency key.
     * @readonly
     */
    this.key = key?.trim() ?? randomHex(16);
    // A copy, since a retry must not change with the caller's object.
    const copy = JSON.parse(toJson(body ?? null));
    PARTS.set(this, { body: copy, key: this.key, key_was_given: key !== undefined, entropy: randomHex(16) });
  }
}

/**
 * A command as the core takes it. That holds the secret behind its seeds, so it is no field that could be logged.
 * @param {Command} command
 */
export function partsOf(command) {
  return PARTS.get(command);
}

/**
 * Has a command ask for a witness, unless it was sent before. If a retry could ask otherwise, a server could drop the
 * connection whenever it liked the other result.
 * @param {any} parts
 * @param {string | undefined} witness
 * @returns {boolean} Whether this is its first sending.
 */
export function fixWitness(parts, witness) {
  const unsent = !SENT.has(parts);
  if (witness && unsent && parts.body?.constructor === Object) parts.body.witness ??= witness;
  SENT.add(parts);
  return unsent;
}

/** A player's own Ed25519 key, which keeps the operator from acting in their name. */
export class PlayerKey {
  #secret;

  /**
   * @private
   * @param {{secret: string, public_key: string}} pair
   */
  constructor(pair) {
    this.#secret = pair.secret;
    /**
     * In hex, for other players to compare.
     * @readonly
     */
    this.publicKey = pair.public_key;
  }

  static random() {
    return PlayerKey.parse(`PRIVATE+PLAYER+KEY+${randomHex(32)}`);
  }

  /** @param {string} secret What `secret` gave, or the file of `astragal keygen`. */
  static async parse(secret) {
    return new PlayerKey(await call("player_key", { secret }));
  }

  /** The one line of a key file. */
  get secret() {
    return this.#secret;
  }
}
