// The dialog that defines, changes or removes a macro.

import { confirm, openForm } from "../../lib/dialog.js";
import { choice, el, field } from "../../lib/dom.js";
import { offerUndo } from "../../lib/toast.js";
import { NOTATIONS } from "./notations.js";
import { definitions, sendable } from "./reading.js";

/** @typedef {import("../../lib/table.js").Table} Table */
/** @typedef {{name: string, expr: string, shared: boolean, player: number, for: string | null}} Macro */

/**
 * @param {Table} table
 * @param {Partial<Macro>} macro A new one has no name.
 * @param {string} [notation] What its roll is written in. A saved macro is in English.
 */
export function openMacro(table, { name, expr, shared }, notation = "en") {
  const verbatim = { required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const nameBox = el("input", { ...verbatim, name: "name", value: name, readonly: Boolean(name), maxlength: 33 });
  const exprBox = el("input", { ...verbatim, name: "expr", value: expr });
  const notationBox = choice(NOTATIONS, notation);
  const sharing = el("input", { type: "checkbox", checked: shared, disabled: Boolean(name) });
  const remove = async () => {
    const old = await savedAs(table, name ?? "", sharing.checked);
    if (old && !(await mayRemove(table, old))) return;
    await table.send({ type: "remove_macro", name, shared });
    dialog.close();
    if (old) offerUndo(`$${name} is removed.`, () => restore(table, old));
  };
  const fields = [
    field("Name", nameBox, "A macro called attack is rolled as $attack, or as part of $attack + 2."),
    field("Stands for", exprBox, "Changing it never changes a past roll."),
    field("Written in", notationBox, "It is saved in English, and rolls the same whatever you choose later."),
    table.isHost && el("label", { class: "check" }, sharing, "Share it with the whole table"),
    name && el("div", {}, el("button", { type: "button", class: "small danger", onclick: remove }, "Remove this macro")),
  ];
  const dialog = openForm(name ? `Edit $${name}` : "New macro", fields, "Save", async (values) => {
    const roll = await sendable(table, { expr: values.expr, notation: notationBox.value });
    const old = await savedAs(table, values.name.trim().replace(/^\$/, "").toLowerCase(), sharing.checked);
    if (old && !name && !(await confirm(`Replace $${old.name}?`, `It now stands for ${old.expr}.`, "Replace"))) {
      throw new Error(`There is already a $${old.name}. Choose another name.`);
    }
    await table.send({ type: "define_macro", name: values.name.trim(), ...roll, shared: sharing.checked }, { quiet: true });
    if (old && old.expr !== roll.expr) offerUndo(`$${old.name} no longer stands for ${old.expr}.`, () => restore(table, old));
  });
  if (name) exprBox.focus();
}

/**
 * The table's shared macro of that name, or the player's own.
 * @param {Table} table
 * @param {string} name
 * @param {boolean} shared
 */
async function savedAs(table, name, shared) {
  /** @type {Macro[]} */
  const macros = (await definitions(table)).macros;
  return macros.find((macro) => macro.name === name && macro.shared === shared && macro.player === table.me?.player && !macro.for);
}

/**
 * Asks first if other macros use this one.
 * @param {Table} table
 * @param {Macro} removed
 */
async function mayRemove(table, removed) {
  /** @type {Macro[]} */
  const macros = (await definitions(table)).macros;
  const use = new RegExp(`\\$${removed.name}\\b`, "i");
  const users = macros.filter((macro) => macro !== removed && use.test(macro.expr) && (removed.shared || macro.player === removed.player));
  const named = users.map(({ name, expr, player }) => `${player === removed.player ? "" : `${table.nameOf(player)}’s `}$${name}, which stands for ${expr}`);
  return users.length === 0 || confirm(`Remove $${removed.name}?`, "These macros use it, and may stop working:", "Remove", named);
}

/**
 * @param {Table} table
 * @param {Macro} macro
 */
function restore(table, { name, expr, shared }) {
  return table.send({ type: "define_macro", name, expr, shared });
}
