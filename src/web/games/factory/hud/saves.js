// The save screen. Play is always saved; a save here is a named point to come back to.

import { confirm, openDialog } from "../../../lib/dialog.js";
import { el } from "../../../lib/dom.js";
import { toast } from "../../../lib/toast.js";
import { askToLoad, factsOf, listed } from "../saves.js";
import { playTime, stageOf } from "../words.js";
import { live } from "./live.js";

/** @import {Listed} from "../saves.js" */
/** @import {Game} from "../screen.js" */

/** @param {Game} game */
export function openSaves(game) {
  const list = live(el("ul", { class: "plain stack" }), () => listed(game.feed.state), (saves) => {
    if (saves.length === 0) return el("li", { class: "muted" }, "No save points yet.");
    return saves.map((save) => row(game, save, () => dialog.close()));
  });
  const note = "Play is always saved. Name this moment, and the host can bring everyone back to it.";
  const dialog = openDialog("Saves", [el("p", { class: "muted" }, note), game.builder.mayEdit && form(game), list], {
    wide: true,
  });
  // A phone's keyboard would cover the list.
  if (!game.builder.isTouch) dialog.querySelector("input")?.select();
}

/** @param {Game} game */
function form({ table, feed }) {
  const value = `${stageOf(feed.state)} at ${playTime(feed.state.tick)}`;
  const input = el("input", { class: "grow", "aria-label": "Name of the save", required: true, maxlength: 64, value });
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const name = input.value.trim();
    const old = feed.state.saves.find((save) => save.name === name);
    // The server refuses to replace another player's, in words.
    if (old && (table.isHost || old.player === table.me?.player)) {
      const loss = `“${name}”, saved by ${table.nameOf(old.player)}: ${factsOf(old)}`;
      if (!(await confirm("Replace this save?", "It cannot be brought back.", "Replace", [loss]))) return;
    }
    await table.send({ type: "save_game", name });
    toast(`Saved as “${name}”.`, "good");
  };
  return el("form", { class: "row", onsubmit }, input, el("button", { class: "primary" }, "Save"));
}

/** @param {Game} game @param {Listed} save @param {() => void} close */
function row({ table }, save, close) {
  const { name, isEarlier } = save;
  const facts = `${factsOf(save)} · ${table.nameOf(save.player)}`;
  const load = async () => {
    const command = await askToLoad(save);
    if (command) await table.send(command).then(close);
  };
  const forget = async () => {
    if (await confirm(`Delete “${name}”?`, "It cannot be brought back.", "Delete", [facts])) await table.send({ type: "delete_save", name });
  };
  return el(
    "li",
    { class: "factory-card" },
    el("div", { class: "grow" }, el("h3", {}, name), el("small", {}, facts)),
    table.canHost && el("button", { "aria-label": `Load ${name}`, onclick: load }, "Load"),
    table.canHost && !isEarlier && el("button", { class: "quiet", "aria-label": `Delete ${name}`, onclick: forget }, "Delete"),
  );
}
