// The log: a slider that shows a game as it was after any event, and the export.

import { GAMES } from "../games/index.js";
import { el, fill } from "../lib/dom.js";
import { Scrubber } from "../lib/scrubber.js";
import { download } from "../lib/share.js";
import { when } from "../lib/time.js";
import { showProblem } from "../lib/toast.js";
import { witnessMark } from "../witness/mark.js";
import { saveReceipt } from "./evidence.js";
import { loadScreen } from "./load.js";
import { lastGame } from "./places.js";
import { gameOf, tell } from "./telling.js";

/** @typedef {import("../lib/table.js").Table} Table */
/** @typedef {import("../lib/table.js").LogEvent} LogEvent */

/** @typedef {{event: LogEvent, telling: import("../lib/game.js").Telling, state: Record<string, unknown>}} Chosen */

/** How many events are listed on each side of the chosen one. */
const NEIGHBOURS = 3;
const STILLS = GAMES.flatMap(({ still, ...game }) => (still ? [{ ...game, still }] : []));

/** @type {import("../lib/game.js").Mount} */
export function mountHistory(root, table) {
  const stills = new Stills(table);
  const timeline = new Timeline(table, (chosen) => stills.show(chosen));
  const side = el("aside", { class: "stack" }, timeline.list, evidence(table));
  fill(root, el("div", { class: "history" }, el("div", { class: "stack" }, stills.element, timeline.controls), side));
  const stopListening = table.onEvent(() => timeline.grow());
  return () => {
    stopListening();
    stills.unmount();
  };
}

/** Chooses an event, and fetches the state just after it. */
class Timeline {
  #scrubber = new Scrubber("Event", (seq) => this.#fetch(seq), () => this.#showPlace());
  #place = el("output", { class: "place" });
  #events = el("ol", { class: "plain log" });
  #hash = el("small");
  #table;
  #show;

