// Draws one die. Whatever happened to it is written under it, so no colour has to be seen.

import { el, svg } from "../../lib/dom.js";
import { colourOfLook } from "./looks.js";
import { pictureOf } from "./pictures.js";
import { fatesOf, printed } from "./record.js";

/** @typedef {import("./record.js").Die} Die */
/** @typedef {import("./record.js").Face} Face */
/** @typedef {{outline: string, front: string, edges?: string, middle?: number}} Solid Paths in a box of 48 by 48. */

/** @type {Solid} */
const CUBE = {
  outline: "M12 5h24q7 0 7 7v25q0 7-7 7H12q-7 0-7-7V12q0-7 7-7z",
  front: "M12 5h24q7 0 7 7v21q0 7-7 7H12q-7 0-7-7V12q0-7 7-7z",
  middle: 23,
};
/** @type {Solid} */
const COUNTER = { outline: "M24 3a21 21 0 1 0 .01 0z", front: "M24 5a17.5 17.5 0 1 0 .01 0z", middle: 23 };
/** @type {Record<number, Solid>} */
const SOLIDS = {
  4: { outline: "M24 3l23 40H1z", front: "M24 3l19 36H5z", middle: 29 },
  6: CUBE,
  8: { outline: "M24 1l22 23-22 23L2 24z", front: "M24 1l17 32H7z", middle: 23 },
  10: { outline: "M24 1l22 21v9L24 46 2 31v-9z", front: "M24 1l15 28-15 9-15-9z", edges: "M24 38v8M9 29l-7 2M39 29l7 2" },
  12: {
    outline: "M24 2l13 4 9 11v14l-9 11-13 4-13-4-9-11V17l9-11z",
    front: "M24 8l16 11-6 19H14L8 19z",
    edges: "M24 8V2M40 19l6-2M34 38l3 4M14 38l-3 4M8 19l-6-2",
    middle: 25,
  },
  20: {
    outline: "M24 1l21 12v23L24 47 3 36V13z",
    front: "M24 6l17 29H7z",
    edges: "M3 13l21-7 21 7-4 22-17 12L7 35zM24 1v5",
    middle: 26,
  },
};

/**
 * The symbols of custom faces.
 * @type {Record<string, string>}
 */
export const SHAPES = {
  blank: "",
  circle: "M24 12a11 11 0 1 0 .01 0z",
  crescent: "M28 12a11.5 11.5 0 1 0 7 17 10 10 0 0 1-7-17z",
  cross: "M20 12h8v7h7v8h-7v7h-8v-7h-7v-8h7z",
  diamond: "M24 10l10 13-10 13-10-13z",
  heart: "M24 34C6 22 16 7 24 17c8-10 18 5 0 17z",
  hexagon: "M18 13h12l6 10-6 10H18l-6-10z",
  pentagon: "M24 11l12 9-5 13H17l-5-13z",
  square: "M14 13h20v20H14z",
  star: "M24 10l4 9 9 1-7 6 2 9-8-5-8 5 2-9-7-6 9-1z",
  triangle: "M24 11l12 22H12z",
};

/** The star behind a die that exploded. */
const BURST = Array.from({ length: 24 }, (_, corner) => {
  const [angle, reach] = [(corner * Math.PI) / 12, corner % 2 === 0 ? 31 : 21];
  return [24 + reach * Math.sin(angle), 24 + reach * Math.cos(angle)];
}).join(" ");

const FUDGE_SIGNS = ["−", "", "+"];

/**
 * @param {Solid} solid
 * @param {import("../../lib/dom.js").Child} marking
 */
function picture({ outline, front, edges }, marking) {
  const paths = Object.entries({ outline, front, edges }).map(([part, d]) => d && svg("path", { class: part, d }));
  return svg("svg", { viewBox: "0 0 48 48", "aria-hidden": "true" }, paths, marking);
}

/**
 * @param {Solid} solid
 * @param {string} text
 */
function engraved(solid, text) {
  const size = Math.min(19, 44 / (text.length + 0.6));
  return picture(solid, svg("text", { x: 24, y: (solid.middle ?? 24) + size * 0.36, "font-size": size }, text));
}

/**
 * A die's solid, with any text on it.
 * @param {number | undefined} sides
 * @param {string} text
 */
export function numberedPicture(sides, text) {
  return engraved(SOLIDS[sides ?? 0] ?? COUNTER, text);
}

/**
 * A face with no shape shows its value or its initial.
 * @param {Face} face
 */
export function facePicture({ shape, colour, label, value }) {
  if (!shape) return engraved(CUBE, printed(value ?? [...label][0].toUpperCase()));
  const drawn = picture(CUBE, svg("path", { class: "symbol", d: SHAPES[shape] ?? "", fill: colour ?? "currentColor" }));
  if (shape === "blank" && colour) drawn.style.setProperty("--tint", colour);
  return drawn;
}

/**
 * @param {Die} die
 * @param {{face?: Face, isFudge?: boolean}} [kind]
 */
export function dieView(die, { face, isFudge } = {}) {
  const { value = 0, natural, rolls, sides, look } = die;
  const fates = fatesOf(die);
  const sign = isFudge ? FUDGE_SIGNS[value + 1] : undefined;
  const drawn = face ? facePicture(face) : sign === undefined ? numberedPicture(sides, printed(value)) : engraved(CUBE, sign);
  if (die.exploded) drawn.prepend(svg("polygon", { class: "burst", points: BURST }));
  const workings = [rolls?.map(printed).join("+"), natural !== undefined && `was ${printed(natural)}`, die.taken_again && "again"];
  const worth = (face?.shape || face?.image) && die.value !== undefined && `worth ${printed(value)}`;
  const notes = [...workings, worth, look, ...fates].filter(Boolean);
  const kind = die.custom ?? (isFudge ? "Fate die" : sides ? `d${sides}` : "value");
  const kept = !die.dropped && !die.rerolled && "kept";
  const spoken = [`${kind}: ${die.label ?? printed(value)}`, ...notes, kept].filter(Boolean).join(", ");
  const style = look && { "--tint": colourOfLook(look) };
  return el(
    "span",
    { class: ["die", ...fates.map((fate) => `is-${fate}`)].join(" "), style, role: "img", "aria-label": spoken, title: spoken },
    drawn,
    face && pictureOf(face),
    [die.label, ...notes].map((note) => note && el("small", {}, note)),
  );
}
