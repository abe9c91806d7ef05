// The one list of games. The shell learns of a game in no other way.

import { arena } from "./arena/game.js";
import { dice } from "./dice/game.js";
import { factory } from "./factory/game.js";
import { matches } from "./matches/game.js";

/** In the order of their tabs. A session opens on the first. */
export const GAMES = [dice, factory, arena, matches];
