// Before a fight: its options, the choice of a fighter, and spellbooks.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { button, clickOn, logLine, myTurn, pointAt, prompt } from "./arena-hands.js";
import { useSite } from "./harness.js";
import { assertAccessible } from "./usable.js";

const site = useSite();

const STILL = { reducedMotion: "reduce" };
const LEVEL = "3:8:0:10:20:10:150";

async function hostInHall(options) {
  const { host } = await site.newGame(options);
  return { host, page: await site.open(host, "arena", STILL) };
}

async function upload(page, name, content) {
  await page.getByLabel("File").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await button(page, /^Load$/).click();
}

test("the host sets up a fight, and picks spells and spends points in its lobby", async () => {
  const { host, page } = await hostInHall();
  await button(page, "A fight of your own").click();
  const gold = page.getByRole("group", { name: "Gold" });
  await gold.getByRole("combobox").selectOption("Golem");
  await button(gold, "Add the monster").click();
  await page.getByLabel("Level").fill("2");
  await page.getByRole("dialog").getByLabel("Points").fill("12");
  await page.getByLabel("druid").uncheck();
  await page.getByLabel("Seconds a turn").fill("3");
  await button(page, "Open the fight").click();
  await page.getByRole("alert").getByText("A turn lasts from 5 seconds to a day").waitFor();
  await page.getByLabel("Seconds a turn").fill("0");
  await button(page, "Open the fight").click();
  await page.getByRole("alert").getByText("Gold has 1 fighter, and this map has room for none").waitFor();
  await page.getByRole("combobox", { name: /^Map/ }).selectOption("Crossroads (4 teams of 4)");
  await button(page, "Open the fight").click();

  await page.getByRole("region", { name: "Gold team" }).getByText("Golem").waitFor();
  assert.equal(await button(page, /^druid/i).count(), 0);
  await button(page, /^free/i).click();
  await button(page, "Mend").click();
  await page.getByRole("searchbox").fill("gal");
  await page.getByText("1 of 1").waitFor();
  await button(page, "Gale").click();
  await page.getByRole("slider", { name: "Health" }).fill("10");
  await page.getByRole("slider", { name: "Force" }).fill("10");
  await page.getByText("0 points left").waitFor();
  await button(page, "Join Blue").click();
  await button(page, "Leave my seat").click();
  await button(page, "Join Red").click();
  await button(page, "Begin now").click();
  await myTurn(page);

  const { options, fighters } = (await host.get("arena")).fight;
  assert.deepEqual([options.seats, options.level, options.classes], [[1, 1, 0], 2, ["free", "knight", "mage"]]);
  const [{ team, max_hp, stats, spells }] = fighters;
  assert.deepEqual([team, max_hp, stats.force, spells.map(({ name }) => name)], [1, 750, 120, ["Mend", "Gale"]]);
});

test("the server takes every kind of fight on offer, and every map with as many players as its name says", async () => {
  const { page } = await hostInHall();
  for (const [kind, seats] of [["Hunt together", 3], ["Duel", 2], ["Teams", 4]]) {
    await button(page, kind).click();
    await page.getByText(`Waiting for ${seats} more players`).waitFor();
    await button(page, "Call off").click();
  }
  await button(page, "A fight of your own").click();
  const maps = page.getByRole("combobox", { name: /^Map/ });
  const names = await maps.getByRole("option").allTextContents();
  assert.equal(names.length, 4);
  for (const name of names) {
    const [teams, seats] = name.match(/\d+/g);
    await maps.selectOption(name);
    for (let team = 0; team < teams; team++) await page.getByRole("dialog").getByLabel("Players").nth(team).fill(seats);
    await button(page, "Open the fight").click();
    await page.getByText(`Waiting for ${teams * seats} more players`).waitFor();
    await button(page, "Call off").click();
    await button(page, "A fight of your own").click();
  }
});

test("a spellbook loads from CSV, SQL and JSON, and the download loads back as the same book", async () => {
  const { host, page } = await hostInHall();
  await button(page, "Upload").click();
  await upload(page, "sheet.CSV", Buffer.from(`id,name,lvl1,mood\n1,Éclair,${LEVEL},grim\n`, "latin1"));
  await page.getByText("The book now has 15 spells").waitFor();
  await page.getByRole("list", { name: "Warnings" }).getByText("mood").waitFor();
  await upload(page, "dump.sql", `INSERT INTO sorts (id, nom, lvl1) VALUES (2, 'Comet', '${LEVEL}');`);
  await page.getByText("The book now has 16 spells").waitFor();
  await button(page, "Close").click();

  await button(page, /^Read$/).click();
  await page.getByRole("dialog").getByRole("searchbox").fill("ecl");
  await page.getByRole("dialog").locator(".spell-card", { hasText: "Éclair" }).getByText("10–20 neutral damage").waitFor();
  await button(page, "Close").click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Download").click()]);

  const other = await hostInHall();
  await button(other.page, "Upload").click();
  await other.page.getByLabel("Add it to").selectOption("Nothing");
  await upload(other.page, download.suggestedFilename(), await readFile(await download.path()));
  await other.page.getByText("The book now has 16 spells").waitFor();
  assert.equal((await other.host.get("arena")).spellbook.hash, (await host.get("arena")).spellbook.hash);
});

