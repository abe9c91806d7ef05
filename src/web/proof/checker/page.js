// The checker, at `/check`. The server joins this file and its imports into one script, so that the page needs no other
// file. Those modules then share one scope, so no two may declare the same name.

import { el, fill } from "../../lib/dom.js";
import { conclude } from "../verdict.js";
import { CheckForm } from "./form.js";
import { reportOn } from "./report.js";
import { Runner } from "./runner.js";
import { storyPanel } from "./story.js";
import { verdictOn } from "./summary.js";

const ADVICE =
  " A server could send a dishonest checker, so save one from a server that you trust. It works offline, on any server's games.";

const runner = new Runner();
const verdictBox = el("div", { id: "verdict", class: "panel", role: "status", hidden: true });
const results = el("div", { id: "results", class: "stack" });

/** @param {import("./worker.js").Job | null} job */
function check(job) {
  runner.stop();
  delete document.documentElement.dataset.verified;
  fill(results);
  verdictBox.hidden = !job;
  if (!job) return;
  const bar = el("progress", { class: "grow", "aria-label": "Checked so far" });
  fill(verdictBox, "Checking…", bar, el("button", { class: "small", onclick: () => check(null) }, "Stop"));
  verdictBox.scrollIntoView({ block: "nearest" });
  /** @param {import("./worker.js").Outcome} outcome */
  const show = (outcome) => {
    const { story, report } = outcome;
    fill(results, reportOn(outcome), story.length > 0 && storyPanel(story, report !== undefined));
    conclude(verdictBox, ...verdictOn(outcome, job));
    verdictBox.scrollIntoView();
  };
  runner.run(job, (fraction) => (bar.value = fraction), show);
}

function masthead() {
  const isServed = location.protocol.startsWith("http");
  const src = document.querySelector("link[rel=icon]")?.getAttribute("href");
  const icon = el("img", { src, alt: "", width: 36, height: 36 });
  const keep = isServed
    ? el("a", { class: "button small", href: location.pathname, download: "astragal-check.html" }, "Save this checker")
    : el("p", { class: "muted" }, "Your own copy");
  return [
    el("header", { class: "masthead" }, el("a", { href: isServed && "/" }, icon, "Astragal"), keep),
    el("h1", {}, "Check a roll or a game"),
    el("p", { class: "muted" }, "It all happens on this device, and nothing is uploaded.", isServed && ADVICE),
  ];
}

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
fill(app, masthead(), el("main", { class: "stack" }, new CheckForm(check).element, verdictBox, results));
