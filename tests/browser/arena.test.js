// Fights, played as people play them. The dice are real, so no test may count on a roll or on who goes first.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, clickOn, logLine, myTurn, pointAt, prompt, settled } from "./arena-hands.js";
import { useSite } from "./harness.js";
import { assertAccessible } from "./usable.js";

const site = useSite();

const STILL = { reducedMotion: "reduce" };
const EMBER_BOLT = 9002;
/** Blue sees Red from its start, but not the cell behind the wall. */
const YARD = [".#...", "0..1.", "....."];
const [BLUE, RED] = [{ x: 0, y: 1 }, { x: 3, y: 1 }];

const fightOf = async (seat) => (await seat.get("arena")).fight;
const distance = (a, b) => Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
const result = (page) => page.getByRole("region", { name: "Result" });
/** Without the witnesses' marks, which say "you" to a witness. */
const logOf = async (page) => (await page.getByRole("log").getByRole("listitem").allTextContents()).map((line) => line.replace(/(Witnessed by|No witness|Checking)[^#]*/, ""));
const orderOf = (page) => page.getByRole("list", { name: "Turn order" }).getByRole("listitem").allTextContents();

/** A mage, Ana, against a knight, Bo, with Ana to play. */
async function duel(options = {}) {
  const game = await site.newGame();
  const [ana, bo] = [game.host, await game.join("Bo")];
  await ana.send({ type: "start_fight", map: YARD, turn_seconds: 0, ...options });
  await ana.send({ type: "join_fight", class: "mage" });
  await bo.send({ type: "join_fight", class: "knight" });
  if ((await fightOf(ana)).active === 2) await bo.send({ type: "end_turn" });
  return { game, ana, bo };
}

/** Shoots if it can, or else walks toward the monsters, or else ends the turn. */
async function actByMouse(page, seat, { map, fighters }) {
  const foes = fighters.filter(({ alive, team }) => alive && team === 1);
  const { legal, reachable } = await seat.get(`arena/preview?spell=${EMBER_BOLT}`);
  const target = foes.find((foe) => legal.some((cell) => distance(cell, foe) === 0));
  const gap = (cell) => Math.min(...foes.map((foe) => distance(cell, foe)));
  const [step] = reachable.filter((cell) => gap(cell) < gap(fighters[0])).sort((a, b) => gap(a) - gap(b));
  if (target) await button(page, /^Ember Bolt/).click();
  await settled(page);
  if (target ?? step) await clickOn(page, map, target ?? step);
  else await button(page, "End turn").click();
  await settled(page);
}

test("a fight against monsters starts in one click, and is played to its end with the mouse", async () => {
  const { host, id } = await site.newGame();
  const sizeOf = async () => (await site.call(`/v1/sessions/${id}`)).size;
  const page = await site.open(host, "arena");
  await button(page, "Fight monsters").click();
  await myTurn(page);
  let fight = await fightOf(host);
  assert.deepEqual(fight.fighters.map(({ name }) => name), ["Ana", "Wolf", "Imp"]);

  while (!fight.result) {
    const size = await sizeOf();
    await actByMouse(page, host, fight);
    assert((await sizeOf()) > size, "the clicks did nothing");
    fight = await fightOf(host);
  }

  const [{ wins, draws, losses }] = (await host.get("arena")).standings;
  await result(page).getByRole("heading", { name: wins ? "Victory" : draws ? "Draw" : "Defeat" }).waitFor();
  assert.deepEqual(await result(page).getByRole("cell").allTextContents(), [wins, draws, losses].map(String));
  const link = await logLine(page, "casts").last().getByRole("link").getAttribute("href");
  const { event } = await host.get(`events/${link.match(/^\/sessions\/.+\/events\/(\d+)$/)[1]}`);
  assert(event.outcomes.some(({ type }) => type === "cast"));

  await button(page, "Fight again").click();
  await page.getByRole("heading", { name: "Fight 2" }).waitFor();
  await myTurn(page);
});

test("two players meet in the lobby and see the same fight, as does a spectator who comes late", async () => {
  const game = await site.newGame();
  const [ana, bo] = [await site.open(game.host, "arena", STILL), await site.open(await game.join("Bo"), "arena", STILL)];
  await prompt(bo, "Ana opens the fights").waitFor();
  assert.equal(await button(bo, "Duel").count(), 0);
  await button(ana, "A fight of your own").click();
  await ana.getByLabel("Seconds a turn").fill("3000");
  await button(ana, "Open the fight").click();
  await button(bo, "Join Red").waitFor();
  await button(bo, /^knight/i).click();
  await button(bo, "Join Red").click();
  await ana.getByRole("region", { name: "Red team" }).getByText("knight").waitFor();
  await button(ana, "Join Blue").click();
  await Promise.all([settled(ana), settled(bo)]);

  const { map, active, fighters } = await fightOf(game.host);
  assert.deepEqual(fighters.map((fighter) => [fighter.name, fighter.class, fighter.team]), [["Bo", "knight", 1], ["Ana", "mage", 0]]);
  const [first, second] = active === 1 ? [bo, ana] : [ana, bo];
  await prompt(second, `${fighters[active - 1].name} is playing`).waitFor();
  assert.match(await second.getByRole("timer").textContent(), /^\d+:\d\d$/);
  await myTurn(first);
  const goal = (await game.host.get("arena/preview")).reachable.at(-1);
  await clickOn(first, map, goal);
  await button(first, "End turn").click();
  await myTurn(second);
  await settled(first);

  const watcher = await site.open({ id: game.id }, "arena", STILL);
  await prompt(watcher, "You are watching").waitFor();
  await logLine(watcher, "walks").waitFor();
  assert.equal(await button(watcher, /End turn|Surrender|Call off/).count(), 0);
  assert.match((await orderOf(first))[0], new RegExp(`at ${goal.x} ${goal.y}`));
  for (const page of [second, watcher]) {
    assert.deepEqual(await orderOf(page), await orderOf(first));
    assert.deepEqual(await logOf(page), await logOf(first));
  }

  await button(bo, "Surrender").click();
  await button(bo.getByRole("dialog"), "Surrender").click();
  for (const [page, name] of [[ana, "Victory"], [bo, "Defeat"], [watcher, "The fight is over"]]) {
    await result(page).getByRole("heading", { name }).waitFor();
  }
  await button(bo, "Back to the hall").click();
  assert.deepEqual(await bo.getByRole("table", { name: "Standings" }).locator("tbody tr").allTextContents(), ["Ana100", "Bo001"]);
});

test("pointing shows what the server foresees, and a refused cast is explained and costs nothing", async () => {
  const { ana } = await duel();
  const page = await site.open(ana, "arena", STILL);
  await myTurn(page);
  await pointAt(page, YARD, { x: 1, y: 2 });
  await prompt(page, "Walk to (1, 2) for 2 MP").waitFor();

  await button(page, /^Frost Lance/).click();
  await Promise.all([page.locator(".toast", { hasText: "blocks the line of sight" }).waitFor(), clickOn(page, YARD, { x: 2, y: 0 })]);
  await prompt(page, "blocks the line of sight").waitFor();
  assert.equal((await fightOf(ana)).fighters[0].ap_left, 6);

  const [{ least, greatest }] = (await ana.get("arena/preview?spell=9003&x=3&y=1")).normal.targets;
  await pointAt(page, YARD, RED);
  await prompt(page, `Frost Lance at (3, 1): Bo (−${-least} to −${-greatest} HP). Critical`).waitFor();
  await clickOn(page, YARD, RED);
  await logLine(page, `Bo loses ${440 - (await fightOf(ana)).fighters[1].hp} HP`).waitFor();
  await page.getByRole("list", { name: "Statuses" }).getByText("−1 MP for 1 turn").waitFor();
});

test("a turn is played by keyboard alone", async () => {
  const { ana } = await duel();
  const page = await site.open(ana, "arena", STILL);
  for (const key of ["ArrowRight", "Enter", "2", "Escape", "4", "n", "Enter"]) {
    await myTurn(page);
    await page.keyboard.press(key);
  }
  await logLine(page, "Bo is paralysed.").waitFor();
  await button(page, /^Stone Grip.*Ready in 4 turns/).waitFor();
  await myTurn(page);
  await page.keyboard.press("e");
  await logLine(page, "Bo is paralysed, and loses the turn").waitFor();
  const [{ x, y }] = (await fightOf(ana)).fighters;
  assert.deepEqual({ x, y }, { x: BLUE.x + 1, y: BLUE.y });
});

test("a double click on End turn ends one turn, and forecasts name statuses and summons", async () => {
  const { host } = await site.newGame();
  await host.send({ type: "start_fight", seats: [1, 0], monsters: [{ monster: 3, team: 1 }], turn_seconds: 0 });
  await host.send({ type: "join_fight", class: "druid" });
  const page = await site.open(host, "arena", STILL);
  await myTurn(page);
  const { map, round, fighters: [me] } = await fightOf(host);
  const withEffect = (effect) => me.spells.find(({ effects }) => effects.some((each) => each.effect === effect)).name;
  for (const [effect, x, words] of [["summon", me.x + 1, /Summons \w+ to fight for you/], ["poison", me.x, /Poison, .+ on Ana/]]) {
    await button(page, withEffect(effect)).click();
    await pointAt(page, map, { x, y: me.y });
    await prompt(page, words).waitFor();
  }
  await button(page, "End turn").hover();
  for (const clickCount of [1, 2]) {
    await page.mouse.down({ clickCount });
    await page.mouse.up({ clickCount });
    await logLine(page, `Round ${round + 1} · Ana`).waitFor();
    await myTurn(page);
  }
  assert.equal((await fightOf(host)).round, round + 1);
  await assertAccessible(page);
});

test("the turn's clock is the server's on a device that is wrong, and stops when the game closes", async () => {
  const { ana } = await duel({ turn_seconds: 3000 });
  const page = await site.open(ana, "arena", STILL);
  await page.clock.setSystemTime(Date.now() + 1_800_000);
  await page.reload();
  await page.getByRole("timer").getByText(/^(50|4\d):\d\d$/).waitFor();
  await ana.send({ type: "close_session" });
  await prompt(page, "The game was closed during this fight").waitFor();
  assert.equal(await page.getByRole("timer").count(), 0);
});

test("a player on another tab is called to a lobby and to their turn, and one who surrendered has not won", async () => {
  const game = await site.newGame();
  const [ana, bo, cy] = [game.host, await game.join("Bo"), await game.join("Cy")];
  const page = await site.open(bo, "dice", STILL);
  const isCalled = (words) => page.waitForFunction((words) => document.title.includes(words), words);
  await ana.send({ type: "start_fight", seats: [2, 1], turn_seconds: 0 });
  await isCalled("A fight is open");
  for (const seat of [ana, bo, cy]) await seat.send({ type: "join_fight", class: "mage" });
  for (let active; (active = (await fightOf(ana)).active) !== 2; ) await [ana, bo, cy][active - 1].send({ type: "end_turn" });
  await isCalled("Your turn");

  for (const seat of [bo, cy]) await seat.send({ type: "surrender" });
  await button(page, /^Chat/).click();
  await page.getByText("Ana won fight 1.").waitFor();
  await page.getByRole("link", { name: /^Arena/ }).click();
  await button(page, "Look back").click();
  await result(page).getByRole("heading", { name: "Defeat" }).waitFor();
});

test("History and an event's page name the spells and fighters of an earlier fight", async () => {
  const { ana } = await duel();
  const { url } = await ana.send({ type: "cast_spell", spell: EMBER_BOLT, ...RED });
  await ana.send({ type: "cancel_fight" });
  await ana.send({ type: "load_spellbook", format: "csv", text: `id,name,lvl1\n${EMBER_BOLT},Other,3:8:0:10:20:10:150` });
  await ana.send({ type: "start_fight" });
  const page = await site.open(ana, "history");
  await page.getByText("Ana cast Ember Bolt on Bo").first().waitFor();
  await page.goto(url);
  await page.getByText("Ana casts Ember Bolt").first().waitFor();
});

test("a turn that runs out passes by itself, and the log says so", async () => {
  const { host } = await site.newGame();
  const page = await site.open(host, "arena", STILL);
  await host.send({ type: "start_fight", seats: [1, 0], monsters: [{ monster: 1, team: 1 }], turn_seconds: 5 });
  await button(page, "Join Blue").click();
  await logLine(page, "Ana runs out of time").first().waitFor();
});

test("a fight goes on after the server restarts", async () => {
  const { ana } = await duel();
  const page = await site.open(ana, "arena", STILL);
  await myTurn(page);
  await site.stopServer();
  await page.locator('[data-connection="reconnecting"]').waitFor();
  await site.startServer();
  await page.locator('[data-connection="live"]').waitFor();
  await myTurn(page);
  await button(page, "End turn").click();
  await prompt(page, "Bo is playing").waitFor();
});

test("the history slider shows the fight as it was", async () => {
  const { ana } = await duel();
  const { event } = await ana.send({ type: "cast_spell", spell: EMBER_BOLT, ...RED });
  const page = await site.open(ana, "history");
  const picture = () => page.getByRole("img", { name: "The arena at the chosen event" }).evaluate((canvas) => canvas.toDataURL());
  const slider = page.getByRole("slider");
  await button(page, /^Arena$/).click();
  await prompt(page, "Ana is playing, with 3 AP").waitFor();
  assert.match(String(await orderOf(page)), new RegExp(`Bo▲ ${(await fightOf(ana)).fighters[1].hp} of 440`));
  const wounded = await picture();

  await slider.fill(String(event.seq - 1));
  await prompt(page, "Ana is playing, with 6 AP").waitFor();
  assert.match(String(await orderOf(page)), /Bo▲ 440 of 440/);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.notEqual(await picture(), wounded);

  await slider.fill("0");
  await prompt(page, "No fight had been opened yet").waitFor();
});
