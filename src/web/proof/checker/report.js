// What a check found, in words and charts.

import { el } from "../../lib/dom.js";
import { counted, sentence } from "../../lib/words.js";
import { drawsLine, witnessesOfDraw, witnessesOfLog } from "./witnesses.js";

/** @typedef {import("./worker.js").Outcome} Outcome */
/** @typedef {import("/assets/astragal/src/index.js").Report} Report */
/** @typedef {import("../../lib/dom.js").Child} Child */

/**
 * @param {Outcome} outcome
 * @param {import("./worker.js").Job} job
 * @returns {[import("../verdict.js").Verdict, string, string]} The verdict, its headline and its detail.
 */
export function verdictOn({ kind, verified, report, fault, obstacle = "" }, { key, kept, witness }) {
  const subject = kind === "export" ? "log" : "receipt";
  if (fault) return ["false", `This ${subject} is invalid${fault.seq === null ? "" : ` at event ${fault.seq}`}`, sentence(fault.reason)];
  if (!verified && !report) return ["unavailable", "Not checked", sentence(obstacle)];
  const proved = report
    ? `All ${counted(report.events, "event")} follow the rules${kept.length > 0 ? `, and agree with ${counted(kept.length, "kept file")}` : ""}.`
    : `Event ${verified?.seq} is in the signed log${verified?.roll ? ", and its dice fall the same when rolled again" : ""}.`;
  const shared = witness ? ` No draw lacks that witness's share${report ? " once it is required" : ""}.` : "";
  const unpinned = key === null ? " But you gave no key, so this does not show who signed it." : "";
  const unused = verified && kept.length > 0 ? " Your kept files were not used: only an export can be held to them." : "";
  const warnings = (report ?? verified)?.warnings.length ?? 0;
  return ["true", `This ${subject} is valid${warnings > 0 ? `, with ${counted(warnings, "warning")}` : ""}`, proved + shared + unpinned + unused];
}

/** @param {Outcome} outcome */
export function reportOn({ verified, report, fault }) {
  if (verified) return receiptPanels(verified);
  if (report) return logPanels(report);
  if (!fault || !(fault.signed || fault.expected || fault.found)) return [];
  const signed = fault.signed && el("p", {}, "The server's key signed this, so a damaged file cannot explain it. Keep the file as evidence.");
  return [panel("What is wrong", factList({ Expected: code(fault.expected), Found: code(fault.found) }), signed)];
}

/** @param {NonNullable<Outcome["verified"]>} verified */
function receiptPanels({ story, warnings, origin, seq, actor, event, key, key_pinned }) {
  const facts = { Game: code(origin), Event: seq, "Sent by": actor === 0 ? "The server" : `Player ${actor}`, When: moment(event.time) };
  const limit = "A receipt does not show that the game's rules allowed the move, or that a reveal opens the right seal. An export does.";
  return [
    warningPanel(warnings),
    panel("What happened", el("ul", { class: "plain told" }, story.map((line) => el("li", {}, el("bdi", {}, line))))),
    event.draw && panel("Witnesses", ...witnessesOfDraw(event)),
    panel("Report", factList({ ...facts, Key: keyFact(key, key_pinned) }), el("small", {}, limit)),
  ];
}

/** @param {Report} report */
function logPanels(report) {
  const { name, origin, events, key, key_pinned, state_hash, checkpoint, warnings, players, people, chance } = report;
  const facts = {
    Name: el("bdi", {}, name),
    Game: code(origin),
    Events: events.toLocaleString("en"),
    Key: keyFact(key, key_pinned),
    "State hash": code(state_hash),
    Checkpoint: el("pre", {}, code(checkpoint)),
  };
  /** @param {Report["warnings"][number]} warning */
  const worded = ({ message, count, events: first }) => `${message} (${counted(count, "event")}: ${first.join(", ")}${count > first.length ? ", …" : ""})`;
  return [
    warningPanel(warnings.map(worded)),
    panel("Report", factList(facts)),
    panel("Witnesses", witnessesOfLog(report)),
    panel("Players", el("ul", { class: "plain rows" }, players.map(playerItem))),
    people.length > 0 && panel("People", el("ul", { class: "plain rows" }, people.toSorted(byName).map(personItem))),
    chance.dice.tested > 1 && panel("Chance", el("p", {}, chanceOf(chance))),
  ];
}

/** @type {(one: {name: string}, other: {name: string}) => number} */
const byName = (one, other) => one.name.localeCompare(other.name);

