// The row of tabs. Each shows who else is there, and whether something there waits for the player.

import { colourOf } from "../lib/avatar.js";
import { el, fill } from "../lib/dom.js";
import { TITLES } from "./places.js";

const MOST_DOTS = 5;

export class Tabs {
  #tabs;

  /** @param {string} id */
  constructor(id) {
    this.#tabs = [...TITLES].map(([name, title]) => {
      const [mark, dots] = [el("span", { class: "call", hidden: true, role: "img" }), el("span", { class: "dots", "aria-hidden": "true" })];
      return { name, mark, dots, link: el("a", { href: `#/play/${id}/${name}` }, title, mark, dots) };
    });
    this.element = el("nav", { class: "tabs", "aria-label": "Screens" }, this.#tabs.map(({ link }) => link));
  }

  /** @param {string} current */
  choose(current) {
    for (const { name, link } of this.#tabs) link.ariaCurrent = name === current ? "page" : null;
  }

  /** @param {Map<string, import("../lib/game.js").Call>} calls By game. */
  showCalls(calls) {
    for (const { name, mark } of this.#tabs) {
      mark.hidden = !calls.has(name);
      mark.ariaLabel = calls.get(name)?.text ?? null;
    }
  }

  /**
   * @param {import("./presence.js").Present[]} present
   * @param {import("../lib/table.js").Table} table
   */
  showPresent(present, table) {
    for (const { name, link, dots } of this.#tabs) {
      const others = present.filter(({ player, place, away }) => place === name && !away && player !== table.me?.player);
      fill(dots, others.slice(0, MOST_DOTS).map(({ player }) => el("i", { style: { background: colourOf(player) } })));
      link.title = others.map(({ player }) => table.nameOf(player)).join(", ");
    }
  }
}
