// How a fight ended, over the board.

import { busyButton } from "../../../lib/controls.js";
import { el } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { portrait } from "../art/figures.js";
import { standingsTable } from "../parts.js";
import { fightAgain } from "../setup/start.js";
import { resultWords } from "../words.js";

/** @import {Arena} from "../screen.js" */
/** @import {Fight, Fighter, Result, Standing} from "../wire.js" */

/**
 * @param {Result} result
 * @param {Fighter | undefined} mine
 */
export function verdictOf({ reason, winner }, mine) {
  if (reason === "cancelled") return "Cancelled";
  if (!mine) return "The fight is over";
  if (reason === "draw" || (winner === null && mine.alive)) return "Draw";
  return winner === mine.team && !mine.surrendered ? "Victory" : "Defeat";
}

/**
 * @param {Arena} arena
 * @param {Fight} fight
 * @param {{verdict: string, result: Result, standings: Standing[]}} end
 */
export function ending(arena, fight, { verdict, result, standings }) {
  const winners = (fight.fighters ?? []).filter(({ team, owner }) => team === result.winner && owner === null);
  const again = () => fightAgain(arena, fight);
  const buttons = [
    el("button", { "data-key": "hall", onclick: () => arena.showMenu() }, "Back to the hall"),
    arena.table.canHost && busyButton({ class: "primary", "data-key": "again" }, "Fight again", again),
  ];
  return el(
    "section",
    { class: "panel stack ending", "aria-label": "Result" },
    el("div", { class: "winners" }, winners.slice(0, 4).map(portrait)),
    el("h2", { class: verdict === "Defeat" && "lost" }, verdict),
    el("p", {}, `${resultWords(result)} It took ${counted(fight.round, "round")}.`),
    el("div", { class: "row" }, buttons),
    standings.length > 0 && standingsTable(standings),
  );
}
