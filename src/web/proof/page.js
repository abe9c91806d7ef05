// Checks the event that the server has rendered, and says what it found.

import { el, fill } from "../lib/dom.js";
import { ownServer } from "../lib/package.js";
import { seats } from "../lib/seats.js";
import { SERVER } from "../lib/server.js";
import { sentence, withCode } from "../lib/words.js";
import { address } from "./address.js";
import { Inspection } from "./checks.js";
import { retell } from "./retell.js";
import { conclude, signOf } from "./verdict.js";

const { session, seq, token } = address;
const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const verdict = part("verdict");

/** @param {import("./checks.js").Finding} finding */
function findingItem({ passed, title, detail }) {
  const heading = el("strong", {}, el("span", { class: "unseen" }, passed ? "Passed: " : "Failed: "), title);
  const words = el("div", { class: "titled" }, heading, el("span", { class: "muted" }, withCode(detail)));
  return el("li", { class: passed ? "passed" : "failed" }, signOf(passed ? "true" : "false"), words);
}

async function inspect() {
  const pinned = seats()[session]?.key;
  const server = ownServer({ key: pinned ?? part("key").textContent ?? "", retries: 1 });
  const inspection = new Inspection(server.session(session, { token }));
  await inspection.run(Number(seq));
  const { findings, limits, warnings } = inspection;
  limits.push("Players' names, the clock, and the other events that this page links to. Those are the server's word.");
  if (!pinned) {
    limits.push("That the key under “For experts” is this server's usual one. A player can compare it with theirs.");
  }
  if (SERVER === location.origin) {
    limits.push("That this page's own code is honest, since the same server sent it. “For experts” has a way to check without it.");
  }

  fill(part("findings"), findings.map(findingItem));
  fill(part("limits"), limits.map((limit) => el("li", {}, limit)));
  part("report").hidden = false;

  const failed = findings.find(({ passed }) => !passed);
  const { subject } = verdict.dataset;
  if (failed) return conclude(verdict, "false", `Do not trust this ${subject}`, failed.detail);
  // The server's own account has been checked too, so it can stay if this fails.
  await retell(inspection).catch(() => {});
  const { witnesses } = inspection;
  const headline = `This ${subject} checks out${witnesses?.standing === "missed" ? ", but a witness missed it" : ""}`;
  const sentences = [
    `Your browser has just made ${findings.length} checks, and all passed.`,
    witnesses?.summary,
    ...warnings.map((warning) => sentence(`but ${warning}`)),
  ];
  conclude(verdict, "true", headline, sentences.filter(Boolean).join(" "));
}

fill(verdict, "Checking…");
inspect().catch((error) => conclude(verdict, "unavailable", "Not checked", sentence(error.message)));
