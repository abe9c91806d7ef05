// The hub, which shows the chapter's goals on its face.

import { rewardOf } from "../model/kinds.js";
import { INK } from "./ink.js";
import { drawItem } from "./item-art.js";
import { QUARTER, arrowhead, disc, outline, posed, slab, write } from "../../../lib/pen.js";

/** @import {Goal, State} from "../model/wire.js" */
/** @import {Pen} from "../../../lib/pen.js" */

const RIM = { plate: "#f1e6cc", arrow: "#8a735c" };

/** @param {Pen} pen @param {State} state @param {boolean} hasLetters */
export function drawHub(pen, state, hasLetters) {
  slab(pen, INK.dark, [-1.5, -1.5, 3, 3], 0.2);
  slab(pen, RIM.plate, [-1.46, -1.46, 2.92, 2.92], 0.18);
  for (let side = 0; side < 4; side++) {
    posed(pen, { angle: side * QUARTER }, () => {
      for (const x of [-1, 0, 1]) posed(pen, { x, y: 1.35 }, () => arrowhead(pen, RIM.arrow, 0.1));
    });
  }
  slab(pen, "#2a2019", [-1.23, -1.23, 2.46, 2.46], 0.14);
  outline(pen, INK.gold, 0.035);
  const { chapter, goals } = state;
  const title = chapter ? `CHAPTER ${chapter}` : state.status === "won" ? "COMPLETE" : "SANDBOX";
  write(pen, title, { y: -0.94, size: 0.26, colour: INK.gold });
  goals.forEach((goal, index) => {
    const x = (index - (goals.length - 1) / 2) * 1.14;
    posed(pen, { x, y: -0.16 }, () => drawGoal(pen, goal, hasLetters));
  });
  if (!chapter) write(pen, state.delivered_total.toLocaleString("en"), { size: 0.42 });
  const footer = chapter ? `→ ${rewardOf(chapter)}` : "delivered";
  write(pen, footer, { y: chapter ? 0.96 : 0.45, size: 0.19, colour: INK.muted });
}

/** @param {Pen} pen @param {Goal} goal @param {boolean} hasLetters */
function drawGoal(pen, { shapes, have, need }, hasLetters) {
  disc(pen, "#45362a", 0, 0, 0.47);
  outline(pen, INK.dark, 0.07);
  pen.beginPath();
  pen.arc(0, 0, 0.47, -QUARTER, (4 * (have / need) - 1) * QUARTER);
  outline(pen, have < need ? INK.gold : INK.good, 0.07);
  posed(pen, { scale: 0.33 }, () => drawItem(pen, shapes[0], hasLetters));
  write(pen, have < need ? `${have} / ${need}` : "✓", { y: 0.73, size: 0.22 });
}
