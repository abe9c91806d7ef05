// Sends the player's edits one after another, so that an undo always follows what it is meant to take back.

import { Problem } from "../../../lib/api.js";
import { showProblem, toast } from "../../../lib/toast.js";
import { EFFECTS } from "../sound.js";

/** @import {Table} from "../../../lib/table.js" */
/** @import {Feed} from "../feed.js" */
/** @import {Command} from "../model/plan.js" */

export class Edits {
  #queue = Promise.resolve();
  #table;
  #feed;

  /** @param {Table} table @param {Feed} feed */
  constructor(table, feed) {
    this.#table = table;
    this.#feed = feed;
  }

  /** @param {Command} command @param {"place" | "remove"} [sound] */
  send(command, sound = "place") {
    EFFECTS[sound]();
    return this.#inTurn(() => this.#table.send(command, { quiet: true }));
  }

  /** @param {"undo" | "redo"} way */
  retrace(way) {
    void this.#inTurn(async () => {
      const edit = (await this.#feed.freshHistory())?.[way];
      if (!edit) return toast(`Nothing to ${way}.`);
      await this.#table.send({ type: "undo", edit }, { quiet: true }).catch((problem) => {
        if (problem instanceof Problem && problem.code === "undo_conflict") return this.#retraceRest(way, edit);
        throw problem;
      });
      EFFECTS.place();
    });
  }

  /** @param {"undo" | "redo"} way @param {number} edit */
  async #retraceRest(way, edit) {
    const { removed, added } = (await this.#table.send({ type: "undo_rest", edit }, { quiet: true })).event.outcomes[0];
    const done = way === "undo" ? "Undone" : "Redone";
    if (removed + added > 0) toast(`${done}, except where another player has changed it since.`);
    else toast(`Another player has changed all of that since, so it stays. The next ${way} goes on past it.`);
  }

  /** @param {() => Promise<unknown>} work */
  #inTurn(work) {
    return (this.#queue = this.#queue.then(work).then(() => {}, showProblem));
  }
}
