// Finds the fight that an event belongs to. An event has only numbers, and its fight has their names.

/** @import {Reader} from "../../lib/game.js" */
/** @import {Fight} from "./wire.js" */
/** @typedef {{fight: Fight | null, size: number}} Sighting The latest fight when the log had that size. */

/** An earlier state costs the server a replay, so one is asked for that serves the events that follow too. */
const LOOK_AHEAD = 200;
const MAX_SIGHTINGS = 50;

/** By session. @type {Map<string, {sightings: Sighting[], queue: Promise<unknown>}>} */
const known = new Map();

/**
 * The fight as it was after event `seq`, or later.
 * @param {number} seq
 * @param {Reader} reader
 */
export function fightAt(seq, reader) {
  const session = known.get(reader.id) ?? { sightings: [], queue: Promise.resolve() };
  known.set(reader.id, session);
  // One at a time, so that a page of rows shares what the first has fetched.
  const found = session.queue.then(() => find(seq, reader, session.sightings));
  session.queue = found.catch(() => {});
  return found;
}

/**
 * @param {number} seq
 * @param {Reader} reader
 * @param {Sighting[]} sightings
 */
async function find(seq, reader, sightings) {
  const keep = (/** @type {Sighting} */ { fight, size }) => {
    sightings.push({ fight, size });
    sightings.splice(0, sightings.length - MAX_SIGHTINGS);
    return { fight, size };
  };
  const later = sightings.filter(({ size }) => size > seq).sort((a, b) => a.size - b.size);
  let nearest = later[0] ?? keep(await reader.get("arena"));
  while (nearest.fight && nearest.fight.seq > seq) {
    const size = Math.min(nearest.fight.seq, seq + LOOK_AHEAD);
    nearest = keep({ fight: (await reader.get("state", { at: size })).arena.fight, size });
  }
  return nearest.fight;
}
