// Pictures of cards and dice.

import { el, svg } from "../../../lib/dom.js";

/** Shapes in a square of 100, since a phone would draw these characters as emoji. */
const SPADE = "M50 3C38 23 6 39 6 61c0 22 27 28 39 11-1 11-5 19-12 25h34c-7-6-11-14-12-25 12 17 39 11 39-11C94 39 62 23 50 3z";
const HEART = "M50 95C38 75 4 56 4 31 4 3 41-2 50 26 59-2 96 3 96 31 96 56 62 75 50 95z";
const DIAMOND = "M50 2Q67 28 88 50 67 72 50 98 33 72 12 50 33 28 50 2z";
const CLUB = "M33 97c7-6 11-15 12-27a22 22 0 1 1-11-30 22 22 0 1 1 32 0 22 22 0 1 1-11 30c1 12 5 21 12 27z";
const STAR = "M50 4l12 33 35 1-28 22 10 34-29-20-29 20 10-34L3 38l35-1z";
const WAND = "M16 92l-8-8 52-54 10 10zM76 2l6 16 16 6-16 6-6 16-6-16-16-6 16-6z";
const CUP = "M18 8h64c0 30-10 46-26 51v23l18 6v7H26v-7l18-6V59C28 54 18 38 18 8z";
const PENTACLE = "M50 2a48 48 0 1 0 .1 0zM50 12l9 26 27 0-22 17 8 26-22-16-22 16 8-26-22-17 27 0z";
const SWORD = "M50 1l9 14v49h18v9H56v15l4 10H40l4-10V73H23v-9h18V15z";

/** @type {Record<string, string>} */
const CROWNS = {
  J: "M14 78l6-34 30-20 30 20 6 34z",
  Q: "M14 78L4 34l24 20 4-32 18 26 18-26 4 32 24-20-10 44z",
  K: "M14 78L6 26l26 24 18-40 18 40 26-24-8 52z",
};

const SUITS = [
  { signs: "S♠", name: "spades", shape: SPADE, ink: "black" },
  { signs: "H♥", name: "hearts", shape: HEART, ink: "red" },
  { signs: "D♦", name: "diamonds", shape: DIAMOND, ink: "red" },
  { signs: "C♣", name: "clubs", shape: CLUB, ink: "black" },
];

/** @type {Record<string, string>} */
const RANKS = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };
/** @type {Record<string, string>} By the last word of a tarot card. */
const EMBLEMS = { Wands: WAND, Cups: CUP, Swords: SWORD, Pentacles: PENTACLE };
/** Of the nine places on a die's face, those that have a pip. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];
/** @type {Record<number, string>} By a die's sides. */
const OUTLINES = {
  4: "50,8 95,88 5,88",
  8: "50,4 96,50 50,96 4,50",
  10: "50,4 95,56 50,96 5,56",
  12: "50,5 96,38 78,93 22,93 4,38",
  20: "50,4 91,27 91,73 50,96 9,73 9,27",
};

/** @typedef {{picture: Element, words: string}} Piece */

/** @param {string} shape @param {number} x @param {number} y @param {number} size */
const placed = (shape, x, y, size, look = "") => svg("path", { d: shape, class: look, transform: `translate(${x} ${y}) scale(${size / 100})` });

/**
 * @param {unknown} face Such as "10H" or "Q♠". Any other text is written on a card, and null is a card's back.
 * @returns {Piece}
 */
export function card(face) {
  if (face === null) return { picture: el("span", { class: "playing-card back" }), words: "A card, face down" };
  const [, rank, sign] = String(face).match(/^(10|[2-9AJQK])([SHDC♠♥♦♣])\uFE0F?$/u) ?? [];
  const suit = SUITS.find(({ signs }) => sign && signs.includes(sign));
  if (!suit) return namedCard(String(face));
  const art = svg(
    "svg",
    { viewBox: "0 0 60 84" },
    svg("text", { x: 5, y: 22, "letter-spacing": -2 }, rank),
    placed(suit.shape, 39, 6, 16),
    CROWNS[rank] ? [placed(CROWNS[rank], 8, 24, 44, "crown"), placed(suit.shape, 20, 60, 20)] : placed(suit.shape, 10, 34, 40),
  );
  return { picture: el("span", { class: "playing-card", "data-ink": suit.ink }, art), words: `${RANKS[rank] ?? rank} of ${suit.name}` };
}

/** @param {string} face @returns {Piece} */
function namedCard(face) {
  const [, ink, rest = face] = face.match(/^(red|yellow|green|blue) (.+)$/i) ?? [];
  // A card among others of the usual size keeps that size, if its words allow.
  const letters = [...rest].length;
  const isShort = letters <= (ink ? 7 : 3) || face === "Joker";
  const emblem = (!isShort || face === "Joker") && svg("svg", { viewBox: "0 0 100 100" }, placed(EMBLEMS[face.split(" of ")[1]] ?? STAR, 0, 0, 100));
  const look = { class: `playing-card ${isShort ? "short" : "named"}`, style: { "--letters": letters }, "data-ink": ink?.toLowerCase() };
  return { picture: el("span", look, emblem, el("span", {}, isShort ? rest : face), ink && isShort && el("small", {}, ink)), words: face };
}

/**
 * @param {unknown} face Null is a hidden die.
 * @param {number} [sides]
 * @returns {Piece}
 */
export function die(face, sides = 6) {
  const text = face === null ? "?" : String(face);
  const pips = sides === 6 && typeof face === "number" ? PIPS[face - 1] : undefined;
  const body = OUTLINES[sides] ? svg("polygon", { points: OUTLINES[sides] }) : svg("rect", { x: 4, y: 4, width: 92, height: 92, rx: 20 });
  const marks = pips
    ? [...pips].map(Number).map((place) => svg("circle", { cx: 27 + 23 * (place % 3), cy: 27 + 23 * Math.floor(place / 3), r: pips === "4" ? 13 : 9 }))
    : svg("text", { x: 50, y: sides === 4 ? 64 : 52, "font-size": Math.min(sides === 6 ? 54 : 42, 130 / [...text].length) }, text);
  const picture = svg("svg", { class: `table-die${face === null ? " back" : ""}`, viewBox: "0 0 100 100" }, body, marks);
  return { picture, words: face === null ? "A hidden die" : `Die showing ${text}` };
}
