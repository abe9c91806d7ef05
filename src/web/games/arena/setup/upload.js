// Loading a spellbook from a file.

import { Problem } from "../../../lib/api.js";
import { busyButton } from "../../../lib/controls.js";
import { confirm } from "../../../lib/dialog.js";
import { choice, el, field, fill } from "../../../lib/dom.js";
import { counted, messageOf, withCode } from "../../../lib/words.js";
import { openWide } from "../parts.js";
import { changesOf } from "./changes.js";

/** @import {Tagged} from "../../../lib/table.js" */
/** @import {Arena} from "../screen.js" */
/** @typedef {{line: number | null, spell: number | null, field: string | null, message: string}} Fault */
/** @typedef {{faults: Fault[], fault_count: number, lines: Record<number, string>}} Faults */

const MAX_FILE_MIB = 4;
const FORMATS = { csv: "CSV", sql: "SQL", json: "JSON" };
const BASES = { current: "The present book", builtin: "The built-in book", empty: "Nothing" };

/** @param {Arena} arena */
export function openUpload(arena) {
  const [format, base, skip] = [choice(FORMATS), choice(BASES), el("input", { type: "checkbox" })];
  const report = el("div", { class: "stack report", role: "status" });
  const [header, row] = ["id,name,lvl1", "1,Zap,3:8:0:10:20:10:150"].map((line) => el("code", {}, line));
  const onchange = () => {
    const ending = picker.files?.[0]?.name.split(".").at(-1)?.toLowerCase() ?? "";
    if (Object.hasOwn(FORMATS, ending)) format.value = ending;
    fill(report);
  };
  // Choosing the same file again, once it is mended, has to count as a change.
  const picker = el("input", { type: "file", onchange, onclick: () => (picker.value = "") });

  const upload = async () => {
    fill(report);
    try {
      const bytes = await bytesOf(picker.files?.[0]);
      const manner = { format: format.value, base: base.value, skip_invalid: skip.checked };
      fill(report, await load(arena, { type: "load_spellbook", base64: base64Of(bytes), ...manner }));
    } catch (problem) {
      fill(report, refused(problem));
    }
    report.scrollIntoView({ block: "nearest" });
  };
  const fields = [
    field("File", picker),
    el("small", {}, "The smallest book is a CSV file of two lines: ", header, " and ", row),
    el("div", { class: "pairs" }, field("Format", format), field("Add it to", base)),
    el("label", { class: "check" }, skip, "Leave faulty spells out, and load the rest"),
    el("div", { class: "row end" }, busyButton({ class: "primary" }, "Load", upload)),
    report,
  ];
  openWide("Upload a spellbook", fields);
}

/** @param {File | undefined} file */
async function bytesOf(file) {
  if (!file) throw new Error("Choose a file first.");
  if (file.size > MAX_FILE_MIB * 2 ** 20) {
    throw new Error(`A spellbook's file holds at most ${MAX_FILE_MIB} MiB, and this one is larger.`);
  }
  const content = await file.arrayBuffer().catch(() => null);
  if (!content) throw new Error("The file cannot be read, or has changed since it was chosen. Choose it again.");
  return new Uint8Array(content);
}

/**
 * The server is sent the bytes, because it knows more encodings than a guess here would.
 * @param {Uint8Array} bytes
 */
const base64Of = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

/**
 * Asks first if anything would be lost, and gives the report.
 * @param {Arena} arena
 * @param {Tagged} command
 */
async function load({ table, feed, build }, command) {
  const [present, trial] = await Promise.all([table.get("arena/spellbook"), table.dryRun(command)]);
  const { losses, arriving, kept } = changesOf(present, trial.command);
  const advice = "This cannot be undone. To keep a copy of the present book, cancel and download it.";
  if (losses.length > 0 && !(await confirm("Replace part of the spellbook?", advice, "Replace", losses))) {
    return [el("p", {}, "Nothing was loaded.")];
  }
  const had = build.spells.filter((id) => kept.has(id));
  const { event, notices } = await feed.send(command, { quiet: true });
  const picker = build.adopt(arriving, had);
  const adoption = `Only the class “${picker}” can take the new spells. Your fighter now has that class, with them in hand.`;
  const warnings = notices.map(({ message }) => el("li", {}, "Warning: ", withCode(message)));
  return [
    el("p", { class: "loaded" }, `✓ Loaded. The book now has ${counted(event.outcomes[0].spells, "spell")}.`),
    picker && el("p", {}, adoption),
    notices.length > 0 && el("ul", { class: "plain rows", "aria-label": "Warnings" }, warnings),
  ];
}

/** @param {unknown} problem */
function refused(problem) {
  if (!(problem instanceof Problem && problem.code === "bad_spellbook")) {
    return [el("p", { class: "fault" }, messageOf(problem))];
  }
  const { faults, fault_count, lines } = /** @type {Faults} */ (problem.facts);
  const items = faults.map(({ line, spell, field: column, message }) => {
    const place = [line && `Line ${line}`, spell !== null && `spell ${spell}`, column].filter(Boolean).join(", ");
    const quote = line !== null && line in lines && el("code", { class: "quote" }, lines[line]);
    return el("li", { class: "titled" }, el("span", {}, place && el("b", {}, `${place}: `), withCode(message)), quote);
  });
  const listed = fault_count > faults.length ? ` These are the first ${faults.length}.` : "";
  return [
    el("p", { class: "fault" }, `Nothing was loaded: the file has ${counted(fault_count, "fault")}.${listed}`),
    el("ul", { class: "plain rows", "aria-label": "Faults" }, items),
  ];
}
