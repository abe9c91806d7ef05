// The verdict, as an event's page and the checker both show it.

import { el, fill } from "../lib/dom.js";
import { withCode } from "../lib/words.js";

/** @typedef {"true" | "false" | "unavailable"} Verdict */

const SIGNS = { true: "✓", false: "✗", unavailable: "?" };

/** @param {Verdict} verdict */
export function signOf(verdict) {
  return el("span", { class: "sign", "aria-hidden": "true" }, SIGNS[verdict]);
}

/**
 * Fills the box, and marks `<html>` for programs.
 * @param {HTMLElement} box
 * @param {Verdict} verdict
 * @param {string} headline
 * @param {string} detail
 */
export function conclude(box, verdict, headline, detail) {
  const words = el("div", { class: "titled" }, el("strong", {}, headline), el("span", {}, withCode(detail)));
  fill(box, signOf(verdict), words);
  document.documentElement.dataset.verified = verdict;
}
