// The factory as a game: the campaign, other players, saves, restarts and history.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Board, CHAPTERS, CIRCLE_LINE, MANUAL, eventually, machinesOf, sendAll } from "./factory-board.js";
import { MARKUP, useSite } from "./harness.js";
import { assertAccessible } from "./usable.js";

const site = useSite();
const advance = (ticks) => ({ type: "advance", ticks });

async function buildLine(board, deposit, path) {
  await board.button("Miner").click();
  await board.drag([deposit]);
  await board.button("Miner").click();
  await board.finds("Miner", deposit);
  await board.button("Belt").click();
  await board.drag([deposit, ...path]);
  await board.button("Belt").click();
  await board.point();
}

test("two players finish chapter 1 with the mouse, and see the same factory", async () => {
  const game = await site.newGame(MANUAL);
  const guest = await game.join("Ben");
  const [ana, ben] = [await Board.open(site, game.host), await Board.open(site, guest)];
  for (const board of [ana, ben]) await board.button("Skip the guide").click();
  assert.equal(await ana.button("Cutter").getAttribute("aria-disabled"), "true");

  await buildLine(ana, [-6, 0], [[0, 0]]);
  await buildLine(ben, [6, 1], [[6, 3], [0, 3], [0, 0]]);
  await eventually(async () => assert.equal((await machinesOf(guest)).length, 15));
  await ana.finds("Belt", [3, 3]);
  await ben.finds("Belt", [-3, 0]);

  await ana.button("Advance 1 min").click();
  for (const board of [ana, ben]) await board.sees("28 / 50");
  await ben.button("Advance 1 min").click();
  for (const board of [ana, ben]) {
    await board.wasTold("Cutter unlocked");
    await board.page.getByRole("heading", { name: "Chapter 2" }).waitFor();
    assert.equal(await board.button("Cutter").getAttribute("aria-disabled"), "false");
    await board.point();
  }
  await eventually(async () => assert.equal(await ana.picture(), await ben.picture()));
  assert.equal((await guest.get("factory")).chapter, 2);
});

test("a new player is guided to a first delivery in real time, and shapes glide", async () => {
  const game = await site.newGame();
  const board = await Board.open(site, game.host);
  await board.sees("Pick the miner");
  await board.button("Miner").click();
  await board.sees("Click a circle");
  await board.drag([[-6, 1]]);
  await board.sees("Pick the belt");
  await board.button("Belt").click();
  await board.sees("drag all the way to the hub");
  await board.drag([[-6, 1], [0, 1]]);
  await board.sees("First delivery made");
  await board.button("Got it").click();

  // Jumping from slot to slot would give a tile three looks at most: empty, rear and front. The treads are stilled.
  await board.page.emulateMedia({ reducedMotion: "reduce" });
  await board.page.reload();
  await board.finds("Belt", [-4, 1]);
  assert.equal(await board.page.getByText("First delivery").count(), 0);
  const looks = new Set();
  await eventually(async () => assert(looks.add(await board.picture([[-4, 1]])).size > 6));

  await board.press("p");
  await board.sees("Paused");
  assert.equal((await game.host.get("factory")).paused, true);
});

test("music and effects start with the first click", async () => {
  const board = await Board.open(site, (await site.newGame(MANUAL)).host);
  await board.page.evaluate(() => {
    const { start } = OscillatorNode.prototype;
    globalThis.notes = 0;
    OscillatorNode.prototype.start = function (when) {
      globalThis.notes++;
      start.call(this, when);
    };
  });
  const notes = () => board.page.evaluate(() => globalThis.notes);
  await board.point();
  assert.equal(await notes(), 0);
  await board.drag([[4, -3]]);
  await eventually(async () => assert((await notes()) > 3, "the music plays"));

  await board.page.evaluate(async () => (await import("/assets/lib/options.js")).setOptions({ music: 0 }));
  await board.button("Trash").click();
  const before = await notes();
  await board.drag([[4, -3]]);
  assert((await notes()) > before, "building makes a sound");
});

