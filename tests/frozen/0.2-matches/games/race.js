// An open game for the tests: anyone may move at any time, and the first to 100 wins.

export default {
  name: "race",
  title: "A race",
  players: { min: 1, max: 2 },
  setup: ({ players }) => ({ places: Array(players).fill(0) }),
  moves: {
    walk({ state, player, refuse }, { steps }) {
      if (!(steps > 0)) refuse("Walk forward.");
      state.places[player] += steps;
    },
    roll({ state, player, random, say }) {
      const { total } = random.roll("2d6");
      state.places[player] += total;
      say(`{${player}} rolls ${total}`);
    },
    regret({ random, refuse }) {
      refuse(`Not a ${random.below(6)}.`);
    },
    spin({ random }, { draws }) {
      if (draws) random.below(2);
      for (;;);
    },
    // Each search is one step, and takes milliseconds.
    hang() {
      const text = "a".repeat(20_000_000);
      while (!text.includes("ab"));
    },
  },
  result: ({ state }) => (state.places.some((place) => place >= 100) ? { places: state.places } : null),
};
