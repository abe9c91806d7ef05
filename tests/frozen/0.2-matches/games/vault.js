// A hidden game for the tests. Each player keeps a word and some cards, until one of them opens the vault.

export default {
  name: "vault",
  players: { min: 2, max: 3 },
  setup({ players, options, random, refuse }) {
    if (options.jokers) refuse("This deck has no jokers.");
    const deck = random.shuffle(Array.from({ length: 52 }, (_, card) => card));
    return { deck, words: Array(players).fill(""), hands: Array.from({ length: players }, () => []), turn: 0 };
  },
  moves: {
    hide(tools, { word }) {
      endTurn(tools);
      tools.state.words[tools.player] = word;
    },
    draw(tools) {
      const { state, player, random } = tools;
      endTurn(tools);
      state.hands[player].push(...state.deck.splice(random.below(state.deck.length), 1));
    },
    open({ state, player }) {
      state.opener = player;
    },
    slip({ state }) {
      throw new Error(`the words are ${state.words}`);
    },
    stumble({ state, random }) {
      state.turn = random.below(2);
      throw new Error(`the words are ${state.words}`);
    },
  },
  view: ({ state, player }) => ({ word: state.words[player] ?? null, hand: state.hands[player] ?? null }),
  screen: ({ view }) => [`Your word: ${view.word}`],
  waitingFor: ({ state }) => state.turn,
  result: ({ state }) => ("opener" in state ? { opener: state.opener, top: state.deck[0] } : null),
  onTimeout({ state, players, player, say }) {
    say(`{${player}} is too slow.`);
    state.turn = (player + 1) % players;
  },
  onLeave({ state, player, random }) {
    state.deck = random.shuffle([...state.deck, ...state.hands[player].splice(0)]);
  },
};

/** @param {any} tools */
function endTurn({ state, player, players, refuse, say }) {
  if (player !== state.turn) refuse("It is not your turn.");
  state.turn = (player + 1) % players;
  say(`{${player}} has moved.`);
}
