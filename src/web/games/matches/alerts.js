// What in a match waits for the player, wherever in the session they are.

import { followerOf } from "./follow.js";
import { isOwnTurn } from "./wire.js";

/** @type {import("../../lib/game.js").Watch} */
export function watch(table, call) {
  /** @type {string | null} Stays the same for as long as the match waits for the player. */
  let turn = null;
  return followerOf(table).subscribe((match) => {
    const [{ phase, number, title, steps, seat, players, max_players }, isTurn] = [match, isOwnTurn(match)];
    turn = isTurn ? (turn ?? `match ${number}, step ${steps}`) : null;
    if (turn) call({ key: turn, text: `Your turn in ${title}`, isTurn });
    else if (phase === "lobby" && seat === null && players.length < max_players && !table.isHost) call({ key: `match ${number} is open`, text: `${title} has a seat for you` });
    else if (phase === "running" && seat !== null && steps === 1) call({ key: `match ${number} has begun`, text: `${title} has begun` });
    else call(null);
  });
}
