// The types of what the server sends about the factory. `docs/factory.md` gives their meaning.

/** @import {Direction} from "./geometry.js" */
/** @import {Kind, Placement} from "./kinds.js" */

/**
 * @typedef {{shapes: string[], need: number, have: number}} Goal
 * @typedef {{tier: number, next: {shape: string, need: number, have: number, open: boolean} | null}} Upgrade
 * @typedef {{name: string, player: number, seq: number, time: number, tick: number, chapter: number | null,
 *   status: string, machines: number}} Save
 * @typedef {{tool: "build", kind: Kind, facing: Direction} | {tool: "paste" | "erase" | "select"}} Held
 * @typedef {{item: string, x: number, y: number, size: number}} Deposit
 */

/**
 * @typedef {object} State A view without its machines.
 * @property {number} tick
 * @property {number} beat_ticks
 * @property {"fixed" | "procedural"} map
 * @property {"campaign" | "sandbox"} mode
 * @property {"realtime" | "manual"} clock
 * @property {boolean} paused
 * @property {"playing" | "won"} status
 * @property {number | null} won_at
 * @property {number | null} chapter
 * @property {Goal[]} goals
 * @property {Goal[]} next_goals
 * @property {Kind[]} unlocked
 * @property {Kind | null} next_unlock
 * @property {Record<string, Upgrade>} upgrades
 * @property {Record<string, number>} delivered
 * @property {number} delivered_total
 * @property {number} destroyed
 * @property {number} edits
 * @property {{player: number, undo: number | null, redo: number | null}[]} history
 * @property {Save[]} saves
 * @property {Save[]} earlier
 * @property {number} machine_count
 * @property {number} max_advance
 */

/**
 * @typedef {Placement & {problem: "unpaired" | "wrong_item" | "blocked" | "no_fuel" | null, job?: object | null,
 *   slots?: (string | null)[], stored?: [string, number][]}} MachineView
 * @typedef {State & {machines: MachineView[]}} View
 * @typedef {Placement & {holders: number, to?: [number, number]}} Fixture
 */

/**
 * @typedef {object} Frame
 * @property {number} tick
 * @property {Partial<State>} [state]
 * @property {[number, number][]} [removed]
 * @property {Fixture[]} [placed]
 * @property {{from: number, items: string[]}} [palette]
 * @property {string} [holders]
 * @property {string} [activity]
 * @property {number[]} [stored]
 */

/**
 * @typedef {object} Overview
 * @property {number} tick
 * @property {Partial<State>} [state]
 * @property {[number, number][]} [removed]
 * @property {(Omit<Placement, "x" | "y"> & {at: [number, number][]})[]} [placed]
 */

export const TICKS_PER_SECOND = 20;
