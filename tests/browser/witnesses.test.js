import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { clickOn, logLine, myTurn } from "./arena-hands.js";
import { PHONE, assertFits, button, useSite } from "./harness.js";
import { assertAccessible } from "./usable.js";

const site = useSite();

/** Ana and Bo on plain http, once each knows of the other's witness. */
async function twoTabs(options) {
  const game = await site.newGame();
  const seats = [game.host, await game.join("Bo")];
  const [ana, bo] = await Promise.all(seats.map((seat) => site.open(seat, "players", { baseURL: site.plainUrl, ...options })));
  for (const page of [ana, bo]) await page.getByText("You and the others here witness each other.").waitFor();
  return { game, ana, bo };
}

const show = (page, tab) => page.evaluate((tab) => (location.hash = location.hash.replace(/\w+$/, tab)), tab);
const ownKey = (page) => page.locator("li", { hasText: "this browser" }).locator(".witness-key").textContent();
const marked = (page, seq, standing) => page.locator(`.roll[data-seq="${seq}"] .witness-mark[data-standing="${standing}"]`);
const present = async (game) => (await game.host.get("witnesses")).present.map(({ player }) => player).sort();

async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert(tries < 1200, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

/** Resolves to the roll's receipt. */
async function roll(page, expr = "3d6") {
  await show(page, "dice");
  await page.getByLabel("Roll", { exact: true }).fill(expr);
  const [response] = await Promise.all([page.waitForResponse((it) => it.url().includes("/commands") && it.ok()), page.keyboard.press("Enter")]);
  return response.json();
}

async function pageOf(page, { event }, verdict = "true") {
  const proof = await page.context().newPage();
  await proof.goto(`/sessions/${page.url().split("/").at(-2)}/events/${event.seq}`);
  await proof.locator(`html[data-verified="${verdict}"]`).waitFor();
  return proof;
}

test("two tabs witness each other on plain http, and each roll and its page say so", async () => {
  const { ana, bo } = await twoTabs(PHONE);
  assert.equal(await ana.evaluate(() => isSecureContext), false);
  const key = await ownKey(bo);
  await ana.locator("li", { hasText: "Bo" }).getByText(key).waitFor();
  await assertFits(ana);
  await assertAccessible(ana);

  await show(bo, "dice");
  const receipt = await roll(ana);
  assert.equal(await marked(bo, receipt.event.seq, "yours").textContent(), "Witnessed by you");
  assert.equal(await marked(ana, receipt.event.seq, "witnessed").textContent(), "Witnessed by Bo");
  await assertFits(bo);
  const proof = await pageOf(bo, receipt);
  assert.match(await proof.locator("#verdict").textContent(), /Witnessed by you/);
  assert.match(await proof.locator("main").textContent(), new RegExp(`Witnessed by Bo[^]*${key}`));

  await ana.getByLabel("Sealed").check();
  const sealed = await roll(ana, "1d9999");
  const hidden = await ana.locator(`.roll[data-seq="${sealed.event.seq}"] .result strong`).textContent();
  await button(ana, "Reveal").click();
  await marked(bo, sealed.event.seq + 1, "yours").waitFor();
  assert.equal(await bo.locator(".roll .result strong").first().textContent(), hidden);
  assert.match(await (await pageOf(bo, { event: { seq: sealed.event.seq + 1 } })).locator("#verdict").textContent(), /Witnessed by you/);

  await proof.goto("/check");
  await proof.getByLabel("Paste a receipt").fill(JSON.stringify(receipt));
  for (const [demanded, verdict] of [[` ${key.toUpperCase()} `, "true"], [receipt.event.draw.link, "false"], ["Bo", "unavailable"]]) {
    await proof.getByLabel("A witness's key").fill(demanded);
    await button(proof, "Check").click();
    await proof.locator(`html[data-verified="${verdict}"]`).waitFor();
    if (verdict === "true") assert.match(await proof.locator("#results").textContent(), new RegExp(`Witnessed by player 2.*${key}`));
  }
});

test("a fight's log says who witnessed each cast", async () => {
  const { game, ana, bo } = await twoTabs();
  const [monster] = (await game.host.get("arena")).spellbook.monsters;
  const map = ["...", "0.1", "..."];
  await game.host.send({ type: "start_fight", map, seats: [1, 0], monsters: [{ monster: monster.id, team: 1 }], turn_seconds: 0 });
  await game.host.send({ type: "join_fight", class: "mage" });
  await Promise.all([show(ana, "arena"), show(bo, "arena")]);
  await myTurn(ana);
  await ana.getByRole("button", { name: /^Ember Bolt/ }).click();
  await clickOn(ana, map, (await game.host.get("arena")).fight.fighters[1]);
  const mark = (page, line, standing) => logLine(page, line).locator(`.witness-mark[data-standing="${standing}"]`).textContent();
  assert.equal(await mark(bo, "Initiative", "unwitnessed"), "No witness");
  assert.equal(await mark(bo, "Ana casts", "yours"), "Witnessed by you");
  assert.equal(await mark(ana, "Ana casts", "witnessed"), "Witnessed by Bo");
});

test("a player's tabs share one key, a hidden tab witnesses with no timer, and a frozen one is not waited for", async () => {
  const { game, ana, bo } = await twoTabs();
  const twin = await bo.context().newPage();
  await twin.goto(bo.url());
  assert.equal(await ownKey(twin), await ownKey(bo));
  for (const turn of [1, 2, 3]) assert.equal((await roll(ana, `${turn}d6`)).witnessed.by.length, 2);
  await twin.close();

  await bo.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    globalThis.setTimeout = globalThis.setInterval = globalThis.requestAnimationFrame = () => 0;
    document.dispatchEvent(new Event("visibilitychange"));
  });
  assert.equal((await roll(ana)).witnessed.by.length, 2);

  await bo.evaluate(() => document.dispatchEvent(new Event("freeze")));
  await show(ana, "players");
  await ana.getByText("No other player's witness is here.").waitFor();
  const alone = await roll(ana);
  assert.equal(await marked(ana, alone.event.seq, "unwitnessed").textContent(), "No witness");
  await bo.evaluate(() => document.dispatchEvent(new Event("resume")));
  await until(async () => (await present(game)).length === 2);
  assert.equal(await bo.locator(".witness-notices").textContent(), "");
});

