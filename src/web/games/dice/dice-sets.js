// Lays a roll's dice out, set by set.

import { el, fill } from "../../lib/dom.js";
import { dieView } from "./die.js";
import { askForPictures, onPictureHosts } from "./pictures.js";
import { printed, setsOf } from "./record.js";

/** @typedef {import("./record.js").Roll} Roll */
/** @typedef {ReturnType<typeof setsOf>[number]} DiceSet */

/** A roll can have thousands of dice, and those past this many are drawn when asked for. */
const DICE_AT_FIRST = 60;

/** @param {Roll} roll */
export function diceSets(roll) {
  const sets = setsOf(roll);
  const root = el("div", { class: "sets", tabindex: -1 });
  const count = sets.reduce((sum, set) => sum + set.dice.length, 0);
  const faces = roll.custom_dice?.flatMap((die) => die.faces) ?? [];
  let most = DICE_AT_FIRST;
  const show = () => {
    let left = most;
    const views = sets.map((set) => {
      const shown = set.dice.slice(0, left);
      left -= shown.length;
      return shown.length > 0 && setView(set, shown, roll, sets.length > 1);
    });
    const showAll = () => {
      most = count;
      show();
      root.focus({ preventScroll: true });
    };
    fill(root, views, count > most && el("button", { class: "small", onclick: showAll }, `Show all ${count} dice`), askForPictures(faces));
  };
  show();
  if (faces.some((face) => face.image)) onPictureHosts(root, show);
  return root;
}

/**
 * @param {DiceSet} set
 * @param {DiceSet["dice"]} shown
 * @param {Roll} roll
 * @param {boolean} hasSiblings
 */
function setView({ source, value, tally = [], dice }, shown, { custom_dice = [] }, hasSiblings) {
  const isFudge = /^(\d+|\(.*\))dF/.test(source);
  const views = shown.map((die) => {
    const face = custom_dice.find(({ name }) => name === die.custom)?.faces.find(({ id }) => id === die.face);
    return dieView(die, { face, isFudge });
  });
  // Faces with one label are one result to a player, whatever their ids.
  const byLabel = new Map();
  for (const [id, count] of tally) {
    const label = dice.find((die) => die.face === id)?.label;
    byLabel.set(label, (byLabel.get(label) ?? 0) + count);
  }
  const counts = [...byLabel].map(([label, count]) => `${count} × ${label}`);
  const caption = [
    hasSiblings && (typeof value === "number" ? `${source} = ${printed(value)}` : source),
    counts.length < dice.length && counts.join(", "),
  ].filter(Boolean);
  return el("div", { class: "set" }, el("div", { class: "dice" }, views), caption.length > 0 && el("small", {}, caption.join(" · ")));
}
