// The verdict on a check, in a headline and a few sentences.

import { counted, sentence } from "../../lib/words.js";

/** @import { Report, Verified } from "/assets/astragal/src/index.js" */
/** @import { Verdict } from "../verdict.js" */
/** @import { Job, Outcome } from "./worker.js" */

/**
 * @param {Outcome} outcome
 * @param {Job} job
 * @returns {[verdict: Verdict, headline: string, detail: string]}
 */
export function verdictOn({ kind, verified, report, fault, obstacle = "" }, job) {
  const subject = kind === "export" ? "log" : "receipt";
  if (fault) {
    const place = fault.seq === null ? "" : ` at event ${fault.seq}`;
    return ["false", `This ${subject} is invalid${place}`, sentence(fault.reason)];
  }
  const valid = report ?? verified;
  if (!valid) return ["unavailable", "Not checked", sentence(obstacle)];

  const warned = valid.warnings.length > 0 ? `, with ${counted(valid.warnings.length, "warning")}` : "";
  const sentences = [
    report && provedOfLog(report, job),
    verified && provedOfReceipt(verified),
    job.witness && `No draw lacks that witness's share${report ? " once it is required" : ""}.`,
    job.key === null && "But you gave no key, so this does not show who signed it.",
    verified && job.kept.length > 0 && "Your kept files were not used: only an export can be held to them.",
  ];
  return ["true", `This ${subject} is valid${warned}`, sentences.filter(Boolean).join(" ")];
}

/**
 * @param {Report} report
 * @param {Job} job
 */
function provedOfLog({ events }, { kept }) {
  const agreement = kept.length > 0 ? `, and agree with ${counted(kept.length, "kept file")}` : "";
  return `All ${counted(events, "event")} follow the rules${agreement}.`;
}

/** @param {Verified} verified */
function provedOfReceipt({ seq, roll }) {
  return `Event ${seq} is in the signed log${roll ? ", and its dice fall the same when rolled again" : ""}.`;
}
