// What a check found, as the panels below its verdict.

import { el } from "../../lib/dom.js";
import { inUtc } from "../../lib/time.js";
import { counted, sentence } from "../../lib/words.js";
import { luckPanels } from "./luck.js";
import { code, factList, isolated, panel } from "./parts.js";
import { witnessesOfDraw, witnessesOfLog } from "./witnesses.js";

/** @import { Report, Verified } from "/assets/astragal/src/index.js" */
/** @import { Outcome } from "./worker.js" */

const RECEIPT_LIMIT =
  "A receipt does not show that the game's rules allowed the move, or that a reveal opens the right seal. An export does.";
const SIGNED_FAULT = "The server's key signed this, so a damaged file cannot explain it. Keep the file as evidence.";

/** @param {Outcome} outcome */
export function reportOn({ verified, report, fault }) {
  if (verified) return receiptPanels(verified);
  if (report) return logPanels(report);
  if (!fault || !(fault.signed || fault.expected || fault.found)) return [];
  const facts = factList({ Expected: code(fault.expected), Found: code(fault.found) });
  return [panel("What is wrong", facts, fault.signed && el("p", {}, SIGNED_FAULT))];
}

/** @param {Verified} verified */
function receiptPanels(verified) {
  const { story, warnings, origin, seq, actor, event } = verified;
  const lines = story.map((line) => el("li", {}, isolated(line)));
  const facts = {
    Game: code(origin),
    Event: seq,
    "Sent by": actor === 0 ? "The server" : `Player ${actor}`,
    When: inUtc(event.time),
    Key: keyFact(verified),
  };
  return [
    warningPanel(warnings),
    panel("What happened", el("ul", { class: "plain told" }, lines)),
    event.draw && panel("Witnesses", ...witnessesOfDraw(event)),
    panel("Report", factList(facts), el("small", {}, RECEIPT_LIMIT)),
  ];
}

/** @param {Report} report */
function logPanels(report) {
  const facts = {
    Name: isolated(report.name),
    Game: code(report.origin),
    Events: report.events.toLocaleString("en"),
    Key: keyFact(report),
    "State hash": code(report.state_hash),
    Checkpoint: el("pre", {}, code(report.checkpoint)),
  };
  return [
    warningPanel(report.warnings.map(warningWords)),
    panel("Report", factList(facts)),
    panel("Witnesses", witnessesOfLog(report)),
    ...luckPanels(report),
  ];
}

/** @param {Report["warnings"][number]} warning It lists only the first of its events. */
function warningWords({ message, count, events }) {
  return `${message} (${counted(count, "event")}: ${events.join(", ")}${count > events.length ? ", …" : ""})`;
}

/** @param {string[]} warnings */
function warningPanel(warnings) {
  const items = warnings.map((warning) => el("li", {}, sentence(warning)));
  return items.length > 0 && panel("Warnings", el("ul", { class: "warnings" }, items));
}

/** @param {Verified | Report} checked */
function keyFact({ key, key_pinned }) {
  const badge = key_pinned
    ? el("span", { class: "badge good" }, "yours")
    : el("span", { class: "badge brass" }, "came with the data");
  return [code(key), " ", badge];
}
