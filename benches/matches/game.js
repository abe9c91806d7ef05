// The card game that both servers run, as a game file. rival.js has the same rules for boardgame.io.
// Two players take turns to play a card and draw one. An empty deck is made again from the pile.

export default {
  name: "pile",
  players: { min: 2, max: 2 },
  setup({ random }) {
    const deck = random.shuffle(Array.from({ length: 52 }, (_, card) => card));
    return { hands: [deck.splice(0, 5), deck.splice(0, 5)], deck, pile: [], scores: [0, 0], turn: 0 };
  },
  moves: {
    play({ state, player, random, refuse }, { index }) {
      if (player !== state.turn) refuse("It is not your turn.");
      const [card] = state.hands[player].splice(index, 1);
      state.scores[player] += card % 13;
      state.pile.push(card);
      if (state.deck.length === 0) state.deck = random.shuffle(state.pile.splice(0));
      state.hands[player].push(state.deck.pop());
      state.turn = 1 - player;
    },
    // For the third benchmark only.
    spin() {
      for (;;);
    },
  },
  waitingFor: ({ state }) => state.turn,
  view: ({ state, player }) => ({ hand: state.hands[player], top: state.pile.at(-1), scores: state.scores }),
};
