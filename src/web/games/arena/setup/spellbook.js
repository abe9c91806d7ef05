// The session's spellbook: reading it and downloading it.

import { busyButton } from "../../../lib/controls.js";
import { el } from "../../../lib/dom.js";
import { download } from "../../../lib/share.js";
import { showProblem } from "../../../lib/toast.js";
import { counted, listed } from "../../../lib/words.js";
import { openWide } from "../parts.js";
import { openUpload } from "./upload.js";

/** @import {Arena} from "../screen.js" */
/** @import {View} from "../wire.js" */

/**
 * @param {Arena} arena
 * @param {View["spellbook"]} spellbook
 */
export function spellbookPanel(arena, { spells, monsters = [], classes = [] }) {
  const { build, table } = arena;
  const read = () => openWide("Spellbook", build.book.browser((id) => build.book.card(id)));
  const save = async () => {
    const book = await table.get("arena/spellbook");
    download("spellbook.json", new Blob([JSON.stringify(book, null, 2)]));
  };
  const buttons = [
    el("button", { class: "small", "data-key": "read", onclick: read }, "Read"),
    busyButton({ class: "small", "data-key": "download" }, "Download", () => save().catch(showProblem)),
    table.canHost && el("button", { class: "small", "data-key": "upload", onclick: () => openUpload(arena) }, "Upload…"),
  ];
  const sizes = [counted(spells, "spell"), counted(monsters.length, "monster"), counted(classes.length, "class", "classes")];
  const offer = table.canHost && " Bring your own as a spreadsheet, an SQL dump or JSON.";
  const about = el("p", { class: "muted" }, `${listed(sizes)}.`, offer);
  return el("section", { class: "panel stack" }, el("h2", {}, "Spellbook"), about, el("div", { class: "row" }, buttons));
}
