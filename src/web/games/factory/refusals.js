// The factory's refusals in a player's words.

import { describe } from "./model/items.js";
import { KINDS } from "./model/kinds.js";

/** @type {import("../../lib/refusals.js").Refusals} */
export const refusals = {
  machine_locked: ({ kind, chapter }) => `${KINDS[/** @type {keyof typeof KINDS} */ (kind)]?.name ?? "That machine"} is unlocked by finishing chapter ${chapter}.`,
  out_of_bounds: "That is off the map.",
  tile_occupied: "Another machine is in the way.",
  no_deposit: "A miner must stand on a deposit.",
  too_many_machines: ({ limit, of }) => `A factory holds at most ${limit} ${of}. Remove some first.`,
  invalid_setting: "That machine has no such setting.",
  invalid_path: "A belt cannot be laid along that path.",
  hub_fixed: "The hub cannot be changed.",
  no_machine: "There is no machine there.",
  nothing_to_undo: "There is nothing left to undo.",
  undo_conflict: "Another player has changed that since.",
  max_tier: "That upgrade is at its last tier.",
  upgrade_locked: ({ chapter }) => `That tier opens when chapter ${chapter} is finished.`,
  not_enough_shapes: ({ shape, need, have }) => `The hub has collected ${have} of the ${need} that this tier costs${shape ? `: ${describe(shape)}` : ""}.`,
  clock_not_manual: "This factory runs in real time, and cannot be moved on by hand.",
  clock_not_realtime: "This game's clock moves only when you advance it.",
  already_paused: "The factory is paused already.",
  not_paused: "The factory is running already.",
  too_much_work: "This factory is too large to run for so long at once. Take a shorter step.",
  too_many_saves: ({ limit }) => `A factory keeps at most ${limit} saves. Use one of their names again, or have the host delete one.`,
  no_save: "That save is gone.",
  save_taken: ({ name }) => `“${name}” is not yours to replace. Choose another name.`,
  invalid_command: (_, detail) => (detail.includes("`name`: give 1 to 64 printable") ? "Give it a name of 1 to 64 characters." : undefined),
};