test("a save is named, listed and loaded, for every player", async () => {
  const game = await site.newGame(MANUAL);
  await sendAll(game.host, [...CIRCLE_LINE, advance(1200)]);
  const [ana, ben] = [await Board.open(site, game.host), await Board.open(site, await game.join("Ben"))];
  await ana.button("Saves").click();
  await ana.page.getByLabel("Name of the save").fill("One line");
  await ana.button("Save").click();
  await ana.sees("Chapter 1 · 1:00 played · 5 machines");
  const saved = await machinesOf(game.host);

  await sendAll(game.host, [advance(400), { type: "remove_area", x1: -4, y1: 0, x2: -3, y2: 0 }]);
  await ben.sees("38 / 50");
  await ana.button("Load One line").click();
  await ana.button("Load").click();
  for (const board of [ana, ben]) await board.sees("28 / 50");
  await ben.finds("Belt", [-4, 0]);
  assert.deepEqual(await machinesOf(game.host), saved);

  await ben.button("Saves").click();
  await ben.page.getByRole("heading", { name: "before load" }).waitFor();
  assert.equal(await ben.button("Load One line").count(), 0, "only the host may load");
});

test("the screen recovers from a restart of the server, with what was built meanwhile", async () => {
  const game = await site.newGame(MANUAL);
  await sendAll(game.host, [...CIRCLE_LINE, advance(1200)]);
  const board = await Board.open(site, game.host);
  await site.stopServer();
  await board.sees("Reconnecting");
  await board.button("Trash").click();
  await board.drag([[3, -3]]);
  await board.press("Escape");

  await site.startServer();
  await board.finds("Trash", [3, -3]);
  await board.button("Advance 10 s").click();
  await board.sees("33 / 50");
  assert.equal((await machinesOf(game.host)).length, 6);
});

test("markup in the name of a player, a save or a blueprint stays text", async () => {
  const game = await site.newGame({ ...MANUAL, host: MARKUP });
  await sendAll(game.host, [...CIRCLE_LINE, { type: "save_game", name: MARKUP }]);
  const board = await Board.open(site, game.host);
  const staysText = async (locator) => {
    await locator.waitFor();
    assert.equal(await board.page.locator("#injected").count(), 0);
  };
  await board.button("Saves").click();
  await staysText(board.page.getByRole("heading", { name: MARKUP }));
  await board.button(`Load ${MARKUP}`).click();
  await staysText(board.page.getByRole("heading", { name: `Load “${MARKUP}”?` }));
  await board.button("Load").click();
  await board.wasTold(`${MARKUP} loaded “${MARKUP}”.`);

  await board.button("Blueprints").click();
  await board.button("Import").click();
  await board.page.getByLabel("Name", { exact: true }).fill(MARKUP);
  await board.page.getByLabel("Machines").fill('[{"kind":"belt","x":0,"y":0,"facing":"east"}]');
  await board.button("Import").last().click();
  await staysText(board.page.getByRole("heading", { name: MARKUP }));
});

test("a spectator sees a player's cursor move and what it holds, and has no tools", async () => {
  const game = await site.newGame(MANUAL);
  const [player, spectator] = [await Board.open(site, game.host), await Board.open(site, { id: game.id })];
  assert.equal(await spectator.page.getByRole("toolbar").count(), 0);
  const bare = await spectator.picture([[4, -3]]);
  await player.point([4, -3]);
  await eventually(async () => assert.notEqual(await spectator.picture([[4, -3]]), bare));
  const behind = await spectator.picture([[4, -2]]);
  await player.press("2");
  await eventually(async () => assert.notEqual(await spectator.picture([[4, -2]]), behind));
  await player.point();
  await eventually(async () => assert.equal(await spectator.picture([[4, -3]]), bare));
});

test("the hub collects an upgrade's price, and the shop spends it", async () => {
  const game = await site.newGame(MANUAL);
  await sendAll(game.host, [...CIRCLE_LINE, advance(2480)]);
  const board = await Board.open(site, game.host);
  await board.press("f");
  await board.sees("10 / 40");
  assert(await board.button("Upgrade Belts").isDisabled());
  await game.host.send(advance(2320));
  await board.button("Upgrade Belts").click();
  await board.sees("Tier 2");
  assert.equal((await game.host.get("factory")).upgrades.belts.tier, 2);

  await board.press("Escape");
  await board.button("Statistics").click();
  assert.match(await board.page.getByRole("dialog", { name: "Deliveries" }).innerText(), /118\s+delivered\s+28\s+not needed/);
});

