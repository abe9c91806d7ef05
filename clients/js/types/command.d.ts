/**
 * A command as the core takes it. That holds the secret behind its seeds, so it is no field that could be logged.
 * @param {Command} command
 */
export function partsOf(command: Command): object | undefined;
/**
 * Has a command ask for a witness, unless it was sent before. If a retry could ask otherwise, a server could drop the
 * connection whenever it liked the other result.
 * @param {any} parts
 * @param {string | undefined} witness
 * @returns {boolean} Whether this is its first sending.
 */
export function fixWitness(parts: any, witness: string | undefined): boolean;
/**
 * One thing to do, at most once. Sending the same Command again is a retry: it has the same idempotency key and client
 * seed, so a server gains nothing by pretending to fail.
 */
export class Command {
    /**
     * @param {import("../types/schemas.js").CommandBody} body
     * @param {{key?: string}} [options] A `key` is 1 to 255 printable ASCII characters that name this action for ever.
     */
    constructor(body: import("../types/schemas.js").CommandBody, { key }?: {
        key?: string;
    });
    /**
     * Its idempotency key.
     * @readonly
     */
    readonly key: string;
}
/** A player's own Ed25519 key, which keeps the operator from acting in their name. */
export class PlayerKey {
    static random(): Promise<PlayerKey>;
    /** @param {string} secret What `secret` gave, or the file of `astragal keygen`. */
    static parse(secret: string): Promise<PlayerKey>;
    /**
     * @private
     * @param {{secret: string, public_key: string}} pair
     */
    private constructor();
    /**
     * In hex, for other players to compare.
     * @readonly
     */
    readonly publicKey: string;
    /** The one line of a key file. */
    get secret(): string;
    #private;
}
