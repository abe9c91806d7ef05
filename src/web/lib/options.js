// The player's preferences.

import { Handlers } from "./handlers.js";
import { load, save } from "./storage.js";

const DEFAULTS = {
  /** Volumes go from 0 to 1. */
  music: 0.4,
  effects: 0.7,
  /** Whether colours are also shown as letters. */
  letters: false,
  reducedMotion: matchMedia("(prefers-reduced-motion: reduce)").matches,
  /** Whether to use the system's notifications, once the browser allows them. */
  notifies: true,
  /**
   * The other hosts from which the player has agreed to load pictures.
   * @type {string[]}
   */
  pictureHosts: [],
  /**
   * Rebound keys, by "game.action". An empty key is none.
   * @type {Record<string, string>}
   */
  keys: {},
};

/**
 * Always current. Change it with `setOptions`.
 * @type {Readonly<typeof DEFAULTS>}
 */
export const options = { ...DEFAULTS, ...load("options", {}) };

const watchers = new Handlers();

/** @param {Partial<typeof DEFAULTS>} changes */
export function setOptions(changes) {
  Object.assign(options, changes);
  save("options", { ...load("options", {}), ...changes });
  watchers.call();
}

/**
 * Calls `watcher` after each change, until the returned function is called.
 * @param {() => void} watcher
 */
export function onOptions(watcher) {
  return watchers.add(watcher);
}
