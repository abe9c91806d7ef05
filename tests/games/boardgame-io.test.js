// The adapter against the real library: its own match server, on its own seeded generator.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, mock, test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { fromBoardgameIo } from "../../clients/js/src/boardgame-io.js";
import { Match, seeded } from "./table.js";

const require = createRequire(import.meta.url);
const [library, { Master }] = [require("boardgame.io/internal"), require("boardgame.io/master")];

// Node cannot import the library's folders as modules, so the games are bundled, as a user's are.
const folder = mkdtempSync(join(tmpdir(), "astragal-games-"));
after(() => rmSync(folder, { recursive: true }));
const outfile = join(folder, "games.mjs");
buildSync({ entryPoints: [fileURLToPath(new URL("boardgame-io-games.js", import.meta.url))], bundle: true, format: "esm", outfile });
const { race, raid, savings } = await import(outfile);

// The library logs each move that it refuses.
for (const level of ["log", "error"]) mock.method(console, level, () => {});

const plain = (value) => JSON.parse(JSON.stringify(value));

/** The numbers that the library's generator gives for a seed, as `below`. */
function drawsOf(seed) {
  const setup = ({ random }) => Array.from({ length: 3000 }, () => random.Number());
  const fractions = library.InitializeGame({ game: { seed, setup } }).G.values();
  return (bound) => Math.floor(fractions.next().value * bound);
}

/** A match on the library's own server. */
function original(game, numPlayers) {
  const processed = library.ProcessGameConfig(game);
  let state = library.InitializeGame({ game: processed, numPlayers });
  const store = { type: () => 0, fetch: () => ({ state }), setState: (_, next) => (state = next) };
  const master = new Master(processed, store, { send() {}, sendAll() {} });
  const filter = library.getFilterPlayerView(processed);
  return {
    state: () => state,
    view: (playerID) => filter(playerID, { type: "update", args: ["match", state] }).args[1],
    async send(playerID, name, args) {
      const [before, type] = [state._stateID, processed.moveNames.includes(name) ? "MAKE_MOVE" : "GAME_EVENT"];
      await master.onUpdate({ type, payload: { type: name, args, playerID } }, before, "match", playerID);
      return state._stateID > before;
    },
  };
}

const comparable = ({ G, ctx, plugins }) => plain({ G, ctx, player: plugins.player });

for (const [make, sizes, moves] of [
  [raid, [2, 3, 4], [["swap", 0], ["swap", 2], ["swap", 7], ["attack"], ["block", 1], ["block", 9], ["endTurn"]]],
  [race, [1, 2, 3], [["run", "D4", 3], ["run", "D6"], ["run", "D8"], ["run", "D10"], ["run", "D12"], ["run", "D20", 2], ["run", "D7"], ["endTurn"], ["pass"]]],
  [savings, [2], [["save"]]],
]) {
  test(`${make().name}: the same moves and draws give the same states, views and refusals`, async () => {
    for (let seed = 1; seed <= 9; seed++) {
      const [players, choose] = [sizes[seed % sizes.length], seeded(seed)];
      const theirs = original({ ...make(), seed }, players);
      const ours = new Match(fromBoardgameIo(library, make()), { players, below: drawsOf(seed) });
      for (let step = 0; !ours.result && step < 2000; step++) {
        const [player, [name, ...args]] = [choose(players), moves[choose(moves.length)]];
        const wasWaitedFor = ours.waiting.includes(player);
        const accepted = await theirs.send(String(player), name, args);
        assert.equal(ours.attempt(player, name, args) === undefined, accepted, `seed ${seed}, step ${step}`);
        assert(wasWaitedFor || !accepted);
        assert.deepEqual(comparable(ours.state), comparable(theirs.state()));
        assert.deepEqual(comparable(ours.view(player)), comparable(theirs.view(String(player))));
        assert.deepEqual(comparable(ours.view(null)), comparable(theirs.view(null)));
      }
      const { gameover } = theirs.state().ctx;
      assert.deepEqual(ours.result, gameover === true ? { gameover } : { winner: Number(gameover.winner) }, `seed ${seed}`);
    }
  });
}

test("a game is hidden if it or a plugin has a playerView", () => {
  assert.deepEqual([raid, race, savings].map((make) => "view" in fromBoardgameIo(library, make())), [true, false, true]);
});

test("players may send endTurn, and only those other events that the game turns on", () => {
  assert.deepEqual(Object.keys(fromBoardgameIo(library, race()).moves).sort(), ["endTurn", "pass", "run"]);
  assert.deepEqual(Object.keys(fromBoardgameIo(library, { ...race(), events: { endTurn: false } }).moves), ["run"]);
});

test("a match's options are the setupData", () => {
  const game = fromBoardgameIo(library, race());
  assert.equal(new Match(game, { options: { goal: 9 } }).state.G.goal, 9);
  assert.throws(() => new Match(game, { options: { goal: 0 } }), /The goal must be ahead/);
});
