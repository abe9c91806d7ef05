// The sliders with which a player spends a fight's points.

import { el, fill } from "../../../lib/dom.js";
import { counted } from "../../../lib/words.js";
import { ELEMENTS } from "../words.js";

const MAX_POINTS_ON_A_STAT = 10;
/** Each stat's field, its name, and what one point buys. */
const STATS = [
  ["hp", "Health", "+10"],
  ["force", "Force", "+10"],
  ["initiative", "Initiative", "+2"],
  ...ELEMENTS.map(({ name }) => [`res_${name}`, `Resist ${name}`, "+3%"]),
];

/**
 * @param {Record<string, number>} spent By stat. The sliders change it.
 * @param {number} budget
 */
export function pointsPicker(spent, budget) {
  const tally = el("p", { role: "status" });
  const left = () => budget - Object.values(spent).reduce((sum, points) => sum + points, 0);
  const showTally = () => fill(tally, `${counted(left(), "point")} left to spend.`);
  const sliders = STATS.map(([stat, name, gain]) => {
    const value = spent[stat] ?? 0;
    const slider = el("input", { type: "range", min: 0, max: MAX_POINTS_ON_A_STAT, value, "aria-label": name });
    const number = el("b", {}, value);
    slider.addEventListener("input", () => {
      spent[stat] = Math.min(slider.valueAsNumber, (spent[stat] ?? 0) + left());
      number.textContent = slider.value = String(spent[stat]);
      showTally();
    });
    const label = el("span", {}, `${name}: `, number);
    return el("div", { class: "field" }, label, slider, el("small", {}, `${gain} a point`));
  });
  showTally();
  const grid = el("div", { class: "numbers" }, sliders);
  return el("div", { class: "stack", role: "group", "aria-label": "Points" }, tally, grid);
}
