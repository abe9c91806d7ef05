// The one rendering of an event: its game's, or for the session's own events this file's.

import { GAMES } from "../games/index.js";
import { distinctName } from "../lib/words.js";
import { loadScreen } from "./load.js";

/** @import {Reader, Telling} from "../lib/game.js" */
/** @import {LogEvent, Tagged} from "../lib/table.js" */

/** @type {Record<string, (command: Tagged, actor: string, reader: Reader, event: LogEvent) => string>} */
const OWN = {
  open_session: ({ host, name }) => `${host} opened “${name}”`,
  join_session: ({ name }, _actor, _reader, { outcomes }) => `${distinctName(name, outcomes[0].player)} took a seat`,
  commit_seeds: ({ player }, _, reader) => `The server promised its secrets for ${player ? `${reader.nameOf(player)}’s` : "its own"} next draws`,
  remove_player: ({ player }, actor, reader) => `${actor} removed ${reader.nameOf(player)}`,
  replace_token: ({ player }, _, reader) => `${reader.nameOf(player)} got a new personal link`,
  replace_invite: (_, actor) => `${actor} replaced the invite`,
  close_session: (_, actor) => `${actor} closed the game`,
  restored: () => "The server was restored from a backup",
  require_witnesses: ({ keys }, actor) => `${actor} now requires ${keys.length === 1 ? "1 witness" : `${keys.length || "no"} witnesses`}`,
  pledge: ({ commands }) => `The server fixed ${commands.length === 1 ? "a draw" : `${commands.length} draws`}, and asked the witnesses`,
  // Its words are left to the chat, which knows whether the host has hidden them.
  say: (_, actor) => `${actor} wrote in the chat`,
  hide_message: ({ hidden }, actor) => (hidden ? `${actor} hid a message` : `${actor} showed a hidden message again`),
  silence_player: ({ player, silenced }, actor, reader) =>
    silenced ? `${actor} silenced ${reader.nameOf(player)}` : `${actor} let ${reader.nameOf(player)} speak again`,
};
const OWN_MOMENTS = ["join_session", "remove_player", "close_session", "restored", "require_witnesses", "silence_player"];

/** @param {LogEvent} event */
export function gameOf({ command }) {
  return GAMES.find(({ tell }) => tell?.[command.type]);
}

/**
 * @param {LogEvent} event
 * @param {Reader} reader
 * @returns {Promise<Telling>}
 */
export async function tell(event, reader) {
  const { command } = event;
  const [game, actor] = [gameOf(event), reader.nameOf(event.actor)];
  const plain = OWN[command.type]?.(command, actor, reader, event) ?? `${actor}: ${command.type.replaceAll("_", " ")}`;
  const told = await game?.tell?.[command.type](event, reader);
  if (!game || !told) return { text: plain };
  const { text, view } = told;
  return { text, view: view && (async () => loadScreen(Promise.resolve(view()), game.styles)) };
}

/**
 * A sentence for the chat, if the event deserves one.
 * @param {LogEvent} event
 * @param {Reader} reader
 */
export async function momentOf(event, reader) {
  const own = OWN_MOMENTS.includes(event.command.type) && (await tell(event, reader)).text;
  const ofGames = await Promise.all(GAMES.map(({ moment }) => moment?.(event, reader)));
  return [own, ...ofGames].flatMap((text) => (text ? text.replace(/[^.!?]$/, "$&.") : [])).join(" ");
}
