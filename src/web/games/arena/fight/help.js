// The controls, and as much of the rules as a first fight needs.

import { openDialog } from "../../../lib/dialog.js";
import { el } from "../../../lib/dom.js";
import { keys } from "../keys.js";

export function openHelp() {
  const key = (/** @type {string} */ action) => el("kbd", {}, keys.label(action));
  const [escape, enter] = ["Esc", "Enter"].map((name) => el("kbd", {}, name));
  const byFinger = [
    ["Tap a cell once to see what would happen, and again to act. A dotted cell is a walk."],
    ["To cast, pick a spell and tap a lit cell; a crossed one is out of sight or taken. Tap the spell again to put it down."],
    ["Drag the board to look around, and pinch to zoom. A fighter's card at the top shows where it stands."],
  ];
  const byMouse = [
    ["To walk, click a dotted cell. To cast, pick a spell and click a lit cell; a crossed one is out of sight or taken."],
    ["Point before you click, to see the zone and what it would cost each fighter."],
    [key("spell_1"), " to ", key("spell_8"), " pick a spell, and ", escape, " puts it down. ", key("end_turn"), " ends the turn."],
    ["The arrow keys move the cursor, ", key("next_target"), " jumps to the next fighter, and ", enter, " walks or casts."],
  ];
  const points = [
    ["Each turn refills your action points (AP), which pay for spells, and your movement points (MP). The last team standing wins."],
    ...(matchMedia("(pointer: coarse)").matches ? byFinger : byMouse),
    ["A zone spares nobody: not your friends, and not you. A dashed cell is hit only on a critical."],
  ];
  openDialog("How to fight", points.map((words) => el("p", {}, words)));
}
