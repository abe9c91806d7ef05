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
    /**
     * Nothing is sent yet.
     * @param {string | URL} url Such as `https://dice.example`.
     * @param {Connection & {creationToken?: string}} [options] `open` needs the operator's creation token, unless the
     *   server lets anyone in.
     */
    constructor(url: string | URL, { key, creationToken, retries, fetch }?: Connection & {
        creationToken?: string;
    });
    /** @readonly */
    readonly url: string;
    /** The key that every answer is checked with. */
    key(): Promise<string>;
    /**
     * Opens a session.
     * @param {Omit<api.CreateSession, "public_key">} [options]
     * @param {{playerKey?: PlayerKey}} [signing] With a key, the host signs every command, for ever.
     * @returns {Promise<{host: Player, invite: string, readToken?: string}>}
     */
    open(options?: Omit<api.CreateSession, "public_key">, { playerKey }?: {
        playerKey?: PlayerKey;
    }): Promise<{
        host: Player;
        invite: string;
        readToken?: string;
    }>;
    /**
     * @param {string} id
     * @param {{token?: string}} [options] A member's token, or a private session's read-only one.
     */
    session(id: string, { token }?: {
        token?: string;
    }): Session;
    #private;
}
export class Session {
    /**
     * The session at `…/v1/sessions/ID`, or at any address below that, such as a receipt's. Nothing is sent yet.
     * @param {string | URL} url
     * @param {Connection & {token?: string}} [options]
     */
    static at(url: string | URL, { token, ...connection }?: Connection & {
        token?: string;
    }): Session;
    /**
     * Use `Session.at` or `Server.session`.
     * @param {Server} server
     * @param {string} id
     * @param {Transport} transport
     */
    constructor(server: Server, id: string, transport: Transport);
    /** @readonly */
    readonly server: Server;
    /** @readonly */
    readonly id: string;
    /** @readonly */
    readonly url: string;
    /**
     * Takes a new seat.
     * @param {string} name
     * @param {string} invite
     * @param {{playerKey?: PlayerKey}} [signing] With a key, the player signs every command, for ever.
     */
    join(name: string, invite: string, { playerKey }?: {
        playerKey?: PlayerKey;
    }): Promise<Player>;
    /**
     * Returns to the seat of this session's token.
     * @param {{playerKey?: PlayerKey, me?: Pick<api.Me, "player" | "nonce" | "commitments" | "required">}} [options] The key that the
     *   player joined with, if any; and a reply of `/me`, if you have one already.
     * @returns {Promise<Player>}
     */
    attach({ playerKey, me }?: {
        playerKey?: PlayerKey;
        me?: Pick<api.Me, "player" | "nonce" | "commitments" | "required">;
    }): Promise<Player>;
    /**
     * Any view below the session's address, such as `"/state"`. Views are not signed.
     * @template {keyof Views | (string & {})} Path
     * @param {Path} path
     * @param {import("./transport.js").Query} [query]
     * @returns {Promise<Path extends keyof Views ? Views[Path] : unknown>}
     */
    view<Path extends keyof Views | (string & {})>(path: Path, query?: import("./transport.js").Query): Promise<Path extends keyof Views ? Views[Path] : unknown>;
    /**
     * Up to 1,000 events. Only a receipt or an audit proves that one is in the log.
     * @returns {Promise<api.EventPage>}
     */
    events(from?: number): Promise<api.EventPage>;
    /**
     * Every event from number `from` on, as it happens, with no gap or repeat. It reconnects for as long as it takes.
     * @param {number} [from]
     * @param {{signal?: AbortSignal}} [options] Aborting ends the feed, as leaving its loop does.
     */
    feed(from?: number, { signal }?: {
        signal?: AbortSignal;
    }): AsyncGenerator<{
        actor: number;
        command: api.components["schemas"]["Command"];
        draw?: api.components["schemas"]["Draw"] | null;
        key?: string | null;
        outcomes: api.components["schemas"]["Outcome"][];
        raw: string;
        request_hash?: api.components["schemas"]["Digest"] | null;
        seq: number;
        signed?: api.components["schemas"]["SignedRequest"] | null;
        tick: number;
        time: number;
        witnessed?: api.components["schemas"]["Witnessed"] | null;
    }, void, any>;
    /**
     * One event's receipt, verified.
     * @param {number} seq
     * @returns {Promise<{receipt: string, verified: Verified}>}
     */
    receipt(seq: number): Promise<{
        receipt: string;
        verified: Verified;
    }>;
    /** The log's latest checkpoint, verified. It is a signed note, to keep as it is. */
    checkpoint(): Promise<string>;
    /**
     * Shows the server a checkpoint that it signed, and says whether its log still holds that history. A Player does
     * this by itself; call it with a checkpoint that you kept from an earlier run.
     * @param {string} checkpoint
     * @returns {Promise<boolean>}
     */
    showCheckpoint(checkpoint: string): Promise<boolean>;
    /**
     * Has the server prove that the longer of two checkpoints extends the shorter.
     * @param {string} one
     * @param {string} other
     * @returns {Promise<void>}
     */
    checkConsistency(one: string, other: string): Promise<void>;
    /**
     * The whole log, for `audit`.
     * @param {{signal?: AbortSignal}} [options] It has no time limit of its own.
     * @returns {Promise<Uint8Array>}
     */
    export({ signal }?: {
        signal?: AbortSignal;
    }): Promise<Uint8Array>;
    #private;
}
export type Connection = {
    /**
     * Pins the server's key. Otherwise the first one that it names is trusted from then on.
     */
    key?: NonNullable<Key> | undefined;
    /**
     * How often a call that is safe to repeat is tried again; 3 by default.
     */
    retries?: number | undefined;
    /**
     * Takes the place of the global one.
     */
    fetch?: typeof fetch | undefined;
};
export type Views = {
    "": api.SessionInfo;
    "/me": api.Me;
    "/witnesses": api.Witnesses;
    "/state": api.State;
    "/rolls": api.RollPage;
    "/dice": api.LiveDiceView;
    "/factory": api.LiveFactoryView;
    "/factory/deposits": api.Deposits;
    "/arena": api.LiveArenaView;
    "/arena/preview": api.LiveArenaPreview;
    "/arena/spellbook": api.Spellbook;
    "/match": api.LiveMatchView;
    "/match/replay": api.MatchStep;
};
import type * as api from "../types/schemas.js";
import type { PlayerKey } from "./command.js";
import { Player } from "./player.js";
import type { Verified } from "./checks.js";
import { Transport } from "./transport.js";
import type { Key } from "./checks.js";
