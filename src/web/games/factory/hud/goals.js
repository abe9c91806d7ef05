// The present chapter's goals, what it unlocks, and the goals that come next.

import { el } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { describe, layersOf } from "../model/items.js";
import { LAST_CHAPTER, rewardOf } from "../model/kinds.js";
import { stageOf } from "../words.js";
import { live, liveText } from "./live.js";
import { meter } from "./parts.js";
import { shapeButton } from "./shape.js";

/** @import {Goal, State} from "../model/wire.js" */

/** @param {() => State} read */
export function goalsPanel(read) {
  const panel = el("section", { class: "factory-goals panel", "aria-label": "Goals" });
  return live(panel, () => stageOf(read()), (stage) => {
    const { chapter, goals, next_goals } = read();
    const title = el("h2", {}, stage, chapter && el("small", {}, ` of ${LAST_CHAPTER}`));
    if (!chapter) return [title, liveText(el("small"), () => `${counted(read().delivered_total, "item")} delivered`)];
    const next = next_goals.map(({ shapes }) => shapeButton(shapes));
    return [
      title,
      ...goals.map((goal, index) => goalRow(goal, () => read().goals[index] ?? goal)),
      el(
        "footer",
        {},
        el("div", {}, el("small", {}, chapter < LAST_CHAPTER ? "Unlocks" : "Then"), el("strong", {}, rewardOf(chapter))),
        next.length > 0 && el("div", { class: "factory-next" }, el("small", {}, "Next"), next),
      ),
    ];
  });
}

/** @param {Goal} goal @param {() => Goal} read */
function goalRow({ shapes }, read) {
  const words = describe(shapes[0]);
  const name = shapes.length > 1 ? words.replace(/\(.*\)/, "(either half)") : words;
  const layers = layersOf(shapes[0]).length;
  const label = el("span", { class: "factory-goal-name factory-words", title: name }, layers > 1 ? `${layers} layers` : name);
  return el("div", { class: "factory-goal" }, shapeButton(shapes), el("div", { class: "grow" }, label, meter(name, read)));
}
