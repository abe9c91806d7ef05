// The games that this browser knows.

import { GAMES } from "../games/index.js";
import { call } from "../lib/api.js";
import { confirm } from "../lib/dialog.js";
import { el, fill } from "../lib/dom.js";
import { forgetSeat, keepSeat, seats } from "../lib/seats.js";
import { when } from "../lib/time.js";

/** @typedef {import("../lib/seats.js").Seat} Seat */

/** Asking about a game wakes it in the server, so only this many are asked about. */
const LATEST_CHECKED = 5;

export function myGames() {
  const content = el("div");
  const render = () => {
    const known = Object.entries(seats()).sort(([, a], [, b]) => (b.visited ?? 0) - (a.visited ?? 0));
    const none = el("p", { class: "muted" }, "The games that you start or join will wait for you here.");
    const rows = known.map(([id, seat], place) => myGame(id, seat, place < LATEST_CHECKED, render));
    fill(content, rows.length > 0 ? el("ul", { class: "plain rows" }, rows) : none);
  };
  render();
  return el("section", { class: "panel stack" }, el("h2", {}, "My games"), content);
}

/**
 * @param {string} id
 * @param {Seat} seat
 * @param {boolean} isRecent
 * @param {() => void} forgotten
 */
function myGame(id, seat, isRecent, forgotten) {
  const { name = "A game", playerName, visited } = seat;
  const drawers = GAMES.flatMap(({ drawer }) => (drawer ? [closedDrawer(drawer, id, seat)] : []));
  const forget = async () => {
    const warning = `${name} goes on without this browser. To come back you will need your personal link.`;
    if (playerName && !(await confirm("Forget this game?", warning, "Forget"))) return;
    forgetSeat(id);
    forgotten();
  };
  const about = [playerName ? `as ${playerName}` : "watching", visited && when(visited)].filter(Boolean).join(" · ");
  const badge = el("span", { class: "badge", hidden: true }, "closed");
  const link = el("a", { class: "button small primary", href: `#/play/${id}`, "aria-label": `Continue ${name}` }, "Continue");
  const markClosed = () => {
    badge.hidden = false;
    Object.assign(link, { textContent: "Look back", ariaLabel: `Look back at ${name}`, className: "button small" });
  };
  if (seat.closed) markClosed();
  else if (isRecent) hasClosed(id, seat).then((closed) => closed && markClosed());
  const actions = [
    drawers.map(({ toggle }) => toggle),
    el("button", { class: "small quiet", "aria-label": `Forget ${name}`, onclick: forget }, "Forget"),
    link,
  ];
  const heading = el(
    "div",
    { class: "row" },
    el("div", { class: "grow titled" }, el("span", {}, el("strong", {}, name), " ", badge), el("small", {}, about)),
    el("div", { class: "row" }, actions),
  );
  return el("li", {}, heading, drawers.map(({ content }) => content));
}

/**
 * @param {string} id
 * @param {Seat} seat
 */
async function hasClosed(id, { token }) {
  const { closed = false } = await call(`/v1/sessions/${id}`, { token }).catch(() => ({}));
  if (closed && seats()[id]) keepSeat(id, { closed });
  return closed;
}

/**
 * @param {import("../lib/game.js").Drawer} drawer
 * @param {string} id
 * @param {Seat} seat
 */
function closedDrawer({ label, list }, id, seat) {
  const content = el("div", { class: "drawer", hidden: true });
  const onclick = async () => {
    content.hidden = !content.hidden;
    toggle.ariaExpanded = String(!content.hidden);
    if (!content.hidden) fill(content, await list(id, seat).catch((problem) => problem.message));
  };
  const toggle = el("button", { class: "small quiet", "aria-expanded": "false", onclick }, label);
  return { toggle, content };
}
