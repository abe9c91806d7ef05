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
    /**
     * The witness that is kept at `place`, or a new one. Processes and tabs may share it. Never copy it, or restore it
     * from a backup: a witness that has forgotten a draw can be asked for it twice.
     * @param {string | WitnessStore} place A folder in Node, a name in a browser's IndexedDB, or a store of your own.
     * @returns {Promise<Witness>}
     */
    static open(place: string | WitnessStore): Promise<Witness>;
    /**
     * Whether another connection may mend what a listener rejected with.
     * @param {unknown} error
     */
    static isPassing(error: unknown): boolean;
    /**
     * @private
     * @param {WitnessStore} store
     * @param {{secret: string, public_key: string}} pair
     */
    private constructor();
    /**
     * In hex, for the host to require and for players to compare.
     * @readonly
     */
    readonly publicKey: string;
    /**
     * Witnesses the draws of a player's session, through any number of lost connections, and has the player's own
     * commands ask for this witness meanwhile. It resolves once the witness is present.
     * @param {Player} player
     * @param {WitnessOptions} [options]
     * @returns {Promise<Attendance>}
     */
    attend(player: Player, { signal, ...options }?: WitnessOptions): Promise<Attendance>;
    /**
     * In place of `attend`, for a page that follows the feed anyway, with `also=witnesses`. Give the result each named
     * message. If it rejects, close the feed: open another if the error `isPassing`, and otherwise stop witnessing.
     * @param {Player} player
     * @param {WitnessOptions} [options]
     * @returns {(name: string, data: any) => Promise<void>}
     */
    listener(player: Player, options?: WitnessOptions): (name: string, data: any) => Promise<void>;
    #private;
}
/**
 * What a witness has learned. Tell its user of all but `witnessed`.
 */
export type WitnessReport = {
    message: string;
} & ({
    type: "witnessed";
    pledge: number;
    draws: number;
} | {
    type: "missed";
    pledge: number;
    count: number;
    answered: boolean;
    blamed: boolean;
} | {
    type: "restored";
    seq: number;
    lost: number;
    unsettled: number | null;
    evidence: string;
} | {
    type: "unsettled";
    pledge: number;
});
export type WitnessOptions = {
    /**
     * It hears of a restore before the next answer, which it can stop
     * by throwing.
     */
    onReport?: ((report: WitnessReport) => void) | undefined;
    /**
     * Goes on past a restore that the log admits, with a report.
     */
    allowRestores?: boolean | undefined;
    /**
     * Ends it.
     */
    signal?: AbortSignal | undefined;
};
export type Attendance = {
    stop: () => void;
    /**
     * Resolves once it is stopped. Rejects with an AlarmError if the server is caught out,
     * and with a RefusedError if the seat is gone.
     */
    ended: Promise<void>;
};
import type { Player } from "./player.js";
import type { WitnessStore } from "./witness-stores.js";
