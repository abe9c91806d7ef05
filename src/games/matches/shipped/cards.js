// A card table with no rules. It keeps hands secret and shuffles fairly; the players know what they are playing.
//
// A card is its place in `faces`. No view holds that number, which would tell two copies of a card apart.
// The top of a pile is its end.

/** @import {Button, Game, Move, Refuse, Screen} from "astragal/game" */
/** @typedef {{hand: number[], front: number[], won: number[], here: boolean, done: boolean}} Seat */
/**
 * @typedef {object} State
 * @property {string[]} faces
 * @property {number[]} deck
 * @property {number[]} centre
 * @property {number[]} discards
 * @property {Seat[]} seats `front` is what a player has put on the table, and `won` what they have collected.
 * @property {number[]} down Those cards on the table, among the discards or won, that lie face down.
 */
/** @typedef {{face: string, id: string | null, down: boolean} | null} Seen Moves name a card by its `id`. */
/** @typedef {{hand: Seen[], front: Seen[], won: Seen[], here: boolean, done: boolean}} SeenSeat */
/** @typedef {{deck: number, centre: Seen[], discards: Seen[], seats: SeenSeat[]}} View */

const MAX_CARDS = 500;
const MAX_LENGTH = 60;
/** A line names this many cards, and counts the rest. */
const MAX_NAMED = 6;

const STANDARD = [..."♣♦♠♥"].flatMap((suit) => "2 3 4 5 6 7 8 9 10 J Q K A".split(" ").map((rank) => rank + suit));
const TRUMPS = `The Fool,The Magician,The High Priestess,The Empress,The Emperor,The Hierophant,The Lovers,The Chariot,\
Strength,The Hermit,Wheel of Fortune,Justice,The Hanged Man,Death,Temperance,The Devil,The Tower,The Star,The Moon,The Sun,\
Judgement,The World`.split(",");
const TAROT_RANKS = "Ace Two Three Four Five Six Seven Eight Nine Ten Page Knight Queen King".split(" ");
const DECKS = new Map([
  ["standard", STANDARD],
  ["jokers", [...STANDARD, "Joker", "Joker"]],
  ["tarot", [...TRUMPS, ...["Wands", "Cups", "Swords", "Pentacles"].flatMap((suit) => TAROT_RANKS.map((rank) => `${rank} of ${suit}`))]],
  ["none", []],
]);

/** @type {(number: number) => string} */
const count = (number) => (number === 1 ? "a card" : `${number} cards`);

/** @type {(seat: Seat | SeenSeat) => boolean} */
const isHere = (seat) => seat.here;

/** @type {(state: State) => number[][]} */
const onTable = (state) => [state.centre, ...state.seats.map((seat) => seat.front)];

/** Names cards that everyone can see. A typed `{0}` must not become a player's name. @type {(state: State, cards: number[]) => string} */
function named({ faces }, cards) {
  const names = cards.slice(0, MAX_NAMED).map((card) => faces[card].replaceAll("{", "{{"));
  return names.join(", ") + (cards.length > MAX_NAMED ? ` and ${cards.length - MAX_NAMED} more` : "");
}

/** Takes cards out of wherever they are, and puts them on `pile`. @type {(state: State, cards: number[], pile: number[], down?: boolean) => void} */
function put(state, cards, pile, down = false) {
  const moved = new Set(cards);
  const piles = [state.deck, state.centre, state.discards, state.down, ...state.seats.flatMap(({ hand, front, won }) => [hand, front, won])];
  for (const from of piles) from.splice(0, from.length, ...from.filter((card) => !moved.has(card)));
  pile.push(...moved);
  if (down) state.down.push(...moved);
}

/**
 * The id of each card that a player may move: their own, and those that lie face up on the table or among the discards.
 * It is the card's face, followed for a second or later copy by a tab and that count.
 * @type {(state: State, player: number) => Map<number, string>}
 */
function reach(state, player) {
  const [{ hand, front }, down, copies, ids] = [state.seats[player], new Set(state.down), new Map(), new Map()];
  const faceUp = [...onTable(state).flat(), ...state.discards.toReversed()].filter((card) => !down.has(card));
  for (const card of new Set([...hand, ...front, ...faceUp])) {
    const face = state.faces[card];
    copies.set(face, (copies.get(face) ?? 0) + 1);
    ids.set(card, copies.get(face) === 1 ? face : `${face}\t${copies.get(face)}`);
  }
  return ids;
}

