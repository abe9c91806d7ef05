// What surrounds every screen of a session: its name, the tabs and the state of the connection.

import { GAMES } from "../games/index.js";
import { openOptions } from "../home/options.js";
import { Problem, backOff } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { preferRefusals } from "../lib/refusals.js";
import { keepSeat } from "../lib/seats.js";
import { load, save } from "../lib/storage.js";
import { Table } from "../lib/table.js";
import { toast } from "../lib/toast.js";
import { watchForRewrites } from "./evidence.js";
import { mountHistory } from "./history.js";
import { loadScreen } from "./load.js";
import { mountPlayers } from "./players.js";

/** @type {Record<string, [title: string, load: () => Promise<import("../lib/game.js").Mount>]>} */
const TABS = {
  ...Object.fromEntries(
    GAMES.map(({ name, title, screen, styles }) => [name, [title, async () => (await loadScreen(screen(), styles)).mount]]),
  ),
  history: ["History", async () => mountHistory],
  players: ["Players", async () => mountPlayers],
};

const CONNECTIONS = { live: "Live", reconnecting: "Reconnecting…", lost: "Disconnected" };

export class Frame {
  #name = el("h1");
  #standing = el("div", { class: "row standing", role: "status" });
  #tabs = el("nav", { class: "tabs", "aria-label": "Screens" });
  #cutOff = el("div", { class: "row warning", role: "alert" });
  #rewritten = el("div", { class: "row warning", role: "alert" });
  #stage = el("main", { class: "stage" });
  #table;
  /** @type {string | null} Null once the player has left. */
  #tab = "";
  #unmount = () => {};

  /**
   * @param {HTMLElement} root
   * @param {string} id
   */
  constructor(root, id) {
    this.id = id;
    const logo = el("img", { src: "/assets/art/knucklebone.svg", alt: "Astragal home" });
    const bar = el(
      "header",
      { class: "bar" },
      el("div", { class: "bar-title" }, el("a", { href: "#/" }, logo), this.#name),
      this.#tabs,
      el("div", { class: "bar-end" }, this.#standing, el("button", { class: "small quiet", onclick: openOptions }, "Options")),
    );
    fill(root, el("div", { class: "frame" }, bar, this.#cutOff, this.#rewritten, this.#stage));
    this.#table = this.#sitDown();
  }

  /** @param {string} wanted Anything but a tab's name gives the tab that was last open. */
  async show(wanted) {
    const tab = Object.hasOwn(TABS, wanted) ? wanted : load(`tab.${this.id}`, GAMES[0].name);
    history.replaceState(null, "", `#/play/${this.id}/${tab}`);
    if (tab === this.#tab) return;
    this.#tab = tab;
    this.#markTab();
    preferRefusals(tab);
    const screen = el("div", { class: "screen" });
    this.#clear(screen);
    try {
      const [table, mount] = await Promise.all([this.#table, TABS[tab][1]()]);
      if (!table || !screen.isConnected) return;
      save(`tab.${this.id}`, tab);
      document.title = `${TABS[tab][0]} · ${table.info.name} · Astragal`;
      this.#unmount = mount(screen, table);
    } catch (problem) {
      if (!(problem instanceof Problem)) reportError(problem);
      fill(screen, failure(this.id, /** @type {Error} */ (problem)));
    }
  }

  leave() {
    this.#tab = null;
    this.#clear();
    this.#table.then((table) => table?.leave(), () => {});
  }

  /** @param {HTMLElement} [next] */
  #clear(next) {
    this.#unmount();
    this.#unmount = () => {};
    fill(this.#stage, next);
  }

  #markTab() {
    if (this.#tabs.children.length === 0) {
      fill(this.#tabs, Object.entries(TABS).map(([tab, [title]]) => el("a", { href: `#/play/${this.id}/${tab}` }, title)));
    }
    for (const link of this.#tabs.querySelectorAll("a")) link.ariaCurrent = link.hash === location.hash ? "page" : null;
  }

  /** Resolves to nothing if the player leaves before the server answers. */
  async #sitDown() {
    for (let failures = 0; this.#tab !== null; failures++) {
      try {
        const table = await Table.open(this.id);
        this.#name.textContent = table.info.name;
        this.#showStanding(table);
        table.onChange(() => this.#showStanding(table));
        table.onEvent((event) => announce(event, table));
        watchForRewrites(table, this.#rewritten);
        return table;
      } catch (problem) {
        if (!(problem instanceof Problem && problem.isPassing)) throw problem;
        fill(this.#standing, connectionMark("reconnecting"));
        await backOff(failures, problem);
      }
    }
    return undefined;
  }

  /** @param {Table} table */
  #showStanding({ connection, me, info }) {
    const role = info.closed ? "Closed" : (me?.name ?? "Watching");
    fill(this.#standing, el("span", { class: "badge role" }, role), connectionMark(connection));
    const words = "This link to the game no longer works. It was replaced, or the host took the seat away.";
    const reload = el("button", { class: "small", onclick: () => location.reload() }, "Reload");
    fill(this.#cutOff, connection === "lost" && [el("p", {}, words), reload]);
  }
}

/** @param {import("../lib/table.js").Connection} connection */
function connectionMark(connection) {
  return el("span", { class: "connection", "data-connection": connection }, CONNECTIONS[connection]);
}

/**
 * @param {import("../lib/table.js").LogEvent} event
 * @param {Table} table
 */
function announce({ command }, table) {
  if (command.type === "join_session") toast(`${command.name} has joined.`);
  if (command.type === "remove_player") toast(`The host removed ${table.nameOf(command.player)}.`);
  if (command.type === "close_session") toast("The host closed the game. It can still be read.");
  if (command.type === "restored") toast("The server was restored from a backup. The latest moves may be gone.", "bad");
}

/**
 * @param {string} id
 * @param {Error} problem
 */
function failure(id, problem) {
  const status = problem instanceof Problem ? problem.status : 0;
  const words = {
    401: "Your seat's link was replaced, or the host removed you. The host can give you a new link.",
    404: "There is no such game here, or it is private. Ask its host for a link.",
  }[status];
  const retry = () => {
    if (status === 401) keepSeat(id, { token: undefined });
    location.reload();
  };
  const actions = [
    el("a", { class: "button", href: "#/" }, "Home"),
    el("button", { class: "primary", onclick: retry }, status === 401 ? "Watch instead" : "Try again"),
  ];
  return el(
    "div",
    { class: "panel stack failure", role: "alert" },
    el("h2", {}, "This screen cannot be opened"),
    el("p", {}, words ?? problem.message),
    el("div", { class: "row end" }, actions),
  );
}