test("an upload asks before it replaces a spell, and its spells are in the host's hand for the next fight", async () => {
  const { host, page } = await hostInHall();
  await host.send({ type: "load_spellbook", format: "csv", text: `id,name,lvl1\n1,Zap,${LEVEL}` });
  await button(page, "Upload").click();
  await upload(page, "more.csv", `id,name,lvl1\n1,Pow,${LEVEL}`);
  assert.equal(await page.locator(".losses").textContent(), "The spell Zap is replaced by Pow");
  await button(page, "Cancel").click();
  await page.getByText("Nothing was loaded").waitFor();

  // Opening the chooser and choosing nothing leaves no file.
  await Promise.all([page.waitForEvent("filechooser"), page.getByLabel("File").click()]);
  await button(page, /^Load$/).click();
  await page.getByText("Choose a file first").waitFor();
  await upload(page, "more.csv", `id,name,lvl1\n2,Pow,${LEVEL}`);
  await page.getByText("Only the class “free” can take the new spells").waitFor();
  await button(page, /^Close$/).click();
  await button(page, "Fight monsters").click();
  await button(page, /^Pow/).and(page.locator(".slot")).waitFor();

  await host.send({ type: "cancel_fight" });
  const book = { spells: [{ id: 7, name: "Nip", levels: { 1: LEVEL } }], monsters: [{ id: 9, name: "Rat" }] };
  await Promise.all([
    page.waitForResponse(async (response) => response.url().endsWith("/arena") && (await response.json()).spellbook.spells === 1),
    host.send({ type: "load_spellbook", format: "json", base: "empty", text: JSON.stringify(book) }),
  ]);
  await button(page, "Fight again").click();
  await button(page, /^Nip/).waitFor();
  assert.deepEqual((await host.get("arena")).fight.fighters.map(({ name }) => name), ["Ana", "Rat", "Rat"]);
});

test("the lobby works by keyboard alone, and keeps the focus while others come", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "arena", STILL);
  const hasFocus = (control) => control.evaluate((element) => element === document.activeElement);
  const reach = async (name) => {
    await button(page, name).waitFor();
    for (let tabs = 0; !(await hasFocus(button(page, name))); tabs++) {
      assert(tabs < 60, `Tab never reaches ${name}`);
      await page.keyboard.press("Tab");
    }
  };
  const choose = (name) => reach(name).then(() => page.keyboard.press("Enter"));
  await choose(/Teams/);
  await button(page, "Join Blue").waitFor();
  assert(await hasFocus(page.getByRole("heading", { name: "Fight 1 is open" })));
  await choose(/^free/);
  await choose(/^Mend/);
  await (await game.join("Bo")).send({ type: "join_fight", team: 1 });
  await page.getByRole("region", { name: "Red team" }).getByText("Bo").waitFor();
  assert(await hasFocus(button(page, /^Mend/)));
  await assertAccessible(page);
  await choose("Join Blue");
  await choose("Begin now");
  await page.getByRole("application").and(page.locator(":focus")).waitFor();
});

test("a faulty spellbook is refused with its lines, unless its faulty spells may be left out", async () => {
  const { host, page } = await hostInHall();
  await button(page, "Upload").click();
  await button(page, /^Load$/).click();
  await page.getByText("Choose a file first").waitFor();
  await upload(page, "huge.csv", Buffer.alloc(4 * 2 ** 20 + 1));
  await page.getByText("at most 4 MiB").waitFor();

  await upload(page, "spells.csv", Buffer.from(`id,name,lvl1\r\n1,Good,${LEVEL}\r\n2,Dear,99:8:0:10:20:10:150\r\n3,Comète,3:8\r\n`, "latin1"));
  await page.getByText("Nothing was loaded: the file has 2 faults").waitFor();
  const faults = await page.getByRole("list", { name: "Faults" }).getByRole("listitem").allTextContents();
  assert.match(faults[0], /^Line 3, spell 2, lvl1: .+2,Dear,99:8:0:10:20:10:150$/);
  assert.match(faults[1], /^Line 4, spell 3, lvl1: .+3,Comète,3:8$/);
  assert.doesNotMatch(faults.join(), /`/);
  assert.equal((await host.get("arena")).spellbook.spells, 14);

  await page.getByLabel("Leave faulty spells out").check();
  await button(page, /^Load$/).click();
  await page.getByText("The book now has 15 spells").waitFor();
});

test("markup in the names of players, spells, classes and monsters stays text", async () => {
  const [player, spell, kind, monster] = ["player", "spell", "class", "monster"].map((word) => `<u x="">${word}</u>`);
  const { host, page } = await hostInHall({ host: player });
  const isAllText = async () => assert.equal(await page.locator("u").count(), 0);
  await button(page, "Upload").click();
  await upload(page, "bad.csv", `id,name,lvl1\n1,a,<u>level</u>\n`);
  await page.getByText("1,a,<u>level</u>").waitFor();
  await isAllText();
  const book = {
    spells: [{ id: 1, name: spell, levels: { 1: LEVEL } }],
    monsters: [{ id: 1, name: monster, hp: 1 }],
    classes: [{ name: kind, spells: [1] }],
  };
  await page.getByLabel("Add it to").selectOption("Nothing");
  await upload(page, "book.json", JSON.stringify(book));
  await button(page, /^Replace$/).click();
  await page.getByText("The book now has 1 spell.").waitFor();
  await button(page, "Close").click();
  await button(page, kind).click();
  await page.getByText(spell).waitFor();
  await isAllText();

  // The monster starts next to the player, so it has no reason to move.
  const [map, target] = [["01.", "###", "###"], { x: 1, y: 0 }];
  await host.send({ type: "start_fight", seats: [1, 0], monsters: [{ monster: 1, team: 1 }], map, turn_seconds: 0 });
  await page.getByText(monster).waitFor();
  await isAllText();
  await button(page, "Join Blue").click();
  await myTurn(page);
  await button(page, spell).click();
  await pointAt(page, map, target);
  await prompt(page, `${spell} at (1, 0): ${monster} 2`).waitFor();
  await isAllText();
  await clickOn(page, map, target);
  await logLine(page, `${player} casts ${spell}`).waitFor();
  await page.getByRole("rowheader", { name: player }).waitFor();
  await isAllText();
});
