// A raffle. The names are in the log before any draw, and nothing is hidden, so anyone can check it as it goes.

/** @import {Game, Tools} from "astragal/game" */
/** @typedef {{prize: string, tickets: string[], places: number, drawn: string[]}} State */

const MAX_TICKETS = 10000;
const MAX_WINNERS = 100;
const MAX_LENGTH = 80;

/** A row pasted from a spreadsheet has tabs in it. @type {(line: string) => string} */
const tidy = (line) => line.replace(/\s+/g, " ").trim();

/** Keeps a typed `{0}` from becoming a player's name. @type {(text: string) => string} */
const literal = (text) => text.replaceAll("{", "{{");

/** @type {(number: number, noun: string) => string} */
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

/** Draws until there are `total` winners. @type {(context: Tools & {state: State}, total: number) => void} */
function drawUntil({ state, random, say }, total) {
  const [won, first] = [new Set(state.drawn), state.drawn.length];
  const drum = state.tickets.filter((name) => !won.has(name));
  while (state.drawn.length < total) {
    // A drawn ticket leaves the drum. One whose holder has just won is put aside.
    const [name] = drum.splice(random.below(drum.length), 1);
    if (!won.has(name)) state.drawn.push(name);
    won.add(name);
  }
  say(total - first === 1 ? `Winner ${total} is ${literal(state.drawn[first])}.` : `Winners ${first + 1} to ${total} are drawn.`);
}

/** @type {Game<State>} */
export default {
  name: "raffle",
  title: "Raffle",
  description: "Draw winners from a pasted list of up to 10,000 names, in a way that every entrant can check.",
  players: { min: 1, max: 8 },
  options: [
    { input: "lines", name: "names", label: "Names", hint: "One on each line. A name that is there twice has two tickets, but wins once at most." },
    { input: "number", name: "winners", label: "Winners", min: 1, max: MAX_WINNERS },
    { input: "text", name: "prize", label: "Prize", hint: "Optional." },
  ],

  setup({ options: { names = "", winners = 1, prize = "" }, refuse }) {
    const lines = typeof names === "string" ? names.split(/\r\n?|\n/) : names;
    if (!Array.isArray(lines) || lines.some((line) => typeof line !== "string")) refuse("Give the names as text, one on each line.");
    /** @type {string[]} */
    const tidied = lines.map(tidy);
    const [tickets, long] = [tidied.filter(Boolean), tidied.findIndex((name) => name.length > MAX_LENGTH)];
    if (long >= 0) refuse(`Line ${long + 1} has more than ${MAX_LENGTH} characters. Put each name on a line of its own.`);
    if (tickets.length > MAX_TICKETS) refuse(`There are ${tickets.length} names, and a raffle takes ${MAX_TICKETS}.`);
    const entrants = new Set(tickets).size;
    if (entrants < 2) refuse("A raffle needs two names or more, each on a line of its own.");
    if (!Number.isInteger(winners) || winners < 1 || winners > MAX_WINNERS) refuse(`A raffle has 1 to ${MAX_WINNERS} winners.`);
    if (winners > entrants) refuse(`${winners} winners cannot be drawn from ${entrants} different names.`);
    if (typeof prize !== "string" || prize.length > MAX_LENGTH) refuse(`Name the prize in ${MAX_LENGTH} characters at most.`);
    return { prize: tidy(prize), tickets, places: winners, drawn: [] };
  },

  moves: {
    draw: (context) => drawUntil(context, context.state.drawn.length + 1),
    draw_all: (context) => drawUntil(context, context.state.places),
  },

  // Otherwise someone who disliked the first winner could end the raffle by leaving it.
  onLeave() {},

  result({ state: { drawn, places } }) {
    if (drawn.length < places) return null;
    return { drawn, text: places === 1 ? `${literal(drawn[0])} wins.` : `All ${places} winners are drawn.` };
  },

  screen({ view: { prize, tickets, places, drawn }, player }) {
    const left = places - drawn.length;
    const draw = { button: places === 1 ? "Draw the winner" : `Draw winner ${drawn.length + 1}`, move: "draw", primary: true };
    return [
      prize !== "" && { heading: literal(prize) },
      { text: `${count(places, "winner")} from ${count(tickets.length, "ticket")}`, tone: "quiet" },
      drawn.length > 0 && (left > 0 || places === 1) && { text: literal(drawn[drawn.length - 1]), tone: "big" },
      player !== null && left > 0 && { row: [draw, left > 1 && { button: `Draw all ${left}`, move: "draw_all" }] },
      drawn.length > 0 && places > 1 && { label: "Winners", active: true, column: [{ list: drawn.map(literal), numbered: true }] },
      { label: "Tickets", column: [{ list: tickets.map(literal), numbered: true }] },
    ];
  },
};
