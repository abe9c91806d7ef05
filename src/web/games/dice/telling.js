// The dice table's events, as the table, the chat, History and an event's page all show them.

import { el } from "../../lib/dom.js";
import { printed, resultsOf } from "./record.js";

/** @import {Reader, Tell} from "../../lib/game.js" */
/** @import {LogEvent} from "../../lib/table.js" */
/** @typedef {LogEvent & {roll?: import("./record.js").Roll, sequels?: LogEvent[]}} RollEvent */

export const ROLLS = ["roll", "roll_sealed", "reveal", "amend"];

/**
 * An event in one sentence.
 * @param {RollEvent} event Without its `roll`, no statement of it may have been merged.
 * @param {Pick<Reader, "nameOf">} reader
 */
export function sentenceOf({ actor, command, outcomes: [outcome], roll }, reader) {
  const name = reader.nameOf(actor);
  const person = command.for ? ` for ${command.for}` : "";
  if (command.type === "roll_sealed") return `${name} made a sealed roll${person}`;
  if (command.type === "amend") {
    const total = typeof outcome.total === "number" ? `, to ${printed(outcome.total)}` : "";
    return `${name} amended roll #${command.seq} by ${signed(command.add)}${total}`;
  }
  const what = [command.canonical + person, command.label].filter(Boolean).join(", ");
  const result = outcome.outputs ? resultsOf(roll ?? { outputs: outcome.outputs }).join("; ") : "it failed";
  return `${name} ${command.type === "reveal" ? "revealed" : "rolled"} ${what}: ${result}`;
}

/** @param {number} amount */
export function signed(amount) {
  return amount < 0 ? printed(amount) : `+${amount}`;
}

/**
 * @param {RollEvent} event
 * @param {Reader} reader
 */
export async function rollSentence(event, reader) {
  const mayBeMerged = !event.roll && event.outcomes[0]?.outputs?.length > 1;
  return sentenceOf(mayBeMerged ? (await reader.get("rolls", { from: event.seq, limit: 1 })).events[0] : event, reader);
}

/**
 * @param {RollEvent} event
 * @param {Reader} reader
 */
async function tellRoll(event, reader) {
  const view = async () => {
    const { Card } = await import("./card.js");
    const [whole, ...sequels] = await withSequels(event, reader);
    const card = new Card(whole, reader);
    card.update(sequels);
    return el("ol", { class: "plain told-roll" }, card.element);
  };
  return { text: await rollSentence(event, reader), view: event.command.type === "amend" ? undefined : view };
}

/**
 * A roll with its dice, and then what amends or reveals it. An event's page brings its own, which it has verified.
 * @param {RollEvent} event
 * @param {Reader} reader
 * @returns {Promise<RollEvent[]>}
 */
async function withSequels(event, reader) {
  if (event.sequels) return [event, ...event.sequels];
  return (await reader.get("rolls", { about: event.seq, from: event.seq, amendments: true })).events;
}

/**
 * @param {(command: LogEvent["command"]) => string} words What follows the player's name.
 * @returns {Tell}
 */
function plainly(words) {
  return ({ actor, command }, reader) => ({ text: `${reader.nameOf(actor)} ${words(command)}` });
}

/** @type {Record<string, Tell>} */
export const tell = {
  ...Object.fromEntries(ROLLS.map((type) => [type, tellRoll])),
  define_macro: plainly(({ name, expr }) => `made $${name} stand for ${expr}`),
  remove_macro: plainly(({ name }) => `removed the macro $${name}`),
  define_die: plainly(({ name }) => `made the die d{${name}}`),
};
