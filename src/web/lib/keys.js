// What each key does in a game.

import { options, setOptions } from "./options.js";

export class Keys {
  #game;

  /**
   * @param {string} game The name under which the player's changes are kept.
   * @param {Record<string, [words: string, key: string]>} actions Each action's words and default key. A key is a
   *   `KeyboardEvent.code`, so that WASD keeps its place on any layout, or "Ctrl+" and a letter.
   */
  constructor(game, actions) {
    this.#game = game;
    this.actions = actions;
  }

  /**
   * The action that a key press or release stands for, if any. Shift is left for the caller to read.
   * @param {KeyboardEvent} event
   */
  actionOf(event) {
    if (event.altKey && event.type === "keydown") return undefined;
    return Object.keys(this.actions).find((action) => this.#keyFor(action) === keyOf(event));
  }

  /**
   * Gives `action` the pressed key. Any other action of this game that had it gets the one that this frees.
   * @param {string} action
   * @param {KeyboardEvent} event
   * @returns {string | undefined} That other action.
   */
  rebind(action, event) {
    const holder = this.actionOf(event);
    const swapped = holder && { [`${this.#game}.${holder}`]: this.#keyFor(action) };
    setOptions({ keys: { ...options.keys, ...swapped, [`${this.#game}.${action}`]: keyOf(event) } });
    return holder === action ? undefined : holder;
  }

  /**
   * An action's key as it is printed on a keyboard.
   * @param {string} action
   */
  label(action) {
    const key = this.#keyFor(action);
    return { Equal: "+", Minus: "−" }[key] ?? key.replace(/^(Key|Digit|Arrow)/, "");
  }

  /** @param {string} action */
  #keyFor(action) {
    return options.keys[`${this.#game}.${action}`] ?? this.actions[action][1];
  }
}

/** @param {KeyboardEvent} event */
function keyOf(event) {
  // A release counts whatever is held by then, or scrolling would never stop.
  const chord = event.type === "keydown" && (event.ctrlKey || event.metaKey);
  return chord ? `Ctrl+${event.key.toUpperCase()}` : event.code;
}
