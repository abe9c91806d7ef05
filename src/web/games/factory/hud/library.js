// The blueprint library. It lives in this browser and serves every game.

import { confirm, openDialog, openForm } from "../../../lib/dialog.js";
import { el, field } from "../../../lib/dom.js";
import { copyText } from "../../../lib/share.js";
import { load, save } from "../../../lib/storage.js";
import { toast } from "../../../lib/toast.js";
import { counted } from "../../../lib/words.js";
import { parseBlueprint } from "../model/blueprint.js";
import { live } from "./live.js";
import { layoutPicture } from "./parts.js";

/** @import {Placement} from "../model/kinds.js" */
/** @import {Game} from "../screen.js" */
/** @typedef {{name: string, machines: Placement[]}} Entry */

const STORE = "factory.blueprints";
const entries = () => load(STORE, /** @type {Entry[]} */ ([]));
/** Counts changes, so that the open list need not read the storage at every frame. */
let edition = 0;

/** @param {Entry[]} changed */
function store(changed) {
  edition++;
  if (!save(STORE, changed)) toast("This browser's storage is full or off, so the library will not outlast the page.", "bad");
}

/** @param {string} name @param {Placement[]} machines */
function keep(name, machines) {
  if (!name) throw new Error("Give the blueprint a name.");
  if (entries().some((entry) => entry.name === name)) throw new Error(`There is a blueprint called “${name}” already.`);
  store([{ name, machines }, ...entries()]);
}

/** @param {Game} game */
export function openLibrary(game) {
  const { builder } = game;
  const { selection, clipboard } = builder;
  const nameField = () => field("Name", el("input", { name: "name", required: true, maxlength: 64 }));
  const keepCopied = () =>
    openForm("Keep this blueprint", nameField(), "Keep", async ({ name }) => {
      keep(name.trim(), selection || !clipboard ? await builder.selectedBlueprint() : clipboard);
    });
  const importText = () => {
    const text = field("Machines", el("textarea", { name: "text", required: true, rows: 6 }), "The JSON that Share copies.");
    openForm("Import a blueprint", [nameField(), text], "Import", ({ name, text }) => keep(name.trim(), parseBlueprint(text)));
  };
  const list = live(el("ul", { class: "plain stack" }), () => edition, () => {
    const rows = entries().map((entry) => row(game, entry, () => dialog.close()));
    return rows.length > 0 ? rows : el("li", { class: "muted" }, "Select some machines, then keep them here under a name.");
  });
  const keeper = { class: "primary", disabled: !selection && !clipboard, onclick: keepCopied };
  const buttons = el(
    "div",
    { class: "row" },
    el("button", keeper, clipboard && !selection ? "Keep the last copy" : "Keep the selection"),
    el("button", { onclick: importText }, "Import"),
  );
  const dialog = openDialog("Blueprints", [buttons, list], { wide: true });
}

/** @param {Game} game @param {Entry} entry @param {() => void} close */
function row({ builder }, { name, machines }, close) {
  const use = () => {
    builder.holdBlueprint(machines);
    close();
  };
  const forget = async () => {
    const isSure = await confirm(`Delete “${name}”?`, "It cannot be brought back.", "Delete");
    if (isSure) store(entries().filter((entry) => entry.name !== name));
  };
  return el(
    "li",
    { class: "factory-card blueprint" },
    layoutPicture(machines),
    el("div", { class: "grow" }, el("h3", {}, name), el("small", {}, counted(machines.length, "machine"))),
    builder.mayEdit && el("button", { "aria-label": `Place ${name}`, onclick: use }, "Place"),
    el("button", { "aria-label": `Share ${name}`, onclick: () => copyText(JSON.stringify(machines)) }, "Share"),
    el("button", { class: "quiet", "aria-label": `Delete ${name}`, onclick: forget }, "Delete"),
  );
}
