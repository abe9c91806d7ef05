// Measures matches beside boardgame.io's own server, on loopback. It needs Linux, and `npm ci`.
//
//   cargo build --release && node benches/matches/run.js [moves] [memory] [neighbour]
//
// SCALE=0.1 shortens it, to try it on a debug build. TMPDIR chooses the disk.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { astragal, boardgameIo } from "./servers.js";

/** @typedef {import("./servers.js").Server} Server */

const SCALE = Number(process.env.SCALE ?? 1);
const [CLIENTS, ROUNDS, ROUND_MS] = [32, 5, 3000 * SCALE];
const [MATCHES, MOVES_EACH] = [1000 * SCALE, 10];

/** @type {(values: number[], share: number) => number} */
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/**
 * A move counts when the other player has been sent their view of it.
 * @param {Server} server
 */
async function movesPerSecond(server) {
  const matches = await Promise.all(Array.from({ length: CLIENTS / 2 }, server.openMatch));
  let [turns, isPlaying] = [0, true];
  const hangUps = matches.flat().map((player) => player(() => isPlaying && ++turns > 0));
  while (turns < CLIENTS * 2) await sleep(20);
  const [before, started] = [turns, performance.now()];
  await sleep(ROUND_MS);
  const rate = ((turns - before) * 1000) / (performance.now() - started);
  isPlaying = false;
  await sleep(200);
  hangUps.forEach((hangUp) => hangUp());
  return rate;
}

/** @param {string} folder */
async function moves(folder) {
  const servers = [await astragal(folder), await boardgameIo(), await boardgameIo(join(folder, "flat"))];
  const rates = servers.map(() => []);
  // The first round lets Node's compiler warm up.
  for (let round = 0; round <= ROUNDS; round++) {
    for (const [index, server] of servers.entries()) rates[index].push(await movesPerSecond(server));
  }
  const [ours, inMemory, inFiles] = rates.map((seen) => quantile(seen.slice(1), 0.5));
  console.log(`  ours: ${ours.toFixed(0)} a second; boardgame.io: ${inMemory.toFixed(0)} in memory, ${inFiles.toFixed(0)} in files`);
  console.log(`moves against its in-memory store: ${(ours / inMemory).toFixed(2)} times (goal 1.0)`);
  console.log(`moves against its file store: ${(ours / inFiles).toFixed(2)} times`);
  await Promise.all(servers.map((server) => server.stop()));
}

/**
 * The server's resident memory before and after, with every match some moves in and its players gone.
 * @param {Server} server
 */
async function megabytes(server) {
  const empty = server.megabytes();
  let opened = 0;
  const playSome = async () => {
    while (opened++ < MATCHES) {
      const players = await server.openMatch();
      let [turns, hangUps] = [0, []];
      await new Promise((resolve) => (hangUps = players.map((player) => player(() => turns++ < MOVES_EACH || resolve()))));
      hangUps.forEach((hangUp) => hangUp());
    }
  };
  await Promise.all(Array.from({ length: CLIENTS / 2 }, playSome));
  await sleep(5000 * SCALE);
  const full = server.megabytes();
  await server.stop();
  return { empty, full };
}

/** @param {string} folder */
async function memory(folder) {
  const [ours, theirs] = [await megabytes(await astragal(folder)), await megabytes(await boardgameIo())];
  const told = ({ empty, full }) => `${full.toFixed(0)} MB, from ${empty.toFixed(0)} when empty`;
  console.log(`  ours: ${told(ours)}; boardgame.io: ${told(theirs)}`);
  console.log(`memory with ${MATCHES} running matches: ${(ours.full / theirs.full).toFixed(2)} times (goal 1.0 at most)`);
}

/** @param {string} folder */
async function neighbour(folder) {
  const server = await astragal(folder);
  const [[roller], [spinner]] = [await server.beginMatch(), await server.beginMatch()];
  let [isSpinning, spins, answer] = [false, 0, undefined];
  const spin = () => spinning.send({ type: "play", move: "spin" });
  const spinning = server.sender(spinner, (status) => {
    if (status !== 409) throw new Error(`an endless loop got ${status}`);
    spins++;
    if (isSpinning) spin();
  });
  const rolling = server.sender(roller, (status) => answer(status));

  const waits = [[], []];
  for (let round = 0; round < 2 * ROUNDS; round++) {
    isSpinning = round % 2 === 1;
    if (isSpinning) spin();
    else await sleep(500);
    for (const end = performance.now() + ROUND_MS; performance.now() < end; await sleep(2)) {
      const started = performance.now();
      rolling.send({ type: "roll", expr: "4d6kh3" });
      const status = await new Promise((resolve) => (answer = resolve));
      if (status !== 200) throw new Error(`a roll got ${status}`);
      waits[round % 2].push(performance.now() - started);
    }
  }
  [spinning, rolling].forEach((connection) => connection.close());
  const [usual, beside] = waits.map((seen) => quantile(seen, 0.99));
  console.log(`  p99 of a roll: ${usual.toFixed(2)} ms alone, ${beside.toFixed(2)} ms beside ${spins} endless loops`);
  console.log(`p99 beside a match that runs out of its budget: ${(beside / usual).toFixed(2)} times (goal 3 at most)`);
  await server.stop();
}

const benchmarks = { moves, memory, neighbour };
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)) {
  const folder = mkdtempSync(join(tmpdir(), "astragal-matches-"));
  try {
    await benchmarks[name](folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
