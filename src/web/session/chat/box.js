// Where a message is typed. A line that starts with a slash and a game's word goes to that game instead.

import { GAMES } from "../../games/index.js";
import { el, fill } from "../../lib/dom.js";
import { withCode } from "../../lib/words.js";
import { talkOf } from "./talk.js";

const MOST_CHARACTERS = 500;
const SHORTCUTS = new Map(GAMES.flatMap(({ shortcuts = {} }) => Object.entries(shortcuts)));
const [EXAMPLE] = [...SHORTCUTS].map(([word, { example }]) => `/${word} ${example}`);

export class Box {
  #input = el("input", {
    class: "grow",
    placeholder: `Say something, or ${EXAMPLE}`,
    "aria-label": "Message",
    "aria-describedby": "chat-notice",
    autocomplete: "off",
    enterkeyhint: "send",
    dir: "auto",
    oninput: () => fill(this.#fault),
  });
  #button = el("button", { class: "primary" }, "Send");
  #fault = el("p", { class: "fault", role: "alert" });
  #form = el(
    "form",
    { onsubmit: (/** @type {Event} */ event) => this.#submit(event) },
    this.#fault,
    el("div", { class: "row" }, this.#input, this.#button),
    el("small", { id: "chat-notice" }, "Kept for good, for all who may watch."),
  );
  #barred = el("p", { class: "muted", role: "status" });
  element = el("div", { class: "chat-box" }, this.#barred, this.#form);
  #table;
  #sent;

  /**
   * @param {import("../../lib/table.js").Table} table
   * @param {() => void} sent
   */
  constructor(table, sent) {
    this.#table = table;
    this.#sent = sent;
  }

  /** @returns {boolean} Whether there was a box to focus. */
  focus() {
    this.#input.focus();
    return document.activeElement === this.#input;
  }

  refresh() {
    const { me, info } = this.#table;
    const reasons = [
      info.closed && "The game is closed, and so is its chat.",
      !me && "Writing takes a seat.",
      me && talkOf(this.#table).silenced.has(me.player) && "The host has silenced you. You can still play.",
    ];
    const reason = reasons.find(Boolean) || "";
    if (this.#barred.textContent !== reason) this.#barred.textContent = reason;
    this.#form.hidden = reason !== "";
  }

  /** @param {Event} event */
  async #submit(event) {
    event.preventDefault();
    const typed = this.#input.value;
    // Pasted text brings tabs, and marks that would turn the text beside it round.
    const text = typed.replace(/[\u202a-\u202e\u2066-\u2069]/g, "").replace(/[\p{Cc}\s]+/gu, " ").trim();
    if (text === "") return;
    this.#input.value = "";
    this.#sent();
    try {
      await this.#deliver(text);
    } catch (problem) {
      this.#input.value = `${typed} ${this.#input.value}`.trim();
      fill(this.#fault, withCode(/** @type {Error} */ (problem).message));
    }
  }

  /** @param {string} text */
  async #deliver(text) {
    const [, word, rest] = text.match(/^\/([a-z]+)\b ?(.*)$/i) ?? [];
    const shortcut = SHORTCUTS.get(word?.toLowerCase());
    if (shortcut && rest) return shortcut.run(this.#table, rest);
    if (word) throw new Error(`A line that starts with a slash is a command, such as \`${EXAMPLE}\`.`);
    const excess = [...text].length - MOST_CHARACTERS;
    if (excess > 0) throw new Error(`A message may have ${MOST_CHARACTERS} characters, and this has ${excess} more.`);
    return this.#table.send({ type: "say", text }, { quiet: true });
  }
}
