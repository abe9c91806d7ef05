// A log in plain words, a page at a time.

import { el, fill } from "../../lib/dom.js";
import { inUtc } from "../../lib/time.js";
import { isolated, panel } from "./parts.js";

/**
 * @param {Blob[]} pages
 * @param {boolean} isValid If not, the story opens where it breaks off.
 */
export function storyPanel(pages, isValid) {
  const last = pages.length;
  const list = el("ol", { class: "plain rows story" });
  const number = el("input", { type: "number", min: 1, max: last, "aria-label": "Page" });
  const earlier = el("button", { class: "small", onclick: () => turnTo(shown - 1) }, "Earlier");
  const later = el("button", { class: "small", onclick: () => turnTo(shown + 1) }, "Later");
  number.addEventListener("change", () => turnTo(number.valueAsNumber));
  let shown = 1;

  /** @param {number} wanted */
  async function turnTo(wanted) {
    const page = Math.min(Math.max(Math.round(wanted) || 1, 1), last);
    shown = number.valueAsNumber = page;
    earlier.disabled = page === 1;
    later.disabled = page === last;
    const events = JSON.parse(await pages[page - 1].text());
    if (page === shown) fill(list, events.map(toldItem));
  }

  turnTo(isValid ? 1 : last);
  return panel(
    "Story",
    !isValid && el("p", { class: "fault" }, "This is only what the file says, as far as it was read."),
    last > 1 && el("div", { class: "row pager" }, earlier, "Page", number, `of ${last.toLocaleString("en")}`, later),
    list,
  );
}

/** @param {import("/assets/astragal/src/index.js").Told} told */
function toldItem({ seq, time, lines }) {
  const [first, ...rest] = lines.map(isolated);
  const details = rest.map((line) => el("small", {}, line));
  const words = el("div", { class: "titled" }, first, details);
  return el("li", {}, el("small", {}, seq), words, el("small", {}, inUtc(time)));
}
