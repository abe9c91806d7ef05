// Sealed rolls, which are read and rolled in this tab. The secret is on this device before anything is sent, so a lost
// answer cannot lose it.

import { sealOf, sealedRoll } from "/assets/astragal/src/index.js";
import { throwAsProblem } from "../../lib/package.js";
import { load, save } from "../../lib/storage.js";
import { toast } from "../../lib/toast.js";
import { definitions } from "./reading.js";

/** @typedef {import("../../lib/table.js").Table} Table */
/** @typedef {import("../../lib/table.js").LogEvent} LogEvent */
/** @typedef {import("/assets/astragal/src/index.js").Secret} Secret */

/**
 * @param {Table} table
 * @param {import("./reading.js").Request} request
 */
export function rollSealed(table, { expr, ...options }) {
  /** @param {Secret} secret */
  const keep = async (secret) => {
    // It is kept under its seal, by which its event finds it whether or not the answer arrives.
    if (secret.seq !== null || save(`seal.${await sealOf(secret)}`, secret)) return;
    toast("This browser cannot store the secret. Reveal the roll before you close the page.", "bad");
  };
  return table.act((player) => player.seal(expr, { ...options, keep }), { quiet: true });
}

/**
 * @param {LogEvent} sealed
 * @returns {Secret | null} Null unless this device sealed it.
 */
export function secretOf({ seq, actor, command }) {
  const kept = load(`seal.${command.seal}`, /** @type {Secret | null} */ (null));
  return kept && { ...kept, session: kept.session ?? "", player: actor, label: kept.label ?? "", seq };
}

/**
 * The dice that a reveal will show.
 * @param {Table} table
 * @param {LogEvent} sealed
 * @param {Secret} secret
 * @returns {Promise<any>}
 */
export async function peek(table, { draw, witnessed }, secret) {
  if (!draw) throw new Error("This sealed roll drew nothing.");
  return sealedRoll(secret, await definitions(table), { ...draw, link: witnessed?.link ?? draw.link }).catch(throwAsProblem);
}

/**
 * @param {Table} table
 * @param {LogEvent} sealed
 * @param {Secret} secret
 */
export async function reveal(table, { command }, secret) {
  await table.act((player) => player.reveal(secret));
  save(`seal.${command.seal}`, null);
}
