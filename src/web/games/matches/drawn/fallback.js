// A game with no `screen`: its view as JSON, and a box for each move's arguments.

import { el } from "../../../lib/dom.js";
import { toast } from "../../../lib/toast.js";
import { jsonBox } from "../parts.js";

/**
 * @param {unknown} view
 * @param {string[]} moves
 * @param {import("./inputs.js").Inputs} inputs
 * @param {import("./drawing.js").Play | null} play
 */
export function fallback(view, moves, inputs, play) {
  /** @param {string} move */
  const form = (move) => {
    /** @param {SubmitEvent} event */
    const onsubmit = (event) => {
      event.preventDefault();
      try {
        play?.(move, JSON.parse(String(inputs.read([move])[move]).trim() || "{}"));
      } catch {
        toast('That is not JSON. Write arguments like {"count": 2}, or leave the box empty.', "bad");
      }
    };
    const box = inputs.field({ input: "text", name: move, label: `Arguments of ${move}, as JSON` }, String);
    return el("form", { class: "move-form", onsubmit }, box, el("button", { "data-key": `move ${move}` }, move));
  };
  return el("div", { class: "stack" }, jsonBox(view, "Your view"), play && moves.map(form));
}
