// The badge that says who witnessed a draw.

import { InvalidError } from "/assets/astragal/src/index.js";
import { el, fill } from "../lib/dom.js";
import { MEANINGS, othersOf, witnessesOf } from "./words.js";

/** @import { LogEvent, Table } from "../lib/table.js" */

/** @typedef {LogEvent & {roll?: {canonical: string, outputs: unknown}}} Shown */

/**
 * @param {Shown} event
 * @param {Table} table
 * @param {number} [seal] The earlier event whose draw this one reveals.
 * @returns {HTMLElement | undefined} Nothing, if the event drew nothing.
 */
export function witnessMark(event, table, seal) {
  if (!event.draw && seal === undefined) return undefined;
  const mark = el("span", { class: "witness-mark" });
  // It then stays as it was, and the event's page has the answer.
  show(mark, event, table, seal).catch(() => {});
  return mark;
}

/**
 * @param {HTMLElement} mark
 * @param {Shown} event
 * @param {Table} table
 * @param {number} [seal]
 */
async function show(mark, event, table, seal) {
  /** @type {LogEvent} */
  const drawn = seal === undefined ? event : (await table.get("events", { from: seal, limit: 1 })).events[0];
  await table.witness.ready;
  const own = table.witness.key;
  const { standing, text } = witnessesOf(drawn, ({ player, key }) => (key === own ? "you" : table.nameOf(player)));
  /** @type {(standing: string, text: string, title: string) => void} */
  const say = (standing, text, title) => {
    Object.assign(mark, { title }).dataset.standing = standing;
    fill(mark, el("bdi", {}, text));
  };
  if (standing !== "witnessed" || !othersOf(drawn).some(({ key }) => key === own)) return say(standing, text, MEANINGS[standing]);

  // "By you" is what a player relies on, so it is not left as the server's word.
  say("checking", "Checking your share…", "");
  await seen(mark);
  if (await holdsOwnShare(event, drawn.seq, table)) say("yours", text, "Your tab's share is in it, so nobody could foresee or choose this result.");
  else say("false", "Not as witnessed", "The server says that you witnessed this, but its receipt does not bear that out.");
}

/**
 * @param {Shown} event
 * @param {number} drawnAt
 * @param {Table} table
 */
async function holdsOwnShare(event, drawnAt, { witness }) {
  try {
    const proved = await witness.verified(event.seq);
    const drawn = /** @type {LogEvent | undefined} */ ((drawnAt === event.seq ? proved : await witness.verified(drawnAt))?.event);
    const signed = /** @type {LogEvent | undefined} */ (proved?.event);
    if (!signed || !drawn?.witnessed || drawn.witnessed.missed.length > 0) return false;
    /** @type {(event: LogEvent, roll?: Shown["roll"] | null) => string} */
    const gist = ({ actor, raw }, roll) => JSON.stringify([actor, raw, event.roll && [roll?.canonical, roll?.outputs]]);
    return (
      drawn.witnessed.by.some(({ key }) => key === witness.key) &&
      (drawnAt === event.seq || signed.command.link === drawn.witnessed.link) &&
      gist(event, event.roll) === gist(signed, proved?.roll)
    );
  } catch (error) {
    if (error instanceof InvalidError) return false;
    throw error;
  }
}

/**
 * Resolves once the element is in view, so that a long list fetches only a few receipts.
 * @param {Element} element
 * @returns {Promise<void>}
 */
function seen(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => entries.some(({ isIntersecting }) => isIntersecting) && resolve(observer.disconnect()));
    observer.observe(element);
  });
}
