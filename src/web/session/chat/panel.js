// The chat: a column beside the game where there is room, and otherwise a sheet over it.

import { avatar } from "../../lib/avatar.js";
import { el, fill } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { toast } from "../../lib/toast.js";
import { whereabouts } from "../places.js";
import { presenceOf } from "../presence.js";
import { Box } from "./box.js";
import { Lines } from "./lines.js";
import { talkOf } from "./talk.js";

/** As in menus.css. */
const ROOM_BESIDE = matchMedia("(width >= 1100px)");
const MOST_PEOPLE_NAMED = 12;
const PREVIEW_CHARACTERS = 90;
const MOST_COUNTED = 9;

export class ChatPanel {
  /** How many messages are unread, as it is shown. Empty for none. */
  count = "";
  #badge = el("span", { class: "unread" });
  button = el("button", { class: "small quiet", "aria-controls": "chat", onclick: () => this.#choose(!this.#isOpen) }, "Chat", this.#badge);
  #people = el("ul", { class: "plain people", "aria-label": "Here now" });
  #voice = el("div", { class: "unseen", "aria-live": "polite" });
  #isOpen = false;
  #wasInView = false;
  #table;
  #talk;
  #lines;
  #box;
  #stage;
  #changed;

  /**
   * @param {import("../../lib/table.js").Table} table
   * @param {HTMLElement} stage What the sheet covers.
   * @param {() => void} changed Called when `count` may have changed.
   * @param {AbortSignal} signal Ends it.
   */
  constructor(table, stage, changed, signal) {
    this.#table = table;
    this.#stage = stage;
    this.#changed = changed;
    this.#talk = talkOf(table);
    this.#lines = new Lines(table);
    this.#box = new Box(table, () => this.#lines.render(true));
    const closer = el("button", { class: "small quiet", "aria-label": "Close the chat", onclick: () => this.#choose(false) }, "✕");
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      // No key in here is one of the game's shortcuts.
      event.stopPropagation();
      if (event.key === "Escape") this.#choose(false);
    };
    const parts = [el("header", {}, this.#people, closer), this.#lines.element, this.#box.element, this.#voice];
    this.element = el("aside", { id: "chat", class: "chat", "aria-label": "Chat", onkeydown }, parts);

    const stops = [
      this.#talk.onChange((arrived) => this.#update(arrived)),
      table.onChange(() => this.#update()),
      presenceOf(table).onChange(() => this.#update()),
    ];
    signal.addEventListener("abort", () => stops.forEach((stop) => stop()));
    this.#lines.element.addEventListener("scroll", () => this.#count());
    document.addEventListener("visibilitychange", () => this.#update(), { signal });
    stage.parentElement?.addEventListener("click", ({ target }) => target === stage.parentElement && this.uncover());
    ROOM_BESIDE.addEventListener("change", () => this.#setOpen(ROOM_BESIDE.matches && load("chat", true)), { signal });
  }

  /** Call it once the panel is in the page. */
  start() {
    this.#setOpen(ROOM_BESIDE.matches && load("chat", true));
  }

  /** Closes the chat if it lies over the game. */
  uncover() {
    if (!ROOM_BESIDE.matches) this.#setOpen(false);
  }

  /** @param {boolean} isOpen */
  #choose(isOpen) {
    if (ROOM_BESIDE.matches) save("chat", isOpen);
    this.#setOpen(isOpen);
    // A phone's keyboard would cover what the player came to read.
    if (!isOpen) this.button.focus();
    else if (matchMedia("(pointer: coarse)").matches || !this.#box.focus()) this.#lines.element.focus();
  }

  /** @param {boolean} isOpen */
  #setOpen(isOpen) {
    this.#isOpen = isOpen;
    this.element.hidden = !isOpen;
    this.button.ariaExpanded = String(isOpen);
    this.#stage.inert = isOpen && !ROOM_BESIDE.matches;
    this.#update();
    if (isOpen && this.#talk.isFresh) this.#lines.fetchEarlier();
  }

  /** @param {import("./talk.js").Line} [arrived] */
  #update(arrived) {
    if (arrived?.player && arrived.player !== this.#table.me?.player) this.#announce(`${this.#table.nameOf(arrived.player)}: ${arrived.text}`);
    const isInView = this.#isOpen && !document.hidden;
    const hasReturned = isInView && !this.#wasInView;
    if (hasReturned || (isInView && this.#talk.isFresh && !arrived && this.#talk.unread.length > 0)) this.#lines.markNew();
    this.#wasInView = isInView;
    if (this.#isOpen) {
      const toEnd = hasReturned || this.#lines.isAtEnd;
      this.#showPeople();
      this.#box.refresh();
      this.#lines.render(toEnd);
    }
    this.#count();
  }

  /** @param {string} message */
  #announce(message) {
    const characters = [...message];
    if (this.#isOpen) fill(this.#voice, el("p", {}, message));
    else toast(characters.length > PREVIEW_CHARACTERS ? `${characters.slice(0, PREVIEW_CHARACTERS).join("")}…` : message, "said");
  }

  #count() {
    if (this.#wasInView && this.#lines.isAtEnd) this.#talk.markRead();
    const { length } = this.#talk.unread;
    this.count = length > MOST_COUNTED ? `${MOST_COUNTED}+` : String(length || "");
    fill(this.#badge, this.count && [this.count, el("span", { class: "unseen" }, " unread")]);
    this.#changed();
  }

  #showPeople() {
    const { players, spectators } = presenceOf(this.#table);
    const named = players.slice(0, MOST_PEOPLE_NAMED).map((present) => {
      const name = this.#table.nameOf(present.player);
      return el("li", { class: present.away && "away" }, avatar(present.player, name), el("bdi", {}, name), " ", el("small", {}, whereabouts(present)));
    });
    const rest = [players.length > named.length && `${players.length - named.length} more`, spectators > 0 && `${spectators} watching`];
    fill(this.#people, named, rest.map((words) => words && el("li", {}, el("small", {}, words))));
  }
}
