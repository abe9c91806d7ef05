// What the arena tells a player who may be on another tab.

import { fighterPlayedBy, touchesArena } from "./wire.js";

/** @import {Call, Watch} from "../../lib/game.js" */
/** @import {LogEvent, Table} from "../../lib/table.js" */
/** @import {View} from "./wire.js" */

const CHANGES_OF_CALL = ["fight_opened", "joined", "turn_began", "died", "fight_ended"];

/** @type {Watch} */
export function watch(table, call) {
  /** Only the answer to the latest question counts. */
  let asked = 0;
  const look = async () => {
    const question = ++asked;
    // The next event or change of connection asks again.
    const view = await table.get("arena").catch(() => undefined);
    if (view && question === asked) call(table.info.closed ? null : callOf(view, table));
  };
  const stops = [
    table.onEvent((event) => mayChangeCall(event) && look()),
    table.onChange(look),
    () => asked++,
  ];
  look();
  return () => stops.forEach((stop) => stop());
}

/** @param {LogEvent} event */
function mayChangeCall(event) {
  return touchesArena(event) && event.outcomes.some(({ type }) => CHANGES_OF_CALL.includes(type));
}

/**
 * @param {View} view
 * @param {Table} table
 * @returns {Call | null}
 */
function callOf({ phase, fight }, { me, isHost }) {
  if (!fight || !me) return null;
  const key = `fight ${fight.number}`;
  if (phase === "lobby") {
    const isSeated = fight.joined?.some(({ player }) => player === me.player);
    return isHost || isSeated ? null : { key: `${key} is open`, text: "A fight is open" };
  }
  const mine = fighterPlayedBy(fight, me.player);
  if (phase !== "running" || !mine?.alive) return null;
  if (mine.id === fight.active) return { key: `${key}, turn ${fight.turn}`, text: "Your turn", isTurn: true };
  const isStillToPlay = fight.round === 1 && fight.order.indexOf(mine.id) > fight.order.indexOf(fight.active ?? 0);
  return isStillToPlay ? { key, text: "The fight has begun" } : null;
}

/** @param {Table} table */
export async function onClosing(table) {
  /** @type {View} */
  const { phase, fight } = await table.get("arena");
  if (phase === "running") return [`Fight ${fight?.number} stops in round ${fight?.round}, with no result`];
  return phase === "lobby" ? [`Fight ${fight?.number} never begins`] : [];
}
