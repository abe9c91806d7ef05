// The first screen: start a game, join one, or go back to one.

import { GAMES } from "../games/index.js";
import { call } from "../lib/api.js";
import { busyButton } from "../lib/controls.js";
import { el, fill } from "../lib/dom.js";
import { when } from "../lib/time.js";
import { askForLink } from "./links.js";
import { myGames } from "./my-games.js";
import { openNewGame } from "./new-game.js";
import { openOptions } from "./options.js";

/** @param {HTMLElement} root */
export function showHome(root) {
  document.title = "Astragal";
  const actions = el(
    "div",
    { class: "row" },
    el("button", { class: "primary", onclick: () => openNewGame(GAMES[0].name) }, "New game"),
    el("button", { onclick: askForLink }, "Join with a link"),
    el("button", { onclick: openOptions }, "Options"),
  );
  const hero = el(
    "header",
    { class: "hero felt" },
    el("h1", {}, el("img", { src: "/assets/art/knucklebone.svg", alt: "" }), "Astragal"),
    el("p", { class: "motto" }, "A game table that does not ask to be trusted."),
    actions,
    el("div", { class: "games" }, GAMES.map(gameCard)),
  );
  const footer = el(
    "footer",
    { class: "muted" },
    "Every move is signed, and anyone can check any roll. ",
    el("a", { href: "/check" }, "Check a receipt or a log"),
    " · ",
    el("a", { href: "/docs/" }, "Write a bot or a client"),
  );
  const lists = el("div", { class: "game-lists" }, myGames(), publicGames());
  fill(root, el("main", { class: "page stack home" }, hero, lists, footer));
}

/** @param {import("../lib/game.js").Game} game */
function gameCard({ name, title, pitch, picture }) {
  return el(
    "button",
    { class: "game-card", onclick: () => openNewGame(name) },
    el("img", { src: picture, alt: "" }),
    el("strong", {}, title),
    el("span", {}, pitch),
  );
}

function publicGames() {
  const list = el("ul", { class: "plain rows" });
  const rest = el("div", { class: "muted" });
  /** @param {string} [from] */
  const loadPage = async (from) => {
    try {
      const { sessions, next } = await call("/v1/sessions", { params: { from, limit: 10 } });
      list.append(...sessions.map(publicGame));
      const more = next && busyButton({ class: "small" }, "More", () => loadPage(next));
      fill(rest, list.children.length === 0 ? "Nobody has opened a public game here." : more);
    } catch (problem) {
      fill(rest, /** @type {Error} */ (problem).message);
    }
  };
  loadPage();
  return el("section", { class: "panel stack" }, el("h2", {}, "Public games"), el("div", {}, list, rest));
}

/** @param {{session: string, name: string, host: string, opened_at: number, closed: boolean}} game */
function publicGame({ session, name, host, opened_at, closed }) {
  return el(
    "li",
    { class: "row" },
    el("div", { class: "grow titled" }, el("strong", {}, name), el("small", {}, `${host} · ${when(opened_at)}`)),
    closed && el("span", { class: "badge" }, "closed"),
    el("a", { class: "button small", href: `#/play/${session}`, "aria-label": `Watch ${name}` }, "Watch"),
  );
}
