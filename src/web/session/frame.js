// What surrounds every screen of a session: its name, the tabs, the chat and the state of the connection.

import { GAMES } from "../games/index.js";
import { openOptions } from "../home/options.js";
import { Problem, backOff, call } from "../lib/api.js";
import { el, fill } from "../lib/dom.js";
import { preferRefusals } from "../lib/refusals.js";
import { keepSeat, seats } from "../lib/seats.js";
import { Table } from "../lib/table.js";
import { toast } from "../lib/toast.js";
import { showWitnessNotices } from "../witness/banner.js";
import { Alerts } from "./alerts.js";
import { ChatPanel } from "./chat/panel.js";
import { watchForRewrites } from "./evidence.js";
import { mountHistory } from "./history.js";
import { loadScreen } from "./load.js";
import { TITLES, lastTab, rememberTab } from "./places.js";
import { mountPlayers } from "./players.js";
import { presenceOf } from "./presence.js";
import { Tabs } from "./tabs.js";

/** @type {Record<string, () => Promise<import("../lib/game.js").Mount>>} */
const SCREENS = {
  ...Object.fromEntries(GAMES.map(({ name, screen, styles }) => [name, async () => (await loadScreen(screen(), styles)).mount])),
  history: async () => mountHistory,
  players: async () => mountPlayers,
};

const CONNECTIONS = { live: "Live", reconnecting: "Reconnecting…", lost: "Disconnected" };

export class Frame {
  #name = el("h1");
  #standing = el("div", { class: "row standing", role: "status" });
  #cutOff = el("div", { class: "row warning", role: "alert" });
  #rewritten = el("div", { class: "row warning", role: "alert" });
  #witnessNotices = el("div", { class: "witness-notices", role: "alert" });
  #stage = el("main", { class: "stage" });
  #leaving = new AbortController();
  #tabs;
  #table;
  /** @type {{table: Table, alerts: Alerts, chat: ChatPanel} | undefined} Once the server has answered. */
  #seated;
  /** @type {string | null} Null once the player has left. */
  #tab = "";
  #unmount = () => {};