/** A card out of reach is refused in the same words, wherever it is. @type {(context: {state: State, player: number, refuse: Refuse}, ids: unknown) => number[]} */
function picked({ state, player, refuse }, ids) {
  if (!Array.isArray(ids) || ids.length === 0) return refuse("Pick some cards first.");
  const cards = new Map([...reach(state, player)].map(([card, id]) => [id, card]));
  return [...new Set(ids)].map((id) => cards.get(id) ?? refuse("You can move only your own cards, and those that lie face up."));
}

/** Names those that were in plain sight, and counts the others. @type {(state: State, cards: number[]) => string} */
function told(state, cards) {
  const isSecret = (/** @type {number} */ card) => state.down.includes(card) || state.seats.some(({ hand }) => hand.includes(card));
  const [open, secret] = [cards.filter((card) => !isSecret(card)), cards.filter(isSecret)];
  return [open.length > 0 && named(state, open), secret.length > 0 && count(secret.length)].filter(Boolean).join(" and ");
}

/** The top cards, for each of `hands`. @type {(context: {state: State, refuse: Refuse}, each: any, hands?: number) => number[]} */
function fromDeck({ state, refuse }, each, hands = 1) {
  if (!Number.isInteger(each) || each < 1) refuse("Say how many cards, from 1 up.");
  if (each * hands > state.deck.length) refuse(`That takes ${count(each * hands)}, and the deck has ${state.deck.length}.`);
  return state.deck.slice(-each * hands).reverse();
}

/** @type {Record<string, Move<State>>} */
const moves = {
  deal(context, { count: each = 1 }) {
    const { state, player, say } = context;
    const seats = state.seats.filter(isHere);
    const cards = fromDeck(context, each, seats.length);
    seats.forEach((seat, turn) => put(state, cards.filter((_, place) => place % seats.length === turn), seat.hand));
    say(`{${player}} deals ${count(each)} each.`);
  },
  draw(context, { count: number = 1 }) {
    put(context.state, fromDeck(context, number), context.state.seats[context.player].hand);
    context.say(`{${context.player}} draws ${count(number)}.`);
  },
  turn_up(context, { count: number = 1 }) {
    const cards = fromDeck(context, number);
    put(context.state, cards, context.state.centre);
    context.say(`{${context.player}} turns up ${named(context.state, cards)}.`);
  },
  play(context, { cards: wanted, down }) {
    const [{ state, player, say }, cards] = [context, picked(context, wanted)];
    say(down === true ? `{${player}} plays ${told(state, cards)} face down.` : `{${player}} plays ${named(state, cards)}.`);
    put(state, cards, state.seats[player].front, down === true);
  },
  discard(context, { cards: wanted, down }) {
    const [{ state, player, say }, cards] = [context, picked(context, wanted)];
    say(down === true ? `{${player}} discards ${told(state, cards)} face down.` : `{${player}} discards ${named(state, cards)}.`);
    put(state, cards, state.discards, down === true);
  },
  show(context, { cards: wanted }) {
    const [{ state, player, say }, cards] = [context, picked(context, wanted)];
    // Cards in a hand stay there, so the lines are all that the others get, and must name every one.
    if (cards.length > 10 * MAX_NAMED) context.refuse(`Show ${10 * MAX_NAMED} cards at most, or play them.`);
    for (let from = 0; from < cards.length; from += MAX_NAMED) say(`{${player}} shows ${named(state, cards.slice(from, from + MAX_NAMED))}.`);
    state.down = state.down.filter((card) => !cards.includes(card));
  },
  give(context, { cards: wanted, to = context.player }) {
    const [{ state, player, refuse, say }, cards] = [context, picked(context, wanted)];
    if (!Number.isInteger(to) || !state.seats[to]?.here) refuse("That player is not at the table.");
    if (to === player && cards.every((card) => state.seats[to].hand.includes(card))) refuse("Those are in your hand already.");
    say(to === player ? `{${player}} takes ${told(state, cards)}.` : `{${player}} gives ${told(state, cards)} to {${to}}.`);
    put(state, cards, state.seats[to].hand);
  },
  collect({ state, player, refuse, say }) {
    const cards = onTable(state).flat();
    if (cards.length === 0) refuse("There are no cards on the table.");
    const down = state.down;
    state.down = [];
    put(state, cards, state.seats[player].won);
    state.down = down;
    say(`{${player}} collects ${count(cards.length)}.`);
  },
  shuffle({ state, player, random, say }) {
    state.deck = random.shuffle(state.deck);
    say(`{${player}} shuffles the deck.`);
  },
  reshuffle({ state, player, random, refuse, say }) {
    if (state.discards.length === 0) refuse("There are no discards.");
    put(state, state.discards, state.deck);
    state.deck = random.shuffle(state.deck);
    say(`{${player}} shuffles the discards into the deck.`);
  },
  gather({ state, player, random, say }) {
    put(state, [...state.faces.keys()], state.deck);
    state.deck = random.shuffle(state.deck);
    say(`{${player}} gathers every card, and shuffles.`);
  },
  // The end shows every hand, so it takes everyone's consent.
  finish({ state, player, say }) {
    state.seats[player].done = !state.seats[player].done;
    say(state.seats[player].done ? `{${player}} is ready to finish.` : `{${player}} wants to play on.`);
  },
};

