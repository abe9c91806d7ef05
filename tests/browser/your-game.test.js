// docs/your-game.md, followed as it is written.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { BINARY, PHONES, button, useSite } from "./harness.js";
import { assertAccessible, assertTouchable } from "./usable.js";

const site = useSite();
const PAGE = readFileSync(new URL("../../docs/your-game.md", import.meta.url), "utf8");
const blocks = (language) => [...PAGE.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, text]) => text);
const COMMANDS = blocks("sh").flatMap((block) => block.trim().split("\n")).map((line) => line.split(" ").slice(1));
const [NEW, TRY, CHECK, SERVE] = COMMANDS;
const SOURCE = blocks("js").join("\n");

const save = (source) => writeFileSync(join(site.folder, "games/bluff.js"), source);

test("a new game is tried with every seat in one page, and begins again when it is saved", async (context) => {
  assert.equal(COMMANDS.length, 4);
  await site.run(...NEW);
  const server = spawn(BINARY, [...TRY, "--listen", "127.0.0.1:0"], { cwd: site.folder, stdio: ["ignore", "pipe", "inherit"] });
  context.after(async () => {
    await site.closePages();
    if (server.kill()) await once(server, "close");
  });
  const [line] = await once(createInterface(server.stdout), "line");
  const page = await site.newPage();
  await page.goto(line.match(/http:\S+/)[0]);
  const seats = page.locator(".match-board");

  // More seats than a browser has connections.
  await page.getByRole("spinbutton", { name: "Players" }).fill("6");
  await button(page, "New match").click();
  await seats.nth(6).waitFor();
  for (let seat = 0; seat < 6; seat++) await button(seats.nth(seat), "Keep").click();
  await seats.nth(6).getByText(/ wins\.$/).waitFor();

  save(SOURCE.replace("state.bid = null;", "state.bid = ;"));
  const lineNumber = SOURCE.split("\n").findIndex((text) => text.includes("state.bid = null;")) + 1;
  await page.getByRole("alert").getByText(`bluff.js:${lineNumber}: `).waitFor();
  save(SOURCE);
  await button(seats.nth(0), "Bid").click();
  await button(seats.nth(1), "Liar!").click();
  await seats.nth(6).getByRole("group", { name: "Last round" }).waitFor();
  await assertAccessible(page);
});

test("the finished game passes its check", async () => {
  save(SOURCE);
  assert.match(await site.run(...CHECK, "--matches", "5"), /no mistake in 5 matches.*\n {2}5 reached a result$/);
});

test("it is played on two phones, and its log passes an audit", async () => {
  await site.stopServer();
  await site.startServer(SERVE.slice(1));
  const phones = [await site.newPage(PHONES.upright), await site.newPage(PHONES.sideways)];
  const [first, second] = phones;
  await first.goto(site.plainUrl);
  await first.getByRole("button", { name: /^Matches/ }).tap();
  await first.getByLabel("Your name").fill("Ana");
  await button(first, "Start").tap();
  await button(first, "Play Bluff").tap();
  await first.getByRole("spinbutton", { name: "Dice each" }).fill("1");
  await button(first, "Open the match").tap();
  await button(first, "Leave my seat").waitFor();
  await button(first, "Invite players").tap();
  await second.goto(await first.getByRole("textbox", { name: "Invite link" }).inputValue());
  await button(first, "Close").tap();
  await second.getByLabel("Your name").fill("Bo");
  await button(second, "Join").tap();
  await button(second, "Take a seat").tap();
  await button(first, "Begin").tap();

  await button(first, "Die showing 6").tap();
  await assertTouchable(first);
  await button(first, "Bid").tap();
  await second.getByText("Ana bids 1 × 6", { exact: true }).waitFor();
  await assertTouchable(second);
  await button(second, "Liar!").tap();
  for (const phone of phones) await button(phone, "Replay with every hand").waitFor();

  await first.getByRole("link", { name: "History" }).tap();
  const [download] = await Promise.all([first.waitForEvent("download"), button(first, "Export the log").tap()]);
  await site.run("audit", await download.path(), "--game", "games/bluff.js");
});
