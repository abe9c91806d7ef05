// Where this tab's witness speaks up, whichever screen the player is on.

import { el, fill } from "../lib/dom.js";
import { download } from "../lib/share.js";
import { toast } from "../lib/toast.js";
import { sentence } from "../lib/words.js";
import { MEANINGS, witnessesOf } from "./words.js";

/** @import { LogEvent, Table } from "../lib/table.js" */
/** @import { Notice } from "./notices.js" */

/** These have innocent causes more often than not. */
const MILD = ["without", "set aside", "missed"];

/**
 * @param {Table} table
 * @param {HTMLElement} banner
 */
export function showWitnessNotices(table, banner) {
  let shown = "";
  const show = () => {
    const [notices, waiting] = [table.witness.notices.all, waitingWords(table)];
    // Presence changes often, and filling the banner again would take the focus from its buttons.
    if (shown === (shown = JSON.stringify([notices, waiting]))) return;
    const link = el("a", { class: "button small", href: `#/play/${table.id}/players` }, "Witnesses");
    fill(banner, waiting && el("div", { class: "row warning mild" }, el("p", {}, waiting), link), notices.map((notice) => row(notice, table)));
  };
  table.witness.onChange(show);
  table.onEvent((event) => announce(event, table));
  show();
}

/** @param {Table} table */
export function saveEvidence({ witness }) {
  download("evidence.jsonl", new Blob(witness.notices.evidence.map((line) => `${line}\n`)));
}

/** @param {Table} table */
function waitingWords(table) {
  const away = table.witness.presence.required.filter(({ present }) => !present);
  const names = away.map(({ player, key }) => (player === null ? `key ${key.slice(0, 8)}` : table.nameOf(player)));
  return names.length > 0 && !table.info.closed && `Draws wait until a required witness is back: ${names.join(", ")}.`;
}

/**
 * @param {LogEvent} event
 * @param {Table} table
 */
function announce(event, table) {
  const { standing, text } = witnessesOf(event, ({ player }) => table.nameOf(player));
  // The sender's witness and the one that is blamed learn it from their news, and say more.
  const isTold = (event.actor === table.me?.player && table.witness.isPresent) || event.witnessed?.missed.some(({ key }) => key === table.witness.key);
  if (standing === "missed" && !isTold) toast(`#${event.seq}: ${text}. ${MEANINGS.missed}`, "bad");
}

/**
 * @param {Notice} notice
 * @param {Table} table
 */
function row(notice, table) {
  const { kind } = notice;
  /** @type {(words: string, onclick: () => void) => HTMLElement} */
  const button = (words, onclick) => el("button", { class: "small", onclick }, words);
  return el(
    "div",
    { class: `row warning${MILD.includes(kind) ? " mild" : ""}` },
    el("p", {}, wordsFor(notice, table)),
    ["alarm", "restored"].includes(kind) && button("Save the evidence", () => saveEvidence(table)),
    kind === "alarm"
      ? [button("Try again", () => table.witness.resume({ newKey: false })), button("Use a new key", () => table.witness.resume({ newKey: true }))]
      : button("Dismiss", () => table.witness.notices.dismiss(notice)),
  );
}

/**
 * @param {Notice} notice
 * @param {Table} table
 */
function wordsFor({ kind, seq, count, actor = 0, reason = "" }, table) {
  const times = count > 1 ? ` That has happened ${count} times.` : "";
  const words = {
    without: `${table.nameOf(actor)} drew #${seq} without your witness, though your tab was present.${times}`,
    "set aside": `The draw after #${seq} went without your share, since another witness is logged as late. The server may have picked its result.${times}`,
    missed: `The log says that your tab missed the draw after #${seq}.${times} If it was awake and online, the server never asked it.`,
    blamed: `Your tab answered for the draw after #${seq}, but is logged as missing.${times} A slow connection can do that, and so can a server that disliked the result.`,
    unsettled: `Your tab answered for the draw after #${seq}, and a minute later the server had not shown it.`,
    restored: `A restore took back moves that your tab had seen, so the server had a second try at their draws.${times}`,
    alarm: `Your tab has stopped witnessing. ${sentence(reason)}`,
  };
  return words[kind];
}
