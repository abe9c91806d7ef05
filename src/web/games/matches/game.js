// Matches of game files, as the shell sees them.

import { asTold } from "../../lib/refusals.js";
import { watch } from "./alerts.js";
import { moment, tell } from "./telling.js";

/** @type {import("../../lib/game.js").Game} */
export const matches = {
  name: "matches",
  title: "Matches",
  pitch: "Liar's Dice, cards, a raffle, or a game of your own.",
  picture: "/assets/games/matches/picture.svg",
  styles: "/assets/games/matches/matches.css",
  screen: () => import("./screen.js"),
  watch,
  tell,
  moment,
  async onClosing(table) {
    const { phase, title } = await table.get("match");
    return phase === "running" ? [`The match of ${title}`] : [];
  },
  refusals: {
    move_refused: asTold,
    game_error: "The game has a fault here, so nothing was done. Tell whoever wrote it.",
    game_unavailable: "This game cannot be run just now. Try again in a moment.",
    no_such_game: "This server no longer offers that game.",
    no_such_move: "This game has no such move.",
    match_in_progress: "Another match is open. Finish it, or call it off.",
    no_match: "No match is open.",
    not_in_lobby: "The match has begun, or is over.",
    not_running: "The match is not being played.",
    already_joined: "You have a seat already.",
    not_in_match: "You have no seat in this match.",
    match_full: "Every seat is taken.",
    too_few_players: "More players must take a seat first.",
    match_sealed: "A hidden match can be replayed once it has ended.",
    still_replaying: "This match is long, and the server is still replaying it.",
    bad_match_event: "That breaks the rules of a match.",
  },
  onRemoval: "They leave any match.",
};
