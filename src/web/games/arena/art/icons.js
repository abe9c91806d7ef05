// Signs for spells and statuses, as SVG paths in a box of 24 by 24.

import { svg } from "../../../lib/dom.js";
import { HEALING } from "../wire.js";
import { ELEMENTS, STATUSES } from "../words.js";

/** @import {Card} from "../wire.js" */

/** @type {Record<string, string>} */
export const ICONS = {
  neutral: "M22 2l-1 6-10 9 2 3-2 1-3-3-4 4-2-2 4-4-3-3 1-2 3 2 9-10z",
  earth: "M1 20L9 5l4 7 3-4 7 12zM9 10l-3 6h4z",
  fire: "M12 1q1 5 5 8t3 7q-1 7-8 7t-8-7q0-4 3-7q0 3 2 4q-1-7 3-12zM12 14q-4 4-2 6q2 2 4 0t-2-6z",
  water: "M12 1q8 10 8 14a8 8 0 0 1-16 0q0-4 8-14zM7 15q0 5 5 5q-3-2-3-5z",
  air: "M1 8h12a2 2 0 1 0-2-3L9 4a4 4 0 1 1 4 6H1zM3 12h16a2 2 0 0 0 1-4l1-2a4 4 0 0 1-2 8H3zM1 16h12a4 4 0 1 1-4 5l2-1a2 2 0 1 0 2-2H1z",
  burst: "M12 0l2.5 7L21 3l-3 7 6 2-6 2.5L21 21l-7-3-2 6-2.5-6L3 21l3-7-6-2 6-2.5L3 3l7 3zM12 9a3 3 0 1 0 .01 0z",
  heal: "M9 2h6v7h7v6h-7v7H9v-7H2V9h7z",
  poison: "M12 2q9 0 9 9q0 4-4 6v5h-3v-3h-1v3h-2v-3h-1v3H7v-5q-4-2-4-6q0-9 9-9zM8 9a2.5 2.5 0 1 0 .01 0zM16 9a2.5 2.5 0 1 0 .01 0z",
  buff: "M12 1l9 9v5l-9-8-9 8v-5zM12 11l9 8v4l-9-7-9 7v-4z",
  debuff: "M12 23l9-9V9l-9 8-9-8v5zM12 13l9-8V1l-9 7-9-7v4z",
  paralysis: "M6 10V8a6 6 0 0 1 12 0v2h2v12H4V10zM9 10h6V8a3 3 0 0 0-6 0zM11 14v5h2v-5z",
  invulnerability: "M12 1l10 4q0 13-10 18Q2 18 2 5zM12 5v14q6-4 7-12z",
  teleport: "M10 4l2.5 7.5L20 14l-7.5 2.5L10 24l-2.5-7.5L0 14l7.5-2.5zM19 0l1.3 3.7L24 5l-3.7 1.3L19 10l-1.3-3.7L14 5l3.7-1.3z",
  summon: "M12 11q3 0 6 6q1 5-6 4q-7 1-6-4q3-6 6-6zM8.5 2a2.5 3.5 0 1 0 .01 0zM15.5 2a2.5 3.5 0 1 0 .01 0z" +
    "M3 8a2.2 3 0 1 0 .01 0zM21 8a2.2 3 0 1 0 .01 0z",
  damage: "M14 1L4 14h6l-1 9 11-14h-7z",
};

/** @type {Record<string, string>} */
const TINTS = { heal: "#8ff0a8", teleport: "#c9b3ff", summon: "#e8c39a" };

/**
 * @param {string} name
 * @param {string} [colour]
 */
export function icon(name, colour = STATUSES[name]?.colour ?? TINTS[name] ?? "currentColor") {
  const path = svg("path", { d: ICONS[name] ?? ICONS.burst, fill: colour, "fill-rule": "evenodd" });
  return svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, path);
}

/**
 * A spell's sign and colour follow from what it does, so an uploaded one has them too.
 * @param {Card} card
 */
export function lookOf({ type, element, area, max, effects }) {
  const { name, colour } = ELEMENTS[element];
  const effect = effects.find(({ effect }) => effect !== "damage")?.effect;
  if (type === HEALING) return { sign: "heal", colour: TINTS.heal };
  if (effect && (max === 0 || effect === "poison")) return { sign: effect, colour: STATUSES[effect]?.colour ?? TINTS[effect] ?? colour };
  return { sign: area > 0 ? "burst" : name, colour };
}