  /**
   * @param {Table} table
   * @param {(chosen: Chosen) => void} show
   */
  constructor(table, show) {
    this.#table = table;
    this.#show = show;
    this.controls = el("div", { class: "panel row" }, this.#scrubber.controls, this.#place);
    this.list = el("section", { class: "panel stack" }, el("h2", {}, "The log"), this.#events, this.#hash);
    this.grow();
  }

  /** Makes room for a new event, and stays at the end if the slider was there. */
  grow() {
    const [{ slider }, last] = [this.#scrubber, this.#table.info.size - 1];
    const wasAtEnd = slider.value === slider.max;
    slider.max = String(last);
    this.#scrubber.go(wasAtEnd ? last : slider.valueAsNumber);
  }

  #showPlace() {
    const { value, max } = this.#scrubber.slider;
    this.#place.textContent = `Event ${value} of ${max}`;
  }

  /** @param {number} seq */
  async #fetch(seq) {
    const limit = 2 * NEIGHBOURS + 1;
    const from = Math.max(0, Math.min(seq - NEIGHBOURS, this.#table.info.size - limit));
    const [state, { events }] = await Promise.all([
      this.#table.get("state", { at: seq + 1 }),
      this.#table.get("events", { from, limit }),
    ]);
    // A page of large events may end before the chosen one.
    if (events.length <= seq - from) events.push(...(await this.#table.get("events", { from: seq, limit: 1 })).events);
    /** @type {Omit<Chosen, "state">[]} */
    const told = await Promise.all(events.map(async (/** @type {LogEvent} */ event) => ({ event, telling: await tell(event, this.#table) })));
    const hadFocus = this.#events.contains(document.activeElement);
    fill(this.#events, told.map(({ event, telling }) => this.#row(event, telling.text, event.seq === seq)));
    if (hadFocus) this.#events.querySelector("[aria-current]")?.querySelector("button")?.focus();
    fill(this.#hash, "State hash ", el("code", {}, state.state_hash));
    this.#show({ ...told[Math.min(seq - from, told.length - 1)], state });
  }

  /**
   * @param {LogEvent} event
   * @param {string} text
   * @param {boolean} isChosen
   */
  #row(event, text, isChosen) {
    const { seq, time, actor } = event;
    const byline = el("small", {}, `${this.#table.nameOf(actor)} · ${when(time)}`);
    const words = el("span", { class: "titled" }, el("span", {}, text), byline, witnessMark(event, this.#table));
    return el(
      "li",
      { "aria-current": isChosen && "step" },
      el("button", { class: "quiet", onclick: () => this.#scrubber.go(seq) }, words),
      el("a", { href: this.#table.pageOf(seq), target: "_blank", "aria-label": `Check event #${seq}` }, `#${seq}`),
    );
  }
}

/** Shows the chosen event, or one game as that event left it. It follows the event's game until the player picks one. */
class Stills {
  #view = el("div", { class: "still" });
  #buttons = [null, ...STILLS].map((game) => {
    const onclick = () => {
      this.#isPicked = true;
      this.#switchTo(game);
    };
    return { game, button: el("button", { class: "small", onclick }, game?.title ?? "This event") };
  });
  #isPicked = false;
  /** @type {typeof STILLS[number] | null | undefined} Null for the event itself. */
  #game;
  /** @type {ReturnType<import("../lib/game.js").MountStill> | null} */
  #still = null;
  /** @type {Chosen | null} */
  #chosen = null;
  #table;

  /** @param {Table} table */
  constructor(table) {
    this.#table = table;
    const choice = el("div", { class: "row", role: "group", "aria-label": "What is shown" }, this.#buttons.map(({ button }) => button));
    this.element = el("section", { class: "stack grow" }, choice, this.#view);
  }

  /** @param {Chosen} chosen */
  show(chosen) {
    this.#chosen = chosen;
    const owner = gameOf(chosen.event) ?? (this.#game === undefined ? lastGame(this.#table.id) : undefined);
    const wanted = owner && !this.#isPicked ? (STILLS.find(({ name }) => name === owner.name) ?? null) : (this.#game ?? null);
    if (wanted && wanted === this.#game) this.#still?.show(chosen.state[wanted.name]);
    else if (this.element.isConnected) this.#switchTo(wanted);
  }

  unmount() {
    this.#still?.unmount();
    this.#still = null;
    fill(this.#view);
  }

  /** @param {typeof STILLS[number] | null} game */
  async #switchTo(game) {
    this.#game = game;
    for (const choice of this.#buttons) choice.button.ariaPressed = String(choice.game === game);
    this.unmount();
    const root = this.#view.appendChild(el("div", { class: "screen" }));
    if (!game) return this.#showEvent(root);
    const module = await loadScreen(game.still(), game.styles).catch(showProblem);
    if (!module || !root.isConnected) return;
    this.#still = module.mountStill(root, this.#table);
    if (this.#chosen) this.#still.show(this.#chosen.state[game.name]);
  }

  /** @param {HTMLElement} root */
  async #showEvent(root) {
    if (!this.#chosen) return;
    const { text, view } = this.#chosen.telling;
    const shown = await Promise.resolve(view?.()).catch(showProblem);
    root.tabIndex = 0;
    fill(root, el("div", { class: "told" }, shown ?? el("p", {}, text)));
  }
}

/** @param {Table} table */
function evidence(table) {
  const exportLog = () => table.export().then((log) => download(`astragal-${table.id}.jsonl`, log), showProblem);
  const buttons = [
    el("button", { class: "primary", onclick: exportLog }, "Export the log"),
    table.latestReceipt && el("button", { onclick: () => saveReceipt(table.latestReceipt) }, "My latest receipt"),
  ];
  const checker = el("a", { href: "/check", target: "_blank" }, "the checker");
  const how = ["Drop the export on ", checker, ", or run ", el("code", {}, "astragal audit"), ", to replay every move on your own device."];
  const more = table.latestReceipt && " Add your receipt, to prove that nothing was rewritten.";
  const parts = [el("h2", {}, "Audit it"), el("small", {}, how, more), el("div", { class: "row" }, buttons)];
  return el("section", { class: "panel stack" }, parts);
}
