// Each player is dealt a card in secret, and may swap it once. The highest card wins.

const RANKS = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const DECK = RANKS.flatMap((rank) => ["C", "D", "H", "S"].map((suit) => rank + suit));

/**
 * These types are only for your editor.
 * @typedef {{hands: string[], spares: string[], turn: number}} State
 * @typedef {{hands: (string | null)[], turn: number}} View
 */

/** @type {import("astragal/game").Game<State, View>} */
export default {
  name: "high-card",
  title: "High card",
  description: "Keep your card or swap it. The highest wins.",
  players: { min: 2, max: 6 },

  // Returns the state: all that a match remembers, as JSON. Players are numbered from 0.
  setup({ players, random }) {
    const deck = random.shuffle(DECK);
    return { hands: deck.slice(0, players), spares: deck.slice(players, 2 * players), turn: 0 };
  },

  // A move changes the state in place. Anyone can send any move with any arguments, so check both.
  moves: {
    choose({ state, player, refuse, say }, { swap }) {
      if (player !== state.turn) refuse("It is not your turn.");
      if (swap) state.hands[player] = state.spares[player];
      say(`{${player}} ${swap ? "swaps" : "keeps"} their card.`); // {0} becomes that player's name.
      state.turn += 1;
    },
  },

  waitingFor: ({ state }) => [state.turn],

  // Anything but null ends the match.
  result({ state, players }) {
    if (state.turn < players) return null;
    const values = state.hands.map((card) => DECK.indexOf(card));
    return { winner: values.indexOf(Math.max(...values)) };
  },

  // All that one player may see. `player` is null for a spectator.
  view: ({ state, player, players }) => ({
    turn: state.turn,
    hands: state.hands.map((card, owner) => (owner === player || state.turn === players ? card : null)),
  }),

  // What the browser draws of that view.
  screen: ({ view, player }) => [
    { row: view.hands.map((card, owner) => ({ label: `{${owner}}`, active: owner === view.turn, row: [{ cards: [card] }] })) },
    player === view.turn && {
      row: [
        { button: "Keep", move: "choose", args: { swap: false }, primary: true },
        { button: "Swap", move: "choose", args: { swap: true } },
      ],
    },
  ],
};
