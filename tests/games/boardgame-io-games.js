// Games written for boardgame.io, which between them use phases, stages, turn orders, plugins, `playerView` and `random`.
// Each call gives a fresh one, since that library changes a game in place.

import { ActivePlayers, INVALID_MOVE, PlayerView, TurnOrder } from "boardgame.io/core";
import { PluginPlayer } from "boardgame.io/plugins";

/** Secret hands, a phase in which all move at once, and a stage in which the others answer an attack. */
export const raid = () => ({
  name: "Raid",
  minPlayers: 2,
  maxPlayers: 4,
  setup({ ctx, random }) {
    const deck = random.Shuffle([...Array(30).keys()]);
    const players = Object.fromEntries(ctx.playOrder.map((id) => [id, { hand: deck.splice(0, 3) }]));
    return { secret: { deck }, players, gold: ctx.playOrder.map(() => 0) };
  },
  playerView: PlayerView.STRIP_SECRETS,
  phases: {
    exchange: {
      start: true,
      next: "raiding",
      turn: { activePlayers: ActivePlayers.ALL_ONCE },
      endIf: ({ G, ctx }) => G.secret.deck.length === 30 - 4 * ctx.numPlayers,
      moves: {
        swap({ G, playerID }, place) {
          if (!(place in G.players[playerID].hand)) return INVALID_MOVE;
          G.players[playerID].hand[place] = G.secret.deck.pop();
        },
      },
    },
    raiding: {
      onBegin: ({ G, random }) => void (G.secret.deck = random.Shuffle(G.secret.deck)),
      moves: {
        attack({ G, events, random }) {
          G.strength = random.D6(2).reduce((a, b) => a + b);
          events.setActivePlayers({ others: "defend", maxMoves: 1 });
        },
      },
      turn: {
        order: TurnOrder.RESET,
        stages: {
          defend: {
            moves: {
              block({ G, ctx, playerID, random }, place) {
                const card = G.players[playerID].hand[place];
                if (card === undefined) return INVALID_MOVE;
                G.gold[card + random.Die(10) > 2 * G.strength ? playerID : ctx.currentPlayer] += 1;
              },
            },
          },
        },
      },
    },
  },
  endIf: ({ G }) => (Math.max(...G.gold) >= 3 ? { winner: String(G.gold.indexOf(Math.max(...G.gold))) } : undefined),
});

/** No secrets, `setupData`, a move that returns a new state, and every kind of die. */
export const race = () => ({
  name: "race",
  minPlayers: 1,
  maxPlayers: 3,
  validateSetupData: (data) => (data?.goal < 1 ? "The goal must be ahead." : undefined),
  setup: ({ ctx }, { goal } = { goal: 150 }) => ({ goal, at: Array(ctx.numPlayers).fill(0), luck: 0 }),
  turn: { minMoves: 1, maxMoves: 3, onBegin: ({ G, random }) => ({ ...G, luck: random.Number() }) },
  events: { pass: true },
  moves: {
    run: {
      move({ G, playerID, random, events }, die, times = 1) {
        if (!["D4", "D6", "D8", "D10", "D12", "D20"].includes(die)) return INVALID_MOVE;
        G.at[playerID] += random[die](times).reduce((a, b) => a + b) + (G.luck > 0.5 ? random.Die() : 0);
        if (G.at[playerID] >= G.goal) events.endGame({ winner: playerID });
      },
      client: false,
    },
  },
});

/** Its only secret is in a plugin. */
export const savings = () => ({
  name: "savings",
  plugins: [PluginPlayer({ setup: () => ({ coins: 0 }), playerView: (players, id) => ({ [id]: players[id] }) })],
  turn: { maxMoves: 1 },
  moves: { save: ({ player, random }) => void player.set({ coins: player.get().coins + random.D4() }) },
  endIf: ({ ctx }) => ctx.turn > 12,
});
