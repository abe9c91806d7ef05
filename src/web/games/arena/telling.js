// The arena's events in players' and spells' names: for History, the chat and an event's page.

import { el } from "../../lib/dom.js";
import { counted, listed } from "../../lib/words.js";
import { Narrator } from "./narrator.js";
import { fightAt } from "./past-fights.js";
import { fighterOf, spellOf } from "./wire.js";
import { TEAMS, nameOf, resultWords } from "./words.js";

/** @import {Reader, Telling} from "../../lib/game.js" */
/** @import {LogEvent, Tagged} from "../../lib/table.js" */
/** @import {Fight} from "./wire.js" */

/** What these say needs no fight. @type {Record<string, (command: Tagged, outcome: Tagged) => string>} */
const BETWEEN_FIGHTS = {
  load_spellbook: (_, { spells }) => `loaded a spellbook of ${counted(spells, "spell")}`,
  edit_spellbook: (_, { spells }) => `added to the spellbook, which now has ${counted(spells, "spell")}`,
  start_fight: (_, { fight }) => `opened fight ${fight}`,
};

/**
 * @param {LogEvent} event
 * @param {Reader} reader
 * @returns {Promise<Telling>}
 */
export async function tell(event, reader) {
  const { command, outcomes } = event;
  const actor = reader.nameOf(event.actor);
  if (command.type in BETWEEN_FIGHTS) return { text: `${actor} ${BETWEEN_FIGHTS[command.type](command, outcomes[0])}` };
  const fight = await fightAt(event.seq, reader);
  if (!fight) throw new Error("This event belongs to no fight.");
  const ending = command.type !== "cancel_fight" && outcomes.find(({ type }) => type === "fight_ended");
  const result = ending ? `. ${resultWords(ending).slice(0, -1)}` : "";
  const text = `${actor} ${deedOf(event, fight)}${result}`;
  const view = () => {
    const narrator = new Narrator();
    const told = outcomes.map((outcome) => narrator.tell(outcome, fight));
    const lines = told.map((words) => words && el("li", {}, ...words));
    return el("div", { class: "arena-told" }, el("p", {}, text), el("ul", { class: "plain" }, lines));
  };
  return { text, view };
}

/**
 * @param {LogEvent} event
 * @param {Fight} fight
 */
function deedOf({ command, outcomes }, fight) {
  const named = (/** @type {number} */ id) => {
    const fighter = fighterOf(fight, id);
    return fighter ? nameOf(fighter) : "a fighter";
  };
  const [first] = outcomes;
  switch (command.type) {
    case "join_fight":
      return `joined ${TEAMS[command.team].name} as ${command.class}${outcomes.length > 1 ? ", and the fight began" : ""}`;
    case "begin_fight":
      return `began fight ${fight.number}`;
    case "cancel_fight":
      return `called off fight ${fight.number}`;
    case "move":
      return `walked ${counted(first.path.length, "cell")}, to (${command.x}, ${command.y})`;
    case "cast_spell": {
      // A caster's own death passes the turn, and what follows is not the cast's.
      const passing = outcomes.findIndex(({ type }) => type === "turn_ended");
      const own = passing < 0 ? outcomes : outcomes.slice(0, passing);
      const touched = own.filter(({ type }) => ["damaged", "healed", "status_added", "resisted"].includes(type));
      const targets = [...new Set(touched.map(({ fighter }) => fighter))].map(named);
      const aim = targets.length > 0 ? `on ${listed(targets)}` : `at (${command.x}, ${command.y})`;
      return `cast ${spellOf(fight, command.spell)?.name ?? "a spell"} ${aim}${first.critical ? ", a critical" : ""}`;
    }
    case "turn_timeout":
      return `called time on ${named(first.fighter)}`;
    case "surrender":
      return first.type === "left" ? "left the lobby" : "surrendered";
    default:
      return "ended the turn";
  }
}

/**
 * @param {LogEvent} event One that began or ended a fight.
 * @param {Reader} reader
 */
export async function moment({ seq, outcomes }, reader) {
  const fight = await fightAt(seq, reader);
  if (!fight?.turn) return undefined;
  const fighters = (fight.fighters ?? []).filter(({ owner }) => owner === null);
  const ending = outcomes.find(({ type }) => type === "fight_ended");
  if (!ending) {
    const teams = [...new Set(fighters.map(({ team }) => team))].sort();
    const sides = teams.map((team) => listed(fighters.filter((fighter) => fighter.team === team).map(nameOf)));
    return `Fight ${fight.number} begins: ${sides.join(" against ")}.`;
  }
  const winners = fighters.filter(({ team, surrendered }) => team === ending.winner && !surrendered).map(nameOf);
  if (winners.length === 0) return `Fight ${fight.number} is over. ${resultWords(ending)}`;
  return `${listed(winners)} won fight ${fight.number}.`;
}
