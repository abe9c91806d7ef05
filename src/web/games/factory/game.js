// The factory, as the shell sees it.

import { keys } from "./keys.js";
import { newGame } from "./new-game.js";
import { refusals } from "./refusals.js";
import { moment, onClosing, tell, watch } from "./telling.js";

/** @type {import("../../lib/game.js").Game} */
export const factory = {
  name: "factory",
  title: "Factory",
  pitch: "Mine, cut and paint shapes together, in ten chapters.",
  picture: "/assets/games/factory/picture.svg",
  styles: "/assets/games/factory/factory.css",
  screen: () => import("./screen.js"),
  still: () => import("./still.js"),
  tell,
  moment,
  watch,
  refusals,
  onClosing,
  newGame,
  keys,
  drawer: { label: "Saves", list: async (id, seat) => (await import("./saved-games.js")).listSaves(id, seat) },
};