test("a tab speaks up when it answered and is called missing, and when a draw goes without it", async () => {
  const { game, ana, bo } = await twoTabs();
  await until(async () => {
    await game.host.send({ type: "roll", expr: "1d6" });
    return bo.getByText(/Ana drew #\d+ without your witness/).isVisible();
  });
  await button(bo, "Dismiss").click();

  await bo.route("**/witnesses/answers*", (route) => route.fulfill({ status: 204 }));
  const receipt = await roll(ana);
  await bo.getByText(/Your tab answered .* but is logged as missing/).waitFor();
  assert.equal(await marked(ana, receipt.event.seq, "missed").textContent(), "Missed by Bo");
  const proof = await pageOf(ana, receipt);
  assert.match(await proof.locator("#verdict strong").textContent(), /a witness missed it/);

  await proof.route("**/sessions/*/events/*", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: (await response.text()).replace('data-standing="missed"', 'data-standing="witnessed"') });
  });
  await proof.goto(proof.url().replace(site.plainUrl, site.url));
  await proof.getByText("The witnesses on this page are not the signed ones.").first().waitFor();
});

test("a roll is not shown as witnessed by you on the server's word", async () => {
  const game = await site.newGame();
  const bo = await site.open(await game.join("Bo"), "players");
  const key = await ownKey(bo);
  await bo.route("**/rolls?*", async (route) => {
    const page = await (await route.fetch()).json();
    for (const event of page.events) event.witnessed = { by: [{ player: 2, key }], missed: [] };
    await route.fulfill({ json: page });
  });
  const { event } = await game.host.send({ type: "roll", expr: "1d20" });
  await show(bo, "dice");
  await marked(bo, event.seq, "false").waitFor();
});

