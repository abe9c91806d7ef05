// The types of a game file. The file imports nothing, so it names them in a comment, as the starter from
// `astragal game new` does. docs/your-game.md says what each part means.

/**
 * What a game file exports by default. Players are numbered from 0. In any text, `{0}` becomes that player's name,
 * and `{{` a brace.
 * @template [State=any] All that a match remembers, as JSON.
 * @template [View=State] What one player may see of it.
 * @typedef {object} Game
 * @property {string} name Lower-case letters, digits and hyphens.
 * @property {string} [title]
 * @property {string} [description] A sentence for the list of games.
 * @property {{min: number, max: number}} players
 * @property {Input[]} [options] The form that the host fills in. Its values reach `setup`.
 * @property {number} [turnSeconds] The clock, unless the host sets another.
 * @property {(context: Tools & {options: Record<string, any>, refuse: Refuse}) => State} setup
 * @property {Record<string, Move<State>>} moves
 * @property {(context: {state: State, player: number | null, players: number}) => View} [view] With it, the match
 *   is hidden until it ends. `player` is null for a spectator.
 * @property {(context: {state: State, players: number}) => Result | null} result Anything but null ends the match.
 * @property {(context: {state: State, players: number}) => number[]} [waitingFor] Who must act.
 * @property {(context: Tools & {state: State, waiting: number[]}) => void} [onTimeout]
 * @property {(context: Tools & {state: State, player: number}) => void} [onLeave]
 * @property {(context: {view: View, player: number | null, players: number}) => Screen} [screen]
 */

/**
 * Changes `state` in place. `args` is whatever the player sent, so check it.
 * @template State
 * @typedef {(context: Tools & {state: State, player: number, refuse: Refuse}, args: any) => void} Move
 */

/**
 * @typedef {object} Tools
 * @property {number} players Their count.
 * @property {Random} random
 * @property {(line: string) => void} say Tells everyone.
 */

/** @typedef {(reason: string) => never} Refuse Call it before the first draw. */

/**
 * Committed draws.
 * @typedef {object} Random
 * @property {(bound: number) => number} below A whole number from 0 to `bound - 1`.
 * @property {<Item>(list: readonly Item[]) => Item[]} shuffle Gives a new list.
 * @property {<Item>(list: readonly Item[]) => Item} pick
 * @property {(expr: string) => {total: number, dice: number[]}} roll
 */

/**
 * The browser announces `text`, or else `winner`, `winners` or `draw`.
 * @typedef {{text?: string, winner?: number, winners?: number[], draw?: boolean, [more: string]: unknown}} Result
 */

/**
 * Plain data, which the browser draws. A list is a column, and null and false are nothing.
 * @typedef {string | number | null | undefined | false | Text | Heading | List | Box | Cards | Dice | Input | Button | Screens} Screen
 */

/** @typedef {Screen[]} Screens */
/** @typedef {"quiet" | "big" | "good" | "bad"} Tone */
/** @typedef {{text: string | number, tone?: Tone}} Text */
/** @typedef {{heading: string}} Heading */
/** @typedef {{list: (string | number)[], numbered?: boolean}} List */

/**
 * With a `label` it has a frame, which `active` lights. A grid's cells are squares.
 * @typedef {({row: Screens} | {column: Screens} | {grid: Screens, columns: number}) & {label?: string, active?: boolean}} Box
 */

/** @typedef {{cards: (string | number | null)[], stacked?: boolean} & Pieces} Cards Null is a card's back. */
/** @typedef {{dice: (string | number | null)[], sides?: number} & Pieces} Dice Null is a hidden die. */

/**
 * With a `name`, pieces are an input: the player picks one, or `many`. With a `move` too, a tap sends it at once.
 * @typedef {object} Pieces
 * @property {string} [label]
 * @property {number[]} [marked] The places of those that stand out.
 * @property {string} [name]
 * @property {unknown[]} [values] What each gives when picked, or null if it cannot be. By default, its place.
 * @property {unknown} [value] What is picked at first.
 * @property {boolean} [many]
 * @property {string} [move]
 * @property {Record<string, unknown>} [args]
 */

/**
 * @typedef {{name: string, label: string, hint?: string} & (
 *   {input: "number", min: number, max: number, value?: number} |
 *   {input: "text" | "lines", value?: string} |
 *   {input: "checkbox", value?: boolean} |
 *   {input: "choice", choices: Choice[], value?: string | number}
 * )} Input
 */

/** @typedef {string | number | {value: string | number, label: string}} Choice */

/**
 * @typedef {object} Button
 * @property {string | number} button Its text.
 * @property {string} move
 * @property {unknown} [args]
 * @property {string[]} [inputs] The names of the inputs whose values are added to `args`.
 * @property {string} [label] What a screen reader says, where the text is not enough.
 * @property {string} [confirm] A question to ask first.
 * @property {boolean} [primary]
 * @property {boolean} [disabled]
 */

export {};
