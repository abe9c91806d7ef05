// What the shell knows of a game. Each folder in `games/` describes itself so in its `game.js`.

/** @import {Keys} from "./keys.js" */
/** @import {Refusals} from "./refusals.js" */
/** @import {Seat} from "./seats.js" */
/** @import {LogEvent, Table} from "./table.js" */

/**
 * Every page loads these, so a game's screens are fetched only when they are shown.
 * @typedef {object} Game
 * @property {string} name Its tab in the address, and its field in `GET …/state` and in a new session's options.
 * @property {string} title
 * @property {string} pitch A sentence for the home screen.
 * @property {string} picture The address of its picture there.
 * @property {string} styles The address of the stylesheet of its screens.
 * @property {() => Promise<{mount: Mount}>} screen
 * @property {() => Promise<{mountStill: MountStill}>} [still] Its view in the History tab.
 * @property {Record<string, Tell>} [tell] How each of its commands is shown, by the command's type.
 * @property {(event: LogEvent, reader: Reader) => Eventually<string | undefined>} [moment] A sentence for the chat, if
 *   the event is a big moment of this game. It is asked of every event, so it must fetch nothing for any other.
 * @property {(table: Table, from: number) => Promise<{events: LogEvent[], next: number | null}>} [recall] A page of
 *   its moments, from that event back. Without it, the chat finds only those among the log's latest events.
 * @property {Record<string, Shortcut>} [shortcuts] What a line of the chat does that starts with a slash and this word.
 * @property {Watch} [watch]
 * @property {Refusals} [refusals]
 * @property {(table: Table) => Eventually<string[]>} [onClosing] What would be cut short if the session closed now.
 * @property {() => NewGameOptions} [newGame]
 * @property {Keys} [keys] The Options dialog lets the player change them.
 * @property {Drawer} [drawer]
 * @property {string} [onRemoval] A sentence that tells the host what a removed player loses in this game.
 */

/**
 * Fills `root`, a positioned box that takes the rest of the window, and returns what undoes that.
 * @typedef {(root: HTMLElement, table: Table) => () => void} Mount
 */

/**
 * Fills `root` with the game as it was. `show` takes the game's part of each state that the player chooses.
 * @typedef {(root: HTMLElement, table: Table) => {show: (view: any) => void, unmount: () => void}} MountStill
 */

/**
 * @template Value
 * @typedef {Value | Promise<Value>} Eventually
 */

/**
 * As much of a Table as an event's own page has. In a private game, that page's `get` may be refused.
 * @typedef {Pick<Table, "id" | "nameOf" | "get" | "pageOf">} Reader
 */

/**
 * The one rendering of an event. History, the chat and the event's page all show this.
 * @typedef {(event: LogEvent, reader: Reader) => Eventually<Telling>} Tell
 */

/**
 * @typedef {object} Telling
 * @property {string} text One whole sentence, with no full stop: "Bo cast Comet at the boar".
 * @property {() => Eventually<Node>} [view] All of it, where there is room. The game's `styles` are loaded first.
 */

/**
 * @typedef {object} Shortcut
 * @property {string} example What may follow the word.
 * @property {(table: Table, rest: string) => Promise<unknown>} run The chat shows why it rejects.
 */

/**
 * Runs while a member has the session open, whichever tab they are on, and returns what stops it. It follows
 * `table.onEvent`, opens no stream, and gives `call` whatever now waits for the player, or null if nothing does.
 * @typedef {(table: Table, call: (call: Call | null) => void) => () => void} Watch
 */

/**
 * @typedef {object} Call
 * @property {string} key The player is alerted once for each key, such as "fight 3, turn 12".
 * @property {string} text Such as "Your turn" or "The fight has begun".
 * @property {boolean} [isTurn] Whether others wait for the player. Any other call ends once its game is looked at.
 */

/**
 * A part of the New game form.
 * @typedef {object} NewGameOptions
 * @property {HTMLElement} fields
 * @property {() => unknown} read Gives the options as the API takes them.
 */

/**
 * A list that opens below each session in My games.
 * @typedef {object} Drawer
 * @property {string} label
 * @property {(id: string, seat: Seat) => Promise<HTMLElement[]>} list
 */

export {};