test("the end is shown once to each player, even one who was away", async () => {
  const game = await site.newGame(MANUAL);
  const guest = await game.join("Ben");
  await sendAll(game.host, CHAPTERS.slice(0, -1).flat());
  const ana = await Board.open(site, game.host);
  await ana.page.getByRole("button", { name: "Look closely at: black circle, under" }).click();
  assert.equal(await ana.page.getByRole("dialog").getByRole("listitem").count(), 4, "one row for each layer");
  await ana.button("Close").click();

  await sendAll(game.host, CHAPTERS.at(-1));
  await ana.sees("Built by Ana and Ben");
  await ana.button("Keep building").click();
  await ana.page.reload();
  await ana.sees("Campaign complete");
  assert.equal(await ana.page.getByRole("dialog").count(), 0);
  await (await Board.open(site, guest)).sees("The factory is complete");
});

test("the history slider shows the factory at any event", async () => {
  const game = await site.newGame(MANUAL);
  await sendAll(game.host, [...CIRCLE_LINE, advance(1200), advance(400)]);
  const board = new Board(await site.open(game.host, "history"));
  const slider = board.page.getByRole("slider");
  await board.sees("38 / 50");
  await slider.press("ArrowLeft");
  await board.sees("28 / 50");
  await slider.press("ArrowLeft");
  await board.sees(/^0 \/ 50/);
  const beltTiles = () => board.picture([[-4, 0], [-3, 0]]);
  const laid = await beltTiles();
  await slider.press("ArrowLeft");
  await eventually(async () => assert.notEqual(await beltTiles(), laid));
  await slider.press("ArrowRight");
  await eventually(async () => assert.equal(await beltTiles(), laid));
});

test("two loads in a row lose nothing, and a guest can neither replace the host's save nor load one", async () => {
  const game = await site.newGame(MANUAL);
  const loads = ["One", "Two"].map((name) => ({ type: "load_game", name }));
  await sendAll(game.host, [{ type: "save_game", name: "One" }, { type: "save_game", name: "Two" }, ...CIRCLE_LINE, ...loads]);
  const ben = await Board.open(site, await game.join("Ben"));
  const saveAs = async (board, name) => {
    await board.button("Saves").click();
    await board.page.getByLabel("Name of the save").fill(name);
    await board.button("Save").click();
  };
  await saveAs(ben, "One");
  await ben.wasTold("“One” is not yours to replace");
  await ben.page.goto("/#/");
  await ben.page.getByText("Saves", { exact: true }).click();
  await ben.sees("2 loads ago");
  assert.equal(await ben.button("Load One").count(), 0);

  const ana = await Board.open(site, game.host);
  await saveAs(ana, "One");
  await ana.sees("“One”, saved by Ana: Chapter 1 · 0:00 played · 0 machines");
  await ana.button("Cancel").click();
  await ana.button("Load 2 loads ago").click();
  await ana.button("Load").click();
  await eventually(async () => assert.equal((await machinesOf(game.host)).length, 5));
});

test("a skipped guide comes back from the menu, and in the next game", async () => {
  const [first, second] = [await site.newGame(MANUAL), await site.newGame(MANUAL)];
  const board = await Board.open(site, first.host);
  await board.button("Skip the guide").click();
  await board.button("Menu").click();
  await board.button("Show the guide").click();
  await board.button("Skip the guide").click();
  await board.page.goto(`/#/join/${second.id}/${second.invite}/factory`);
  await board.page.getByRole("textbox").fill("Cy");
  await board.page.keyboard.press("Enter");
  await board.sees("Pick the miner");
});

test("a chapter's end reaches a player on another tab, the next goal is named in full, and History tells the edits", async () => {
  const { host } = await site.newGame(MANUAL);
  await sendAll(host, CHAPTERS[0]);
  const board = new Board(await site.open(host, "dice"));
  await sendAll(host, CHAPTERS[1]);
  await eventually(async () => assert.match(await board.page.title(), /Chapter 2 is complete/));
  await board.page.getByRole("link", { name: /^Factory/ }).click();
  const isWhole = (name) => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight + 1;
  assert(await board.page.locator(".factory-goal-name", { hasText: "circle (west half)" }).evaluate(isWhole));
  await assertAccessible(board.page);
  await board.page.getByRole("link", { name: "History" }).click();
  await board.sees(/Ana ran the factory for .+ Chapter 2 is complete: Stacker unlocked/);
});
