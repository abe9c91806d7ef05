// A match's events in words, for History, the chat and an event's page.

import { el } from "../../lib/dom.js";
import { jsonBox, textBox } from "./parts.js";
import { resultWords, withNames } from "./words.js";

/** @import {Reader, Tell} from "../../lib/game.js" */
/** @import {LogEvent} from "../../lib/table.js" */
/** @import {Match} from "./wire.js" */

/** @type {WeakMap<Reader, Promise<Match>>} History tells several events at once, and one answer serves them all. */
const fetched = new WeakMap();

/** @param {LogEvent} event @param {string} type */
const outcomeOf = ({ outcomes }, type) => outcomes.find((outcome) => outcome.type === type);

/**
 * Who sat where in an event's match. It rejects for one who may read that event alone.
 * @param {LogEvent} event @param {Reader} reader
 * @returns {Promise<Match["players"]>}
 */
async function playersAt({ seq }, reader) {
  const asked = fetched.get(reader);
  const isOld = !asked || ((await asked.catch(() => null))?.size ?? 0) <= seq;
  if (isOld && fetched.get(reader) === asked) fetched.set(reader, reader.get("match"));
  const latest = /** @type {Match} */ (await fetched.get(reader));
  return latest.opened <= seq ? latest.players : (await reader.get("state", { at: seq + 1 })).matches.players;
}

/** @type {Tell} */
function opening(event, reader) {
  const [game, { options }] = [outcomeOf(event, "match_opened")?.game, event.command];
  const text = `${reader.nameOf(event.actor)} opened a match of ${game.title}`;
  const file = el("p", {}, `${text}. The game file's hash is `, el("code", {}, game.hash), ".");
  /** A pasted list is easier to search than its JSON. @param {[string, unknown]} option */
  const shown = ([name, value]) => value !== "" && el("div", {}, el("strong", {}, name), typeof value === "string" ? textBox(value, name) : jsonBox(value, name));
  return { text, view: () => el("div", { class: "stack" }, file, Object.entries(options ?? {}).map(shown)) };
}

/** What was done, then what the game said, and how the match ended. @type {(deed: (actor: string, event: LogEvent, reader: Reader) => string) => Tell} */
const told = (deed) => async (event, reader) => {
  const [lines = [], ended] = [outcomeOf(event, "match_moved")?.lines, outcomeOf(event, "match_ended")];
  const players = lines.length > 0 || ended?.result ? await playersAt(event, reader) : [];
  const done = `${deed(reader.nameOf(event.actor), event, reader)}.`;
  const sequel = [
    ...lines.map((/** @type {string} */ line) => withNames(line, players)),
    outcomeOf(event, "move_failed") && "The game failed, so nothing changed.",
    ended && resultWords({ ending: ended.ending, result: ended.result, players }),
  ].filter(Boolean);
  const text = (event.command.type === "play" && lines.length > 0 ? sequel : [done, ...sequel]).join(" ").replace(/\.$/, "");
  const data = { Arguments: event.command.args, Result: ended?.result };
  const boxes = Object.entries(data).map(([name, value]) => (value ?? null) !== null && el("div", {}, el("strong", {}, name), jsonBox(value, name)));
  return { text, view: () => el("div", { class: "stack" }, [done, ...sequel].map((line) => el("p", {}, line)), boxes) };
};

/** @type {Record<string, Tell>} */
export const tell = {
  open_match: opening,
  join_match: told((actor) => `${actor} took a seat in the match`),
  begin_match: told((actor) => `${actor} began the match`),
  play: told((actor, { command }) => (command.move ? `${actor} played “${command.move}”` : `${actor} made a hidden move`)),
  leave_match: told((actor) => `${actor} left the match`),
  cancel_match: told((actor) => `${actor} ended the match`),
  match_timeout: told(() => "A turn's time ran out"),
  drop_from_match: told((_, { command }, reader) => `${reader.nameOf(command.player)} was taken out of the match`),
};

/** @param {LogEvent} event @param {Reader} reader */
export async function moment(event, reader) {
  const ended = outcomeOf(event, "match_ended");
  if (ended?.ending !== "finished") return undefined;
  return resultWords({ ending: ended.ending, result: ended.result, players: await playersAt(event, reader) });
}
