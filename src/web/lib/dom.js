// Builds elements. Strings only ever become text nodes, so nothing that a player types can become markup.

/** @typedef {Node | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | Leaf[] | (Leaf | Leaf[])[]} Child */

/**
 * Attributes by name. `onclick` and the like are listeners, `style` is an object of CSS properties (the page's
 * policy forbids style attributes), true sets an empty attribute, and false, null and undefined set none.
 * @typedef {Record<string, any>} Attributes
 */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} [attributes]
 * @param {...Child} children
 * @returns {SVGElementTagNameMap[Tag]}
 */
export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Replaces everything in `parent`.
 * @param {Element} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...nodesOf(children));
}

/**
 * A control under its label.
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  return el("label", { class: "field" }, el("span", {}, label), control, hint && el("small", {}, hint));
}

/**
 * Whether a key press belongs to a text box or a dialog, and so is no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTyping(event) {
  return event.target instanceof Element && event.target.closest("input, textarea, select, dialog") !== null;
}

/** The topmost dialog, or else the page. While a dialog is open, nothing outside it can be pressed or selected. */
export function topLayer() {
  return [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
}

/**
 * @template {HTMLElement | SVGElement} Built
 * @param {Built} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") for (const key of Object.keys(value)) element.style.setProperty(key, value[key]);
    else element.setAttribute(name, value === true ? "" : value);
  }
  fill(element, ...children);
  return element;
}

/** @param {Child[]} children */
function nodesOf(children) {
  const leaves = children.flat(2).filter((leaf) => leaf !== false && leaf !== null && leaf !== undefined);
  return leaves.map((leaf) => (leaf instanceof Node ? leaf : String(leaf)));
}

/**
 * A drop-down list.
 * @param {Record<string, string>} choices The words for each value.
 * @param {string} [chosen] The value that it starts on, if not the first.
 */
export function choice(choices, chosen) {
  return el("select", {}, Object.entries(choices).map(([value, words]) => el("option", { value, selected: value === chosen }, words)));
}

/**
 * Even where `touch-action` lets nothing scroll, Chromium takes a quick swipe for a fling, and spends the next tap,
 * on any button, on stopping it.
 * @param {HTMLElement} board
 * @param {() => boolean} isSwiping A finger that only trembles must still click.
 */
export function preventFlings(board, isSwiping) {
  board.addEventListener("touchmove", (event) => event.cancelable && isSwiping() && event.preventDefault(), { passive: false });
}
