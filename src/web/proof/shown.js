// Compares what the page says with what its receipt proves.

import { inUtc } from "../lib/time.js";

/** @typedef {import("./checks.js").Verified} Verified */
/** @typedef {import("/assets/astragal/types/schemas.js").Roll} Roll */

/**
 * @param {Verified} verified
 * @returns {string | undefined} The first thing that the page has wrong.
 */
export function misshown({ event, roll }) {
  const list = (/** @type {string[]} */ texts) => texts.join("; ") || "none";
  for (const [name, fact] of Object.entries(factsOf(event, roll))) {
    const signed = asTexts(fact);
    const shown = textsOf(`[data-shows="${name}"]`);
    if (!same(signed, shown)) return `The ${name} on this page is ${list(shown)}, but the signed one is ${list(signed)}.`;
  }
  const post = document.querySelector('a[data-shows="post"]');
  if (post && post.getAttribute("href") !== event.command.source) return "The link to the post is not the signed one.";
  return showsDice(roll) ? undefined : "The dice on this page are not the signed ones.";
}

/**
 * Each element with `data-shows` holds one fact, under the name that a complaint gives it.
 * @param {Verified["event"]} event
 * @param {Roll | null} roll
 */
function factsOf({ seq, time, actor, draw, command, outcomes: [outcome] }, roll) {
  /** @type {(output: unknown, index: number) => boolean} */
  const stands = (_, index) => !roll?.merges?.some(([merged]) => merged === index + 1);
  const isAboutRoll = ["roll", "roll_sealed", "reveal", "amend"].includes(command.type);
  /** @type {Record<string, any>[]} */
  const [asked = {}, result = {}] = isAboutRoll ? [command, outcome] : [];
  return {
    "event number": seq,
    "player number": actor,
    time: inUtc(time),
    "draw number": draw?.nonce,
    seed: draw?.client_seed || undefined,
    secret: draw?.link,
    roll: asked.canonical,
    "typed text": asked.expr === asked.canonical ? undefined : asked.expr,
    rounding: asked.rounding === "floor" ? undefined : asked.rounding?.replaceAll("_", " "),
    label: asked.label,
    person: asked.for,
    post: asked.source,
    result: result.outputs?.filter(stands).map((/** @type {unknown} */ output) => [output].flat().join(", ")),
    "drawn face": result.outputs ? undefined : result.faces,
    "earlier event": asked.seq,
    "added amount": asked.add,
    reason: asked.note,
    "new total": result.total,
    "spell's draw": outcome?.type === "cast" ? outcome.draws : undefined,
  };
}

/** @param {Roll | null} roll */
function showsDice(roll) {
  const signed = roll?.nodes.flatMap(({ dice }) => (dice ? roll.dice.slice(dice[0], dice[1]) : [])) ?? [];
  const shown = document.querySelectorAll(".die");
  return shown.length === signed.length && signed.every((die, place) => showsDie(shown[place], die));
}

/**
 * @param {Element} shown
 * @param {Roll["dice"][number]} die
 */
function showsDie(shown, die) {
  const faces = asTexts(die.label ?? (die.rolls?.length ? die.rolls : (die.natural ?? die.value)));
  const worth = asTexts(die.value).filter((value) => !same(faces, [value]));
  const kinds = die.custom ? [die.custom] : die.sides ? [`d${die.sides}`, `${die.sides} sides`, "Fate die"] : ["value"];
  const marks = {
    "used again": die.taken_again,
    exploded: die.exploded,
    rerolled: die.rerolled,
    dropped: die.dropped,
    success: die.success,
    failure: die.failure,
    critical: die.critical === "success",
    fumble: die.critical === "failure",
  };
  const signed = [faces, worth, Object.entries(marks).flatMap(([mark, isSet]) => (isSet ? mark : []))];
  return (
    same(signed, [".face > span", ".worth span", ".mark"].map((part) => textsOf(part, shown))) &&
    kinds.includes(textsOf(".kind", shown)[0]) &&
    shown.classList.contains("spent") === Boolean(die.rerolled || die.dropped)
  );
}

/** @param {unknown} fact One value, a list of them, or nothing. */
function asTexts(fact) {
  return [fact ?? []].flat().map(visible);
}

/**
 * The page leaves out line breaks and invisible controls.
 * @param {unknown} text
 */
function visible(text) {
  return String(text).replace(/\p{Cf}/gu, "").replace(/[\p{Cc}\s]+/gu, " ").trim();
}

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export function textsOf(selector, within = document) {
  return Array.from(within.querySelectorAll(selector), (element) => visible(element.textContent));
}

/** @type {(one: unknown[], other: unknown[]) => boolean} */
const same = (one, other) => JSON.stringify(one) === JSON.stringify(other);