/** @type {(cards: Seen[]) => (string | null)[]} */
const facesOf = (cards) => cards.map((card) => card && card.face);

/** Cards that a player may pick, if they can see them. @type {(cards: Seen[], label: string, canPick: boolean) => Screen} */
function pile(cards, label, canPick) {
  const picking = canPick && { name: "cards", many: true, values: cards.map((card) => card && card.id) };
  return cards.length > 0 && { cards: facesOf(cards), label, ...picking };
}

/** @type {(seat: SeenSeat, owner: number, player: number | null) => Screen} */
function place({ hand, front, won, here, done }, owner, player) {
  const parts = [
    owner !== player && hand.length > 0 && { cards: facesOf(hand), label: "Hand", stacked: true },
    pile(front.filter((card) => !card?.down), "Played", player !== null),
    pile(front.filter((card) => card?.down), "Face down", true),
    won.length > 0 && { cards: facesOf(won), label: "Won", stacked: true },
  ].filter(Boolean);
  const label = `{${owner}}${!here ? " has left" : done ? " is ready to finish" : ""}`;
  return (parts.length > 0 || (here && owner !== player)) && { label, row: parts.length > 0 ? parts : [{ text: "No cards", tone: "quiet" }] };
}

/** @type {(view: View, player: number) => Screen} */
function controls({ deck, centre, discards, seats }, player) {
  /** @type {(button: string, move: string, args?: object) => Button} */
  const withCards = (button, move, args = {}) => ({ button, move, args, inputs: ["cards"] });
  /** @type {(button: string, move: string) => Button} */
  const withCount = (button, move) => ({ button, move, inputs: ["count"], disabled: deck === 0 });
  const played = [...centre, ...seats.flatMap((seat) => seat.front)];
  const canPick = [...seats[player].hand, ...played, ...discards].some(Boolean);
  const gifts = seats.map((seat, to) => seat.here && withCards(to === player ? "Take" : `Give to {${to}}`, "give", { to }));
  return [
    canPick && {
      row: [
        { ...withCards("Play", "play"), primary: true },
        withCards("Face down", "play", { down: true }),
        withCards("Show", "show"),
        withCards("Discard", "discard"),
        withCards("Discard unseen", "discard", { down: true }),
        ...gifts,
      ],
    },
    {
      row: [
        { input: "number", name: "count", label: "From the deck", min: 1, max: Math.max(deck, 1) },
        { row: [withCount("Draw", "draw"), withCount("Deal", "deal"), withCount("Turn up", "turn_up")] },
      ],
    },
    {
      row: [
        { button: "Collect the table", move: "collect", disabled: played.length === 0 },
        { button: "Shuffle", move: "shuffle", disabled: deck < 2 },
        { button: "Reshuffle discards", move: "reshuffle", disabled: discards.length === 0 },
        { button: "New deal", move: "gather", confirm: "Every card goes back into the deck, from every hand." },
        { button: seats[player].done ? "Play on" : "Finish", move: "finish" },
      ],
    },
  ];
}

