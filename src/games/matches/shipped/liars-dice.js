// Liar's Dice. Everyone rolls in secret, and bids on the dice of the whole table, until someone calls a bid a lie.

/** @import {Game, Screen, Tools} from "astragal/game" */
/** @typedef {{by: number, count: number, face: number}} Bid */
/** @typedef {{cups: number[][], bid: Bid, found: number, loser: number}} Call */
/** @typedef {{cups: number[][], turn: number, bid: Bid | null, last: Call | null}} State */
/** @typedef {Omit<State, "cups"> & {cups: (number | null)[][]}} View */

const FACES = [2, 3, 4, 5, 6];

/** @type {(bid: Bid) => string} */
const words = ({ count, face }) => `${count} ${["two", "three", "four", "five", "six"][face - 2]}${count === 1 ? "" : face === 6 ? "es" : "s"}`;

/** Ones are wild. @type {(die: number, bid: Bid) => boolean} */
const counts = (die, bid) => die === bid.face || die === 1;

/** @type {(bid: Bid | null) => {count: number, face: number}} */
const lowestAfter = (bid) => (bid && bid.face < 6 ? { count: bid.count, face: bid.face + 1 } : { count: (bid?.count ?? 0) + 1, face: 2 });

/** Gives the turn to `player`, or to the next who has dice. @type {(state: State, player: number) => void} */
function passTo(state, player) {
  state.turn = player % state.cups.length;
  if (state.cups[state.turn].length === 0) passTo(state, player + 1);
}

/** @type {(state: State, starter: number, random: Tools["random"]) => void} */
function newRound(state, starter, random) {
  state.cups = state.cups.map((cup) => cup.map(() => 1 + random.below(6)).sort());
  state.bid = null;
  passTo(state, starter);
}

/** @type {(context: Tools & {state: State}, count: number, face: number) => void} */
function placeBid({ state, say }, count, face) {
  state.bid = { by: state.turn, count, face };
  say(`{${state.turn}} bids ${words(state.bid)}.`);
  passTo(state, state.turn + 1);
}

/** @type {(context: Tools & {state: State}, bid: Bid) => void} */
function callBid({ state, random, say }, bid) {
  const found = state.cups.flat().filter((die) => counts(die, bid)).length;
  const loser = found < bid.count ? bid.by : state.turn;
  state.last = { cups: state.cups, bid, found, loser };
  state.cups = state.cups.map((cup, player) => (player === loser ? cup.slice(1) : cup));
  say(`{${state.turn}} calls ${words(bid)} a lie, and the table has ${found}. {${loser}} ${state.cups[loser].length > 0 ? "loses a die" : "is out"}.`);
  newRound(state, loser, random);
}

/** @type {(view: View) => Screen} */
function controls({ cups, bid }) {
  const [{ count, face }, total] = [lowestAfter(bid), cups.flat().length];
  const raise = count <= total;
  return {
    row: [
      raise && { input: "number", name: "count", label: "How many", min: count, max: total },
      raise && { dice: FACES, label: "Of which face", name: "face", values: FACES, value: face },
      { row: [raise && { button: "Bid", move: "bid", inputs: ["count", "face"], primary: true }, bid && { button: "Liar!", move: "call" }] },
    ],
  };
}

/** @type {(call: Call) => Screen} */
function lastCall({ cups, bid, found, loser }) {
  const shown = cups.map((dice, player) => {
    return dice.length > 0 && { dice, label: `{${player}}`, marked: dice.flatMap((die, place) => (counts(die, bid) ? [place] : [])) };
  });
  return { label: "Last round", column: [`{${bid.by}} bid ${words(bid)}, and the table had ${found}. {${loser}} lost a die.`, { row: shown }] };
}

/** @type {Game<State, View>} */
export default {
  name: "liars-dice",
  title: "Liar's Dice",
  description: "Bid on everyone's hidden dice, or call the last bid a lie. Ones are wild, and the last with dice wins.",
  players: { min: 2, max: 6 },
  options: [{ input: "number", name: "dice", label: "Dice each", min: 1, max: 6, value: 5 }],
  turnSeconds: 60,

  setup({ players, options: { dice = 5 }, random, refuse }) {
    if (!Number.isInteger(dice) || dice < 1 || dice > 6) refuse("Each player needs 1 to 6 dice.");
    const state = { cups: Array.from({ length: players }, () => Array(dice).fill(0)), turn: 0, bid: null, last: null };
    newRound(state, random.below(players), random);
    return state;
  },

  moves: {
    bid(context, { count, face }) {
      const { state, player, refuse } = context;
      const [lowest, total] = [lowestAfter(state.bid), state.cups.flat().length];
      if (player !== state.turn) refuse("It is not your turn.");
      if (!Number.isInteger(count) || !FACES.includes(face)) refuse("Bid a number of dice, and a face from 2 to 6.");
      if (count > total) refuse(`There are only ${total} dice.`);
      if (count < lowest.count || (count === lowest.count && face < lowest.face)) refuse("Bid more dice, or as many of a higher face.");
      placeBid(context, count, face);
    },
    call(context) {
      const { state, player, refuse } = context;
      if (player !== state.turn) refuse("It is not your turn.");
      callBid(context, state.bid ?? refuse("Nobody has bid yet."));
    },
  },

  waitingFor: ({ state }) => [state.turn],

  onTimeout(context) {
    context.say(`{${context.state.turn}} is out of time.`);
    if (context.state.bid) callBid(context, context.state.bid);
    else placeBid(context, 1, 2);
  },

  onLeave({ state, player, random, say }) {
    if (state.cups[player].length === 0) return;
    state.cups[player] = [];
    say(`{${player}} takes their dice away, so the round starts again.`);
    newRound(state, state.turn, random);
  },

  result({ state }) {
    const standing = state.cups.flatMap((cup, player) => (cup.length > 0 ? [player] : []));
    return standing.length === 1 ? { winner: standing[0] } : null;
  },

  view: ({ state, player }) => ({ ...state, cups: state.cups.map((cup, owner) => (owner === player ? cup : cup.map(() => null))) }),

  screen({ view, player }) {
    const { cups, turn, bid, last } = view;
    if (cups.filter((cup) => cup.length > 0).length === 1) return last && lastCall(last);
    const seats = cups.map((dice, owner) => dice.length > 0 && { label: `{${owner}}`, active: owner === turn, row: [{ dice }] });
    return [
      { row: seats.filter((_, owner) => owner !== player) },
      { text: bid ? `The bid is ${words(bid)}` : `{${turn}} opens the bidding`, tone: "big" },
      { text: `${cups.flat().length} dice are in play. Ones are wild.`, tone: "quiet" },
      player !== null && seats[player],
      player === turn && controls(view),
      last && lastCall(last),
    ];
  },
};
