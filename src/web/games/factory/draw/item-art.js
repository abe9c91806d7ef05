// Shapes and dyes, drawn with a radius of 1.

import { isDye, layersOf } from "../model/items.js";
import { QUARTER, outline, posed, write } from "../../../lib/pen.js";
import { INK } from "./ink.js";

/** @import {Pen} from "../../../lib/pen.js" */

/** By the letter of a colour. @type {Record<string, string>} */
const PAINTS = {
  u: "#b4bdcc",
  r: "#ff5f66",
  g: "#5fdc6c",
  b: "#569bff",
  y: "#fce044",
  p: "#d670ff",
  c: "#4ee9f0",
  w: "#ffffff",
  k: "#23252b",
};

/** The north-east quadrant of each form. @type {Record<string, Path2D>} */
const FORMS = {
  C: new Path2D("M0 0V-.92A.92 .92 0 0 1 .92 0Z"),
  R: new Path2D("M0 0V-.8H.8V0Z"),
  S: new Path2D("M0 0V-.5L.88 -.88L.5 0Z"),
  W: new Path2D("M0 0V-.45L.85 -.85V0Z"),
};
const DROP = new Path2D("M0 -.95C.3 -.5 .72 -.15 .72 .22A.72 .72 0 0 1 -.72 .22C-.72 -.15 -.3 -.5 0 -.95Z");
const LAYER_SCALES = [1, 0.76, 0.53, 0.31];

/** The colour that stands for an item from afar. @param {string} item */
export function tintOf(item) {
  const letter = isDye(item) ? item[0] : item[1];
  return letter === "k" ? "#a39a8c" : PAINTS[letter];
}

/** @param {Pen} pen @param {string} item @param {boolean} hasLetters whether colours are also spelt */
export function drawItem(pen, item, hasLetters) {
  if (isDye(item)) return drawDye(pen, item[0], hasLetters);
  const layers = layersOf(item);
  layers.forEach((layer, height) => {
    const scale = LAYER_SCALES[height];
    layer.forEach((quadrant, place) => {
      if (!quadrant) return;
      posed(pen, { angle: place * QUARTER, scale }, () => {
        pen.fillStyle = PAINTS[quadrant.colour];
        pen.fill(FORMS[quadrant.form]);
        outline(pen, quadrant.colour === "k" ? "#dfe4ee" : INK.dark, 0.07 / Math.sqrt(scale), FORMS[quadrant.form]);
      });
    });
  });
  if (hasLetters) spellColours(pen, layers);
}

/** @param {Pen} pen @param {string} colour @param {boolean} hasLetters */
function drawDye(pen, colour, hasLetters) {
  pen.fillStyle = PAINTS[colour];
  pen.fill(DROP);
  outline(pen, INK.dark, 0.09, DROP);
  if (hasLetters) write(pen, colour.toUpperCase(), { y: 0.2, size: 1, colour: INK.dark });
}

/** Each quadrant gets the letters of its colours, bottom layer first. */
function spellColours(/** @type {Pen} */ pen, /** @type {import("../model/items.js").Quadrant[][]} */ layers) {
  for (let place = 0; place < 4; place++) {
    const letters = layers.map((layer) => layer[place]?.colour ?? "").join("");
    if (/^[uk]*$/.test(letters)) continue;
    const [x, y] = [place < 2 ? 0.42 : -0.42, place % 3 === 0 ? -0.4 : 0.4];
    const style = letters.length === 1 ? { size: 0.66, colour: INK.dark } : { size: 0.3, backing: INK.dark };
    write(pen, letters.toUpperCase(), { x, y, ...style });
  }
}
