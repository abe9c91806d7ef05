// boardgame.io's own server with the game of game.js. Given a folder, it uses its file store.

import { createRequire } from "node:module";

const { FlatFile, Server } = createRequire(import.meta.url)("boardgame.io/server");

const game = {
  name: "pile",
  minPlayers: 2,
  maxPlayers: 2,
  disableUndo: true,
  setup({ random }) {
    const deck = random.Shuffle(Array.from({ length: 52 }, (_, card) => card));
    return { hands: [deck.splice(0, 5), deck.splice(0, 5)], deck, pile: [], scores: [0, 0] };
  },
  turn: { minMoves: 1, maxMoves: 1 },
  moves: {
    play({ G, playerID, random }, index) {
      const [card] = G.hands[playerID].splice(index, 1);
      G.scores[playerID] += card % 13;
      G.pile.push(card);
      if (G.deck.length === 0) G.deck = random.Shuffle(G.pile.splice(0));
      G.hands[playerID].push(G.deck.pop());
    },
  },
  playerView: ({ G, playerID }) => ({ hand: G.hands[playerID], top: G.pile.at(-1), scores: G.scores }),
};

const [dir] = process.argv.slice(2);
const server = Server({ games: [game], origins: [], db: dir && new FlatFile({ dir }) });
// Its `port` goes straight to Node's `listen`, so this keeps it on loopback.
const { appServer } = await server.run({ port: { port: 0, host: "127.0.0.1" } });
console.log(`http://127.0.0.1:${appServer.address().port}`);