  /**
   * @param {HTMLElement} root
   * @param {string} id
   */
  constructor(root, id) {
    this.id = id;
    this.#tabs = new Tabs(id);
    const logo = el("img", { src: "/assets/art/knucklebone.svg", alt: "Astragal home" });
    const bar = el(
      "header",
      { class: "bar" },
      el("div", { class: "bar-title" }, el("a", { href: "#/" }, logo), this.#name),
      this.#tabs.element,
      el("div", { class: "bar-end" }, this.#standing, el("button", { class: "small quiet", onclick: openOptions }, "Options")),
    );
    fill(root, el("div", { class: "frame" }, bar, this.#cutOff, this.#rewritten, this.#witnessNotices, el("div", { class: "room" }, this.#stage)));
    this.#table = this.#sitDown();
  }

  /** @param {string} wanted Anything but a tab's name gives the tab that was last open. */
  async show(wanted) {
    const tab = TITLES.has(wanted) ? wanted : lastTab(this.id);
    history.replaceState(null, "", `#/play/${this.id}/${tab}`);
    if (tab === this.#tab) return;
    this.#tab = tab;
    this.#tabs.choose(tab);
    this.#seated?.chat.uncover();
    this.#look();
    preferRefusals(tab);
    const screen = el("div", { class: "screen" });
    this.#clear(screen);
    try {
      const [table, mount] = await Promise.all([this.#table, SCREENS[tab]()]);
      if (!table || !screen.isConnected) return;
      rememberTab(this.id, tab);
      this.#unmount = mount(screen, table);
    } catch (problem) {
      if (!(problem instanceof Problem)) reportError(problem);
      fill(screen, failure(this.id, /** @type {Error} */ (problem)));
    }
  }

  leave() {
    this.#tab = null;
    this.#leaving.abort();
    this.#seated?.alerts.stop();
    this.#clear();
    this.#table.then((table) => table?.leave(), () => {});
  }

  /** @param {HTMLElement} [next] */
  #clear(next) {
    this.#unmount();
    this.#unmount = () => {};
    fill(this.#stage, next);
  }

  /** @param {Table} table */
  #furnish(table) {
    const { signal } = this.#leaving;
    const alerts = new Alerts(table, () => this.#showCalls());
    const chat = new ChatPanel(table, this.#stage, () => this.#showCalls(), signal);
    this.#seated = { table, alerts, chat };
    this.#stage.after(chat.element);
    this.#standing.after(chat.button);
    const presence = presenceOf(table);
    presence.onChange(() => this.#tabs.showPresent(presence.players, table));
    this.#tabs.element.addEventListener("click", () => chat.uncover());
    document.addEventListener("visibilitychange", () => this.#look(), { signal });
    showWitnessNotices(table, this.#witnessNotices);
    chat.start();
    this.#look();
    alerts.start();
  }

  /** Tells the table and the alerts what the player is looking at. */
  #look() {
    if (!this.#seated || !this.#tab) return;
    presenceOf(this.#seated.table).moveTo(this.#tab);
    this.#seated.alerts.lookAt(this.#tab);
    this.#showCalls();
  }

  /** Shows what waits for the player, on the tabs and in the page's title. */
  #showCalls() {
    if (!this.#seated || !this.#tab) return;
    const { table, alerts, chat } = this.#seated;
    const [first] = [...alerts.calls.values()].sort((a, b) => Number(b.isTurn ?? false) - Number(a.isTurn ?? false));
    const parts = [first && `● ${first.text}`, TITLES.get(this.#tab), table.info.name, "Astragal"];
    document.title = (chat.count && `(${chat.count}) `) + parts.filter(Boolean).join(" · ");
    this.#tabs.showCalls(alerts.calls);
  }

  /** Resolves to nothing if the player leaves before the server answers. */
  async #sitDown() {
    for (let failures = 0; this.#tab !== null; failures++) {
      try {
        const table = await Table.open(this.id);
        if (this.#tab === null) return table;
        this.#name.textContent = table.info.name;
        this.#showStanding(table);
        table.onChange(() => this.#showStanding(table));
        table.onEvent((event) => announce(event, table));
        watchForRewrites(table, this.#rewritten);
        this.#furnish(table);
        return table;
      } catch (problem) {
        if (problem instanceof Problem && problem.status === 401 && (await giveUpIfRemoved(this.id))) continue;
        if (!(problem instanceof Problem && problem.isPassing)) throw problem;
        fill(this.#standing, connectionMark("reconnecting"));
        await backOff(failures, problem);
      }
    }
    return undefined;
  }

  /** @param {Table} table */
  #showStanding({ connection, me, info }) {
    if (info.closed) keepSeat(this.id, { closed: true });
    const role = info.closed ? "Closed" : (me?.name ?? "Watching");
    fill(this.#standing, el("span", { class: "badge role" }, role), connectionMark(connection));
    const words = "This link to the game no longer works. It was replaced, or the host took the seat away.";
    const reload = el("button", { class: "small", onclick: () => location.reload() }, "Reload");
    fill(this.#cutOff, connection === "lost" && [el("p", {}, words), reload]);
  }
}

/**
 * A removed player can still watch a game that is not private, and no link will bring their seat back.
 * @param {string} id
 */
async function giveUpIfRemoved(id) {
  /** @type {import("../lib/table.js").Info} */
  const { players } = await call(`/v1/sessions/${id}`);
  const { token, playerName } = seats()[id] ?? {};
  if (!token || !players.some(({ name, removed }) => removed && name === playerName)) return false;
  keepSeat(id, { token: undefined, playerKey: undefined });
  toast("The host removed you from this game. You can still watch.");
  return true;
}

/** @param {import("../lib/table.js").Connection} connection */
function connectionMark(connection) {
  return el("span", { class: "connection", "data-connection": connection }, CONNECTIONS[connection]);
}

/**
 * @param {import("../lib/table.js").LogEvent} event
 * @param {Table} table
 */
function announce({ command, outcomes }, table) {
  if (command.type === "join_session") toast(`${table.nameOf(outcomes[0].player)} has joined.`);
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
