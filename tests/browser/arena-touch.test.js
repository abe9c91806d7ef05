// The arena by touch, on a small phone held each way up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, logLine, myTurn, prompt, settled } from "./arena-hands.js";
import { spyOn, swipe } from "./fingers.js";
import { PHONES, useSite } from "./harness.js";
import { assertAccessible, assertTouchable } from "./usable.js";

const site = useSite();
const fightOf = async (seat) => (await seat.get("arena")).fight;

/** Eight spells with long names, and rats that never move and fall to one hit. The last has health to spare. */
const BOOK = {
  spells: [1, 2, 3, 4, 5, 6, 7, 8].map((id) => ({ id, name: `Thunder Lance ${id}`, levels: { 1: `1:20:${id === 2 ? 1 : 0}:100:135:0:150` } })),
  monsters: [{ id: 1, name: "Rat", hp: 7, ap: 0, mp: 0 }, { id: 2, name: "Ox", hp: 200, ap: 0, mp: 0 }],
  classes: [{ name: "storm", spells: [1, 2, 3, 4, 5, 6, 7, 8] }],
};
const MAP = ["...............", "...............", "...............", "0.1..........11", "..............1", "...............", "..............."];
const RAT = { x: 2, y: 3 };

/** @param {import("playwright-core").Page} page */
async function isUsable(page) {
  await assertTouchable(page);
  await assertAccessible(page);
}

/** Where a cell is in the window, and whether the board shows it. */
function locate(page, cell) {
  const find = async (canvas, cell) => {
    await new Promise(requestAnimationFrame);
    const [{ x, y }, { left, top, width, height }] = [globalThis.spied.at(cell), canvas.getBoundingClientRect()];
    return { place: [left + x, top + y], middle: [left + width / 2, top + height / 2], isShown: x > 9 && y > 9 && x < width - 9 && y < height - 9 };
  };
  return page.getByRole("application").evaluate(find, cell);
}

/** Drags the board until the cell is in sight, and taps it. */
async function tap(page, cell) {
  let { place, middle, isShown } = await locate(page, cell);
  while (!isShown) {
    await swipe(page, [middle, middle.map((at, axis) => at - Math.max(-90, Math.min(90, place[axis] - at)))]);
    ({ place, middle, isShown } = await locate(page, cell));
  }
  await page.touchscreen.tap(...place);
  await settled(page);
}

for (const [way, device] of Object.entries(PHONES)) {
  test(`${way}, a fight is played from the hall to its result`, async () => {
    const { host } = await site.newGame();
    await host.send({ type: "load_spellbook", format: "json", base: "empty", text: JSON.stringify(BOOK) });
    const page = await site.open(host, "arena", { ...device, reducedMotion: "reduce" });
    await spyOn(page, "/assets/games/arena/board/projection.js", "Projection", "corners");
    await button(page, /^storm/).tap();
    await isUsable(page);
    for (const dialog of ["A fight of your own", "Upload"]) {
      await button(page, dialog).tap();
      await isUsable(page);
      await button(page, /^Close$/).tap();
    }
    const monsters = [1, 2, 2, 2].map((monster) => ({ monster, team: 1 }));
    await host.send({ type: "start_fight", seats: [1, 0], monsters, map: MAP, turn_seconds: 3000 });
    await button(page, "Join Blue").waitFor();
    await isUsable(page);
    await button(page, "Join Blue").tap();
    await myTurn(page);
    await isUsable(page);
    assert((await page.evaluate(() => globalThis.spied.cellPixels)) >= 40);
    const nameFits = (name) => parseFloat(getComputedStyle(name).fontSize) >= 12 && name.scrollHeight <= name.clientHeight + 2;
    assert(await button(page, /^Thunder Lance 1/).getByText("Thunder Lance 1").evaluate(nameFits));

    // A cell that was pointed at before the spell was picked still takes two taps, and so does the walk after the kill.
    await tap(page, RAT);
    await button(page, /^Thunder Lance 1/).tap();
    await tap(page, RAT);
    await prompt(page, "Tap again to act. Thunder Lance 1 at (2, 3): Rat 2 (−7 HP, falls)").waitFor();
    await tap(page, RAT);
    await page.getByText("Rat 2 loses 7 HP").waitFor({ state: "attached" });
    await tap(page, RAT);
    await prompt(page, "Walk to (2, 3)").waitFor();
    assert.equal((await fightOf(host)).fighters[0].mp_left, 3);
    await tap(page, RAT);
    assert.equal((await fightOf(host)).fighters[0].mp_left, 1);

    const { round } = await fightOf(host);
    await button(page, "End turn").tap();
    await button(page, "Log & more").tap();
    await logLine(page, `Round ${round + 1} · Ana`).waitFor();
    await button(page, "Surrender").waitFor();
    await isUsable(page);
    await button(page, /^Close$/).tap();

    await button(page, "Whole map").tap();
    for (const corner of [{ x: 0, y: 0 }, { x: 14, y: 6 }]) assert((await locate(page, corner)).isShown);
    await button(page, "Zoom in").tap();
    for (const [spell, cell] of [[2, { x: 13, y: 3 }], [2, { x: 13, y: 3 }], [1, { x: 14, y: 4 }], [1, { x: 14, y: 4 }]]) {
      await myTurn(page);
      await button(page, `Thunder Lance ${spell}`).tap();
      await tap(page, cell);
      await tap(page, cell);
    }
    await page.getByRole("region", { name: "Result" }).getByRole("heading", { name: "Victory" }).waitFor();
    await isUsable(page);
  });
}

test("the widest map on offer fits its box on a phone", async () => {
  const page = await site.open((await site.newGame()).host, "arena", PHONES.upright);
  await button(page, "A fight of your own").tap();
  await page.getByRole("combobox", { name: /^Map/ }).selectOption("Crossroads (4 teams of 4)");
  assert(await page.getByLabel("Rows, to change").evaluate((box) => box.scrollWidth <= box.clientWidth));
});

test("the forecasts of an area spell do not cover each other on a phone", async () => {
  const page = await site.open((await site.newGame()).host, "arena", PHONES.upright);
  const labels = await page.evaluate(async (map) => {
    const [{ forecastLabels }, { Projection, FINGER_UNIT }] = await Promise.all(
      ["marks", "projection"].map((name) => import(`/assets/games/arena/board/${name}.js`)),
    );
    const fighters = [[7, 3], [6, 3], [8, 3], [7, 2], [7, 4]].map(([x, y], id) => ({ id, x, y }));
    const targets = fighters.map(({ id }) => ({ fighter: id, least: -100, greatest: -135 }));
    const view = new Projection(map, 360, 320, { unit: FINGER_UNIT, focus: fighters[0] });
    return forecastLabels(document.createElement("canvas").getContext("2d"), view, targets, { fighters }, 10);
  }, MAP);
  assert.equal(labels.length, 5);
  const covers = (a, b) => a !== b && Math.abs(a.x - b.x) < (a.width + b.width) / 2 && Math.abs(a.y - b.y) < a.height - 0.1;
  assert.deepEqual(labels.filter((a) => labels.some((b) => covers(a, b))), []);
});
