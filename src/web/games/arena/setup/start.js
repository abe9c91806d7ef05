// Opening a fight: one of the usual kinds, or the last one again.

import { toast } from "../../../lib/toast.js";

/** @import {Arena} from "../screen.js" */
/** @import {Fight, FightOptions, Monster} from "../wire.js" */
/** @typedef {Partial<FightOptions> & {seats: number[], map?: string[]}} Plan The fields of `start_fight`. */
/** @typedef {{title: string, words: string, foes: Monster[], plan: Plan}} UsualFight */

/**
 * Opens the lobby. A fight with one seat is for the host alone, who takes it at once.
 * @param {Arena} arena
 * @param {Plan} plan
 * @param {{quiet?: boolean}} [manner]
 */
export async function startFight(arena, plan, manner) {
  const open = () => arena.feed.send({ type: "start_fight", ...plan }, manner);
  const isAlone = plan.seats.reduce((sum, seats) => sum + seats) === 1 && !plan.points;
  if (!isAlone) return open();
  return arena.passLobby(async () => {
    const { event } = await open();
    await arena.feed.send(arena.build.command(event.command.options));
  });
}

/**
 * The same fight, as nearly as the present book allows.
 * @param {Arena} arena
 * @param {Fight} fight
 */
export async function fightAgain(arena, { options, map }) {
  const { classes = [], monsters = [] } = arena.spellbook ?? {};
  if (options.monsters.length > 0 && monsters.length === 0) {
    toast("The spellbook has no monsters now. Choose another fight.");
    return arena.showMenu();
  }
  const foes = options.monsters.map((seat, place) =>
    monsters.some(({ id }) => id === seat.monster) ? seat : { ...seat, monster: monsters[place % monsters.length].id },
  );
  const hasClasses = options.classes.every((name) => classes.some((kind) => kind.name === name));
  return startFight(arena, { ...options, map, monsters: foes, classes: hasClasses ? options.classes : undefined });
}

/**
 * @param {Monster[]} monsters The book's.
 * @returns {UsualFight[]}
 */
export function usualFights(monsters) {
  const [few, pack] = [monsters.slice(0, 2), monsters.slice(0, 4)];
  const asEnemies = (/** @type {Monster[]} */ foes) => foes.map(({ id }) => ({ monster: id, team: 1 }));
  const hunts = [
    {
      title: "Fight monsters",
      words: "Alone, right now, with no clock.",
      foes: few,
      plan: { seats: [1, 0], turn_seconds: 0, monsters: asEnemies(few) },
    },
    {
      title: "Hunt together",
      words: "Up to three players against a pack.",
      foes: pack,
      plan: { seats: [3, 0], monsters: asEnemies(pack) },
    },
  ];
  return [
    ...(monsters.length > 0 ? hunts : []),
    { title: "Duel", words: "One player against another.", foes: [], plan: { seats: [1, 1] } },
    { title: "Teams", words: "Two players against two.", foes: [], plan: { seats: [2, 2] } },
  ];
}
