// Reads what was typed, in this tab. The server hears of no roll until it is sent, and of a sealed one not even then.

import { readRoll } from "/assets/astragal/src/index.js";
import { throwAsProblem } from "../../lib/package.js";

/** @typedef {import("../../lib/table.js").Table} Table */
/** @typedef {import("/assets/astragal/types/schemas.js").Rounding} Rounding */
/** @typedef {{expr: string, label?: string, notation?: string, rounding?: Rounding}} Request */

/**
 * @typedef {object} Reading
 * @property {string} canonical
 * @property {Rounding} [rounding]
 * @property {import("./record.js").CustomDie[]} dice The custom dice that it uses.
 * @property {{message: string}[]} notices
 */

/** @type {WeakMap<Table, Promise<any>>} */
const views = new WeakMap();

/**
 * Fetches the table's macros and custom dice, as the view `/dice` gives them.
 * @param {Table} table
 */
export function refreshDefinitions(table) {
  const view = table.get("dice");
  views.set(table, view);
  view.catch(() => views.get(table) === view && views.delete(table));
  return view;
}

/** @param {Table} table */
export function definitions(table) {
  return views.get(table) ?? refreshDefinitions(table);
}

/**
 * @param {Table} table
 * @param {Request} request
 * @returns {Promise<Reading>}
 */
export async function read(table, { expr, notation, rounding }) {
  const view = await definitions(table);
  const { canonical, notices } = await readRoll(expr, { view, player: table.me?.player ?? 0, notation, rounding }).catch(throwAsProblem);
  const dice = view.dice.filter((/** @type {{name: string}} */ die) => canonical.includes(`{${die.name}}`));
  return { canonical, rounding, dice, notices };
}

/**
 * The server reads a signed command with no typing aids. So a player who signs sends what this tab has read.
 * @param {Table} table
 * @param {Request} request
 * @returns {Promise<Request>}
 */
export async function sendable(table, request) {
  return table.playerKey ? { ...request, expr: (await read(table, request)).canonical, notation: undefined } : request;
}
