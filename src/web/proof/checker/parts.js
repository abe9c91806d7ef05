// The pieces that the checker's results are made of.

import { el } from "../../lib/dom.js";

/** @import { Child } from "../../lib/dom.js" */

/**
 * @param {string} title
 * @param {...Child} content
 */
export function panel(title, ...content) {
  return el("section", { class: "panel stack", "aria-label": title }, el("h2", {}, title), ...content);
}

/** @param {...Child} items */
export function rows(...items) {
  return el("ul", { class: "plain rows" }, ...items);
}

/** @param {string | undefined} text */
export function code(text) {
  return text ? el("code", {}, text) : undefined;
}

/**
 * Players' text, which must not change the direction of the words around it.
 * @param {string} text
 */
export function isolated(text) {
  return el("bdi", {}, text);
}

/** @param {Record<string, Child>} facts By name. Those that are undefined are left out. */
export function factList(facts) {
  const known = Object.entries(facts).filter(([, fact]) => fact !== undefined);
  const entries = known.map(([name, fact]) => [el("dt", {}, name), el("dd", {}, fact)]);
  return entries.length > 0 && el("dl", { class: "facts" }, entries);
}