/** @param {Report["chance"]} chance */
function chanceOf({ rollers, dice }) {
  /** @type {(tests: typeof dice, kind: string) => string} */
  const outcome = ({ tested, uneven, expected }, kind) => `${uneven} of ${tested} ${kind}, where chance alone would give about ${expected.toFixed(1)}`;
  return `Fair dice fail one test in twenty. Uneven results here: ${outcome(rollers, "by person")}; ${outcome(dice, "by person and size of die")}.`;
}

/** @param {Report["people"][number]} report */
function personItem({ name, former_names, account, sender, sender_name, rolls, draws, dice, fit }) {
  const former = former_names.length > 0 && ["; once called ", el("bdi", {}, former_names.join(", "))];
  return el(
    "li",
    { class: "titled" },
    el("h3", {}, el("bdi", {}, name), el("small", {}, " sent by ", el("bdi", {}, sender_name), `, player ${sender}`)),
    el("p", {}, counted(rolls, "roll"), account !== null && ["; account ", code(account)], former, "."),
    drawsLine(draws),
    throwsOf(dice, fit),
  );
}

/**
 * @param {Report["players"][number]["dice"]} dice
 * @param {Report["players"][number]["fit"]} fit
 */
function throwsOf(dice, fit) {
  return dice.length > 0 && [el("p", { class: "muted" }, luckOf(fit)), el("div", { class: "charts" }, dice.map(dieChart))];
}

/** @param {Report["players"][number]} report */
function playerItem({ player, name, public_key, commands, rolls, draws, dice, fit }) {
  const signing = public_key ? ["all signed with the key ", code(public_key)] : "none signed, so the operator could have sent them";
  return el(
    "li",
    { class: "titled" },
    el("h3", {}, el("bdi", {}, name), el("small", {}, ` player ${player}`)),
    el("p", {}, `${counted(commands, "command")}, ${counted(rolls, "roll")}; `, signing, "."),
    drawsLine(draws),
    throwsOf(dice, fit),
  );
}

/** @param {Report["players"][number]["fit"]} fit */
function luckOf(fit) {
  if (!fit) return "Too few throws to test against the odds.";
  const percent = fit.p_value * 100;
  const opening = "Fair dice fall at least this unevenly";
  if (percent < 0.1) return `${opening} under 0.1% of the time, which is suspicious: see who chose the seeds, and who holds the key.`;
  if (percent < 5) return `${opening} ${percent.toFixed(1)}% of the time, which is unusual, but happens to one player in twenty.`;
  return `${opening} ${percent.toFixed(0)}% of the time, so this is ordinary luck.`;
}

/** @param {{sides: number, counts: number[]}} die */
function dieChart({ sides, counts }) {
  const [most, throws] = [Math.max(...counts), counts.reduce((sum, count) => sum + count)];
  const titles = counts.map((count, face) => `${face + 1}: ${counted(count, "time")}`);
  const bars = counts.map((count, face) => el("span", { title: titles[face], style: { height: `${(100 * count) / most}%` } }));
  return el(
    "figure",
    {},
    el("div", { role: "img", "aria-label": `How often each face came up. ${titles.join(", ")}` }, bars),
    el("figcaption", {}, el("strong", {}, `d${sides}`), el("small", {}, ` ${counted(throws, "throw")}`)),
  );
}

/** @param {string[]} warnings */
function warningPanel(warnings) {
  return warnings.length > 0 && panel("Warnings", el("ul", { class: "warnings" }, warnings.map((warning) => el("li", {}, sentence(warning)))));
}

/** @type {(key: string, isPinned: boolean) => Child} */
const keyFact = (key, isPinned) => [code(key), " ", el("span", { class: `badge ${isPinned ? "good" : "brass"}` }, isPinned ? "yours" : "came with the data")];

/** @param {string | undefined} text */
function code(text) {
  return text ? el("code", {}, text) : undefined;
}

/** @param {Record<string, Child>} facts */
function factList(facts) {
  const known = Object.entries(facts).filter(([, fact]) => fact !== undefined);
  return known.length > 0 && el("dl", { class: "facts" }, known.map(([name, fact]) => [el("dt", {}, name), el("dd", {}, fact)]));
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export function panel(title, ...content) {
  return el("section", { class: "panel stack", "aria-label": title }, el("h2", {}, title), ...content);
}

/** @param {number} time Unix milliseconds, as the server claimed them. */
export function moment(time) {
  return new Date(time).toJSON()?.replace(/T(.*)\..*/, " $1 UTC") ?? "an impossible time";
}
