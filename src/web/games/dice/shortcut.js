// `/roll` in the chat. It rolls as the table would: in the player's language and rounding, and sealed if that is ticked.

import { load } from "../../lib/storage.js";
import { refreshDefinitions, sendable } from "./reading.js";
import { rollSealed } from "./seals.js";

/**
 * @param {import("../../lib/table.js").Table} table
 * @param {string} expr
 */
export async function roll(table, expr) {
  const request = { expr, notation: load("notation", undefined), rounding: load("rounding", undefined) };
  const isSealed = load(`sealing.${table.id}`, false);
  // Such rolls are read in this tab, and away from the table nothing keeps its macros up to date.
  if (isSealed || table.playerKey) refreshDefinitions(table);
  return isSealed ? rollSealed(table, request) : table.send({ type: "roll", ...(await sendable(table, request)) }, { quiet: true });
}