test("the host requires a witness, which every draw then needs, and drops it while it is away", async () => {
  const { game, ana, bo } = await twoTabs();
  const key = await ownKey(bo);
  const choose = async (fill) => {
    await button(ana, "Choose required witnesses").click();
    await fill(ana.getByRole("dialog"));
    await button(ana, "Save").click();
    await ana.getByRole("dialog").waitFor({ state: "detached" });
  };
  await choose(async (form) => {
    await form.getByLabel("Other keys").fill(key.slice(1));
    await button(form, "Save").click();
    await form.getByText("64 hex digits").waitFor();
    await form.getByLabel("Other keys").fill(`${key.toUpperCase().replace(/.{8}/g, "$& ")}\r\n`);
  });
  await bo.locator("li", { hasText: "this browser" }).getByText("required").waitFor();
  assert.deepEqual((await game.host.send({ type: "roll", expr: "1d6" })).witnessed.by, [{ player: 2, key }]);

  await bo.close();
  await ana.getByText("Draws wait until a required witness is back: Bo.").waitFor();
  await choose((form) => form.getByRole("checkbox", { name: /Bo/ }).uncheck());
  assert.equal((await roll(ana)).witnessed, undefined);
});

test("a tab that is shown a shorter log stops witnessing, keeps the evidence, and goes on when told to", async () => {
  const game = await site.newGame();
  const seat = await game.join("Bo");
  const goBack = await site.takeImage();
  await site.startServer();
  const bo = await site.open(seat, "players");
  await game.host.send({ type: "require_witnesses", keys: [await ownKey(bo)] });
  await until(async () => (await present(game)).length === 1);
  const { checkpoint } = await game.host.send({ type: "roll", expr: "1d20" });

  await site.stopServer();
  goBack();
  await site.startServer();
  await bo.getByText("Your tab has stopped witnessing.").waitFor();
  await bo.reload();
  const [download] = await Promise.all([bo.waitForEvent("download"), button(bo, "Save the evidence").click()]);
  const { alarm } = JSON.parse(readFileSync(await download.path(), "utf8").split("\n")[0]);
  assert.deepEqual([alarm.code, alarm.kept.split("\n")[0]], ["rollback", checkpoint.split("\n")[0]]);
  assert.deepEqual(await present(game), []);

  await button(bo, "Try again").click();
  await until(async () => (await present(game)).length === 1);
});

test("a tab stops when a restore loses a pledge that it had answered", async () => {
  const game = await site.newGame();
  const seat = await game.join("Bo");
  const goBack = await site.takeImage();
  await site.startServer();
  const bo = await site.open(seat, "players");
  await game.host.send({ type: "require_witnesses", keys: [await ownKey(bo)] });
  await until(async () => (await present(game)).length === 1);
  const answered = new Promise((resolve) => bo.route("**/witnesses/answers*", (route) => resolve(route.fulfill({ status: 204 }))));
  const rolled = game.host.send({ type: "roll", expr: "1d20" }).catch(() => {});
  await answered;

  await site.stopServer();
  await rolled;
  goBack();
  await bo.route("**/checkpoint", (route) => route.abort());
  await site.startServer();
  // The first alarm is for the shorter log. It has the server log its restore, even if its first word of that is lost.
  await button(bo, "Try again").waitFor();
  await site.stopServer();
  await bo.unroute("**/checkpoint");
  await site.startServer();
  await until(async () => (await game.host.get("events")).events.some(({ command }) => command.type === "restored"));
  await button(bo, "Try again").click();
  await bo.getByText(/stopped witnessing\. A restore took back the draw/).waitFor();
  await button(bo, "Save the evidence").waitFor();
  await until(async () => (await present(game)).length === 0);
});
