// One person's page, the dice as CSV, and the checker's report by person.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MARKUP, PHONE, assertFits, button, useSite } from "./harness.js";

const site = useSite();

async function playedGame() {
  const game = await site.newGame();
  const roll = (name, label) => game.host.send({ type: "roll", expr: "60d6", for: name, account: "forum.example/7", label });
  await roll("mira", "Épée");
  return { game, receipt: await roll("Mirabel", MARKUP) };
}

async function downloadedRows(page, control) {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  return readFileSync(await download.path(), "utf8").trimEnd().split("\r\n");
}

test("a roll's page leads to its person's, which fits a phone, and both it and the table give the CSV", async () => {
  const { game, receipt } = await playedGame();
  const page = await site.newPage(PHONE);
  await page.goto(receipt.url);
  await page.getByRole("link", { name: "All of Mirabel’s rolls" }).click();
  await page.getByRole("img", { name: /Count of each face/ }).waitFor();
  assert.match(await page.locator("main").textContent(), /2 rolls.*Once called mira/s);
  await assertFits(page);
  const rows = await downloadedRows(page, page.getByRole("link", { name: "Download as CSV" }));
  assert.equal(rows.length, 121);
  assert.match(rows[1], /,Mirabel,Ana,Épée,60d6,6,/);

  const table = await site.open(game.host, "dice");
  assert.deepEqual(await downloadedRows(table, button(table, "Download as CSV")), rows);
});

test("the checker reports by person", async () => {
  const { game } = await playedGame();
  await game.host.send({ type: "roll", expr: "60d6" });
  const buffer = Buffer.from(await (await fetch(`${site.url}/v1/sessions/${game.id}/export`)).arrayBuffer());
  const page = await site.newPage();
  await page.goto("/check");
  await page.getByLabel("A receipt or an export").setInputFiles({ name: "log", mimeType: "", buffer });
  assert.match(await page.getByRole("region", { name: "People" }).textContent(), /Mirabel sent by Ana.*2 rolls.*once called mira.*120 throws/);
  assert.match(await page.getByRole("region", { name: "Chance" }).textContent(), /of 2 by person, where chance alone would give about 0.1/);
});

test("the page of a sealed roll for a person verifies", async () => {
  const { host } = await site.newGame();
  const { url } = await host.send({ type: "roll_sealed", seal: "0".repeat(64), for: "mira", account: "7", source: "https://forum.example/p/9" });
  const page = await site.newPage();
  await page.goto(url);
  assert.equal(await page.locator("html[data-verified]").getAttribute("data-verified"), "true");
  assert.match(await page.locator("h1").textContent(), /sealed roll for mira/);
});
