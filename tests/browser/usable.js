// Checks that a screen can be used: by a finger, and with a screen reader or a keyboard.

import assert from "node:assert/strict";
import axe from "axe-core";
import { assertFits } from "./harness.js";

const FINGER_PX = 40;

/**
 * Fails if a control is smaller than a finger, or is cut off or covered wherever a finger can scroll it. While a dialog
 * is open, only its controls count. A link inside a sentence may be small.
 * @param {import("playwright-core").Page} page
 * @param {{except?: string}} [choice] A selector for controls that need not pass, such as a board's cells.
 */
export async function assertTouchable(page, { except = ":not(*)" } = {}) {
  await settled(page);
  await assertFits(page);
  assert.deepEqual(await page.evaluate(untouchable, [except, FINGER_PX]), [], "a finger cannot use these");
}

/**
 * Fails if axe-core has a serious or critical finding.
 * @param {import("playwright-core").Page} page
 */
export async function assertAccessible(page) {
  await settled(page);
  // The page's policy forbids an added script, but not one that the debugger evaluates.
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  assert.deepEqual(findings, [], "axe-core found these");
}

/**
 * Takes each animation that has an end to that end, since a box that is fading in has neither its place nor its colour.
 * @param {import("playwright-core").Page} page
 */
function settled(page) {
  return page.evaluate(() => {
    for (const animation of document.getAnimations()) if (animation.effect.getComputedTiming().endTime < Infinity) animation.finish();
  });
}

/**
 * Runs in the page.
 * @param {[except: string, least: number]} limits
 * @returns {string[]}
 */
function untouchable([except, least]) {
  const root = [...document.querySelectorAll("dialog:modal")].at(-1) ?? document.body;
  const everything = [document.documentElement, ...document.querySelectorAll("body, body *")];
  const scrolls = new Map(everything.map((box) => [box, [box.scrollLeft, box.scrollTop]]));
  const scrollBack = (boxes) => boxes.forEach((box) => box.scrollTo(...scrolls.get(box)));
  // A script can scroll these, and a finger cannot.
  const fixed = everything.filter((box) => /hidden/.test(getComputedStyle(box).overflowY));
  const isInSentence = (link) =>
    getComputedStyle(link).display === "inline" && [...link.parentNode.childNodes].some((node) => node instanceof Text && node.data.trim());

  const faultOf = (control) => {
    const target = (control.matches("[type=checkbox], [type=radio], [type=file]") && control.labels[0]) || control;
    target.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    scrollBack(fixed);
    const { left, top, width, height } = target.getBoundingClientRect();
    if (Math.min(width, height) < least - 0.5) return `is ${Math.round(width)} by ${Math.round(height)}`;
    for (const [across, down] of [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]]) {
      const hit = document.elementFromPoint(left + across * width, top + down * height);
      if (!hit || (hit !== target && hit.contains(target))) return "is cut off";
      if (!target.contains(hit) && !hit.closest(".toasts")) return `is covered by ${hit.tagName}.${hit.getAttribute("class")}`;
    }
    return null;
  };

  const faults = [...root.querySelectorAll("a[href], button, input, select, textarea, summary, [role=button], [role=tab]")]
    .filter((control) => control.checkVisibility({ visibilityProperty: true }) && !control.closest(`[inert], .unseen, ${except}`))
    .filter((control) => !(control.matches("a") && isInSentence(control)))
    .flatMap((control) => {
      const fault = faultOf(control);
      return fault ? [`${control.tagName} "${control.ariaLabel ?? (control.textContent.trim() || control.name)}" ${fault}`] : [];
    });
  scrollBack(everything);
  return faults;
}
