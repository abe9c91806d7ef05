// The arena, as the shell sees it.

import { onClosing, watch } from "./calls.js";
import { keys } from "./keys.js";
import { refusals } from "./refusals.js";
import { COMMANDS } from "./wire.js";

const telling = () => import("./telling.js");
/** @type {import("../../lib/game.js").Tell} */
const tell = async (event, reader) => (await telling()).tell(event, reader);

/** @type {import("../../lib/game.js").Game} */
export const arena = {
  name: "arena",
  title: "Arena",
  pitch: "Turn-based spell fights, against friends or monsters.",
  picture: "/assets/games/arena/picture.svg",
  styles: "/assets/games/arena/arena.css",
  screen: () => import("./screen.js"),
  still: () => import("./still.js"),
  tell: Object.fromEntries(COMMANDS.map((type) => [type, tell])),
  async moment(event, reader) {
    const isBig = event.outcomes.some(({ type }) => type === "fight_began" || type === "fight_ended");
    return isBig ? (await telling()).moment(event, reader) : undefined;
  },
  watch,
  refusals,
  onClosing,
  keys,
  onRemoval: "They surrender any fight.",
};
