// The arena as the API gives it, and the few questions that every part of the screen asks of it.

/** @import {LogEvent, Tagged} from "../../lib/table.js" */

/** @typedef {{outcome: Tagged, event: LogEvent}} Step One outcome, with the event that it belongs to. */
/** @typedef {{x: number, y: number}} Cell */
/** @typedef {{ap: number, mp: number, force: number, damage: number, initiative: number, res: number[]}} Stats */
/** @typedef {Stats & {name: string, hp: number, spells: number[]}} Class */
/** @typedef {Class & {id: number}} Monster */
/** @typedef {{effect: string, value: number, stat: string | null, turns: number | null}} Effect */
/** @typedef {Effect & {spell: number}} Status */
/** @typedef {{reason: string, winner: number | null}} Result */
/** @typedef {{team: number, class: string, player: number, name: string}} Entrant */
/** @typedef {{player: number, name: string, wins: number, losses: number, draws: number}} Standing */
/** @typedef {{zone: Cell[], targets: {fighter: number, least: number, greatest: number}[], summons: string | null}} Forecast */

/**
 * @typedef {object} Card One level of a spell.
 * @property {number} id
 * @property {string} name
 * @property {number} level
 * @property {number[]} levels
 * @property {string} text
 * @property {number} type
 * @property {number} element
 * @property {number} duration
 * @property {string} targets
 * @property {number} ap
 * @property {number} range
 * @property {number} area
 * @property {number} min
 * @property {number} max
 * @property {number} critical_chance
 * @property {number} critical_multiplier
 * @property {Effect[]} effects
 */

/** @typedef {Card & {cooldown: number, error: string | null}} KnownSpell */

/**
 * @typedef {object} Fighter
 * @property {number} id
 * @property {string} name
 * @property {number | null} player
 * @property {string | null} class
 * @property {number | null} owner
 * @property {number} team
 * @property {boolean} alive
 * @property {boolean} surrendered
 * @property {boolean} lost_last_turn
 * @property {number} x Null once dead.
 * @property {number} y Null once dead.
 * @property {number} hp
 * @property {number} max_hp
 * @property {number} ap_left
 * @property {number} mp_left
 * @property {number} timeouts
 * @property {Stats} stats
 * @property {KnownSpell[]} spells
 * @property {Status[]} statuses
 */

/**
 * @typedef {object} FightOptions
 * @property {number[]} seats
 * @property {{monster: number, team: number}[]} monsters
 * @property {number} level
 * @property {string[]} classes
 * @property {number} points
 * @property {number} turn_seconds
 * @property {number} max_rounds
 */

/**
 * @typedef {object} Fight
 * @property {number} number
 * @property {number} seq The event that opened it.
 * @property {FightOptions} options
 * @property {string[]} map
 * @property {number} round
 * @property {number} turn
 * @property {number | null} active
 * @property {number | null} deadline
 * @property {number[]} order
 * @property {Result | null} result
 * @property {Entrant[]} [joined]
 * @property {boolean} [can_begin]
 * @property {Fighter[]} [fighters]
 */

/**
 * @typedef {object} View
 * @property {number} size How many events the log had.
 * @property {"idle" | "lobby" | "running" | "ended"} phase
 * @property {{hash: string, spells: number, classes?: Class[], monsters?: Monster[]}} spellbook
 * @property {Fight | null} fight
 * @property {Standing[]} standings
 */

/**
 * @typedef {object} Preview
 * @property {number | null} turn
 * @property {(Cell & {mp: number, path: Cell[]})[]} reachable
 * @property {Card | null} spell
 * @property {Cell[]} legal
 * @property {string | null} error
 * @property {string | null} detail
 * @property {Forecast | null} normal
 * @property {Forecast | null} critical
 */

export const COMMANDS = [
  "load_spellbook", "edit_spellbook", "start_fight", "join_fight", "begin_fight", "cancel_fight",
  "move", "cast_spell", "end_turn", "turn_timeout", "surrender",
];

/**
 * A removed player surrenders.
 * @param {LogEvent} event
 */
export const touchesArena = ({ command }) => COMMANDS.includes(command.type) || command.type === "remove_player";

/**
 * @param {LogEvent[]} events
 * @returns {Step[]}
 */
export const stepsOf = (events) => events.flatMap((event) => event.outcomes.map((outcome) => ({ outcome, event })));

/** The type of spell whose roll heals. */
export const HEALING = 2;

/**
 * @param {Cell | null | undefined} a
 * @param {Cell | null | undefined} b
 */
export const isSame = (a, b) => Boolean(a && b && a.x === b.x && a.y === b.y);

/**
 * @param {Fight} fight
 * @param {number | null} id
 */
export const fighterOf = (fight, id) => fight.fighters?.find((fighter) => fighter.id === id);

/** @param {Fight} fight */
export const living = (fight) => (fight.fighters ?? []).filter((fighter) => fighter.alive);

/**
 * @param {Fight} fight
 * @param {Cell | null} cell
 */
export const fighterAt = (fight, cell) => living(fight).find((fighter) => isSame(fighter, cell));

/**
 * @param {Fight} fight
 * @param {number | undefined} player
 */
export const fighterPlayedBy = (fight, player) => fight.fighters?.find((fighter) => fighter.player === player);

/**
 * Whoever cast a spell is among the fighters, dead or alive, so a fight needs no book.
 * @param {Fight} fight
 * @param {number} id
 */
export const spellOf = (fight, id) => fight.fighters?.flatMap(({ spells }) => spells).find((spell) => spell.id === id);

/**
 * A lobby that was cancelled has ended too, with nothing to show.
 * @param {Fight | null} fight
 * @returns {fight is Fight}
 */
export const hasBegun = (fight) => fight !== null && fight.turn > 0;

/**
 * Every cell in reading order, with its sign.
 * @param {string[]} map
 */
export const cellsOf = (map) => map.flatMap((row, y) => [...row].map((sign, x) => ({ x, y, sign })));

/** @param {string | undefined} sign */
export const isFloor = (sign) => sign !== undefined && sign !== "#" && sign !== "~";
