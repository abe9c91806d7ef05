// The dice table, as the shell sees it.

import { refusals } from "./refusals.js";
import { ROLLS, rollSentence, tell } from "./telling.js";

/** @type {import("../../lib/game.js").Shortcut} */
const roll = { example: "d20", run: async (table, expr) => (await import("./shortcut.js")).roll(table, expr) };

/** @type {import("../../lib/game.js").Game} */
export const dice = {
  name: "dice",
  title: "Dice",
  pitch: "Any roll in any system, with its odds and its proof.",
  picture: "/assets/games/dice/picture.svg",
  styles: "/assets/games/dice/dice.css",
  screen: () => import("./screen.js"),
  tell,
  moment: (event, reader) => (ROLLS.includes(event.command.type) ? rollSentence(event, reader) : undefined),
  recall: (table, from) => table.get("rolls", { order: "newest", from, limit: 30, amendments: true }),
  shortcuts: { roll, r: roll },
  refusals,
  onRemoval: "Their sealed rolls can never be revealed.",
  onClosing: async (table) => {
    /** @type {{seals: {seq: number, player: number}[]}} */
    const { seals } = await table.get("dice");
    return seals.map(({ seq, player }) => `${table.nameOf(player)}’s sealed roll #${seq} could never be revealed.`);
  },
};
