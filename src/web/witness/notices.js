// What this browser's witness has to say about one game. Any of a player's tabs may be the one to learn it, so all read
// it from storage.

import { load, save } from "../lib/storage.js";

/**
 * @typedef {object} Notice
 * @property {"without" | "set aside" | "missed" | "blamed" | "unsettled" | "restored" | "alarm"} kind
 * @property {number} seq The latest event that it is about.
 * @property {number} count How many it is about.
 * @property {number} [actor] Whose draws went without the witness.
 * @property {string} [reason]
 * @property {string} [evidence]
 */

/** @type {(one: Notice, other: Notice) => boolean} */
const isAlike = (one, other) => one.kind === other.kind && one.actor === other.actor;

export class Notices {
  #id;
  #changed;
  /** @type {Set<number | undefined>} A bot never asks for this tab, so each such player need be dismissed only once. */
  #excused = new Set();

  /**
   * @param {string} id The session's.
   * @param {() => void} changed
   */
  constructor(id, changed) {
    this.#id = id;
    this.#changed = changed;
  }

  /** @returns {Notice[]} */
  get all() {
    return load(`witness-notices.${this.#id}`, []);
  }

  /** @returns {string[]} It outlasts its notice. */
  get evidence() {
    return load(`witness-evidence.${this.#id}`, []);
  }

  /** @param {Notice} notice */
  add({ evidence, ...notice }) {
    if (evidence && !this.evidence.includes(evidence)) save(`witness-evidence.${this.#id}`, [...this.evidence, evidence]);
    const earlier = this.all.find((other) => isAlike(notice, other));
    if (notice.kind === "without" && this.#excused.has(notice.actor)) return;
    if (earlier?.seq === notice.seq) return this.#changed();
    this.#keep([...this.all.filter((other) => !isAlike(notice, other)), { ...notice, count: notice.count + (earlier?.count ?? 0) }]);
  }

  /** @param {Notice} notice */
  dismiss(notice) {
    if (notice.kind === "without") this.#excused.add(notice.actor);
    this.#keep(this.all.filter((other) => !isAlike(notice, other)));
  }

  /** @param {Notice[]} notices */
  #keep(notices) {
    save(`witness-notices.${this.#id}`, notices.length > 0 ? notices : null);
    this.#changed();
  }
}