/** @type {Game<State, View>} */
export default {
  name: "cards",
  title: "Card table",
  description: "A deck, hidden hands and no rules: play any card game that you know, with a standard, tarot or home-made deck.",
  players: { min: 1, max: 10 },
  options: [
    {
      input: "choice",
      name: "deck",
      label: "Deck",
      choices: [
        { value: "standard", label: "Standard, 52 cards" },
        { value: "jokers", label: "Standard with jokers, 54 cards" },
        { value: "tarot", label: "Tarot, 78 cards" },
        { value: "none", label: "Only my own cards" },
      ],
    },
    { input: "lines", name: "cards", label: "My own cards", hint: "Optional. One on each line; they are added to the deck." },
    { input: "number", name: "copies", label: "Copies of each card", min: 1, max: 6 },
  ],

  setup({ players, options: { deck = "standard", cards = "", copies = 1 }, random, refuse }) {
    const base = DECKS.get(deck) ?? refuse("The deck is one of standard, jokers, tarot and none.");
    const lines = typeof cards === "string" ? cards.split(/\r\n?|\n/) : cards;
    if (!Array.isArray(lines) || lines.some((line) => typeof line !== "string")) refuse("Give your own cards as text, one on each line.");
    /** @type {string[]} */
    const own = lines.map((/** @type {string} */ line) => line.replace(/\s+/g, " ").trim());
    const long = own.findIndex((face) => face.length > MAX_LENGTH);
    if (long >= 0) refuse(`Line ${long + 1} has more than ${MAX_LENGTH} characters. Put each card on a line of its own.`);
    if (!Number.isInteger(copies) || copies < 1 || copies > 6) refuse("A deck has 1 to 6 copies of each card.");
    const kinds = [...base, ...own.filter(Boolean)];
    if (kinds.length * copies < 2 || kinds.length * copies > MAX_CARDS) refuse(`A deck has 2 to ${MAX_CARDS} cards, and this has ${kinds.length * copies}.`);
    const faces = kinds.flatMap((face) => Array(copies).fill(face));
    const seats = Array.from({ length: players }, () => ({ hand: [], front: [], won: [], here: true, done: false }));
    return { faces, deck: random.shuffle([...faces.keys()]), centre: [], discards: [], seats, down: [] };
  },

  moves,

  onLeave({ state, player, say }) {
    const seat = state.seats[player];
    if (seat.hand.length > 0) say(`{${player}} leaves ${count(seat.hand.length)} among the discards, face down.`);
    put(state, seat.hand, state.discards, true);
    seat.here = false;
  },

  result: ({ state }) => (state.seats.filter(isHere).every((seat) => seat.done) ? { text: "The cards are put away." } : null),

  view({ state, player }) {
    const [down, ids] = [new Set(state.down), player === null ? new Map() : reach(state, player)];
    /** @type {(card: number) => Seen} */
    const seen = (card) => (down.has(card) && !ids.has(card) ? null : { face: state.faces[card], id: ids.get(card) ?? null, down: down.has(card) });
    const seats = state.seats.map(({ hand, front, won, here, done }, owner) => ({
      hand: owner === player ? hand.toSorted((a, b) => a - b).map(seen) : hand.map(() => null),
      front: front.map(seen),
      won: won.map(seen),
      here,
      done,
    }));
    return { deck: state.deck.length, centre: state.centre.map(seen), discards: state.discards.map(seen), seats };
  },

  screen({ view, player }) {
    const { deck, centre, discards, seats } = view;
    const me = player !== null && seats[player].here ? player : null;
    const older = discards.slice(0, -3);
    const middle = [
      { cards: Array(deck).fill(null), label: "Deck", stacked: true },
      older.length > 0 && { cards: facesOf(older), label: "Older discards", stacked: true },
      pile(discards.slice(-3), "Discards", me !== null),
      pile(centre, "Turned up", me !== null),
    ];
    return [
      { row: seats.map((seat, owner) => place(seat, owner, me)) },
      { row: middle },
      me !== null && pile(seats[me].hand, "Your hand", true),
      me !== null && controls(view, me),
    ];
  },
};
