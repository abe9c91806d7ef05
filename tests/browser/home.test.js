import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { MARKUP, PHONE, assertFits, button, useSite } from "./harness.js";

const KEY = ["--key-file", "server.key"];
const site = useSite(KEY);

const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();
const link = (page, name) => page.getByLabel(name, { exact: true }).inputValue();
const role = (page, name) => page.locator(".role").getByText(name, { exact: true }).waitFor();

async function visit(address, options) {
  const page = await site.newPage(options);
  await page.goto(address);
  return page;
}

async function restart(flags) {
  await site.stopServer();
  await site.startServer(flags);
}

/** Presses a button, and then the one in the dialog that asks whether it was meant. */
async function confirmed(page, name, verb = name) {
  await button(page, name).click();
  await button(page.getByRole("dialog"), verb).click();
}

/** Resolves once the receipt is kept. */
async function roll(page, expr) {
  await page.getByLabel("Roll", { exact: true }).fill(expr);
  await page.keyboard.press("Enter");
  await page.locator(".formula", { hasText: expr }).waitFor();
  await page.locator(".throw button:not([aria-busy])").waitFor();
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return download.path();
}

test("on plain http, a host starts a game, a friend joins, and a personal link restores the seat", async (t) => {
  await restart(["--lan"]);
  t.after(() => restart());
  const host = await visit(site.plainUrl);
  await button(host, "New game").click();
  await host.keyboard.type("Ana");
  await host.keyboard.press("Enter");
  await host.getByRole("link", { name: "Invite friends" }).click();
  await button(host, "Copy the invite link").click();
  await host.getByText("Copied.").waitFor();

  const friend = await visit(site.plainUrl);
  await button(friend, "Join with a link").click();
  await friend.getByRole("textbox").fill("nonsense");
  await button(friend, "Go").click();
  await friend.getByText("That is not a game's link").waitFor();
  await friend.getByRole("textbox").fill(await link(host, "Invite link"));
  await button(friend, "Go").click();
  await friend.getByText("You are invited to play.").waitFor();
  await friend.getByLabel("Your name").fill("ana");
  await button(friend, "Join").click();
  await friend.getByText("already called").waitFor();
  await friend.getByLabel("Your name").fill("Bo");
  await button(friend, "Join").click();
  await host.getByRole("listitem").getByText("Bo", { exact: true }).first().waitFor();

  await tab(friend, "Players");
  const phone = await visit(await link(friend, "Personal link"));
  await role(phone, "Bo");
  assert.match(phone.url(), /#\/play\/[0-9a-f]{32}\/dice$/);
  await roll(phone, "1d20");
  await phone.getByRole("link", { name: "Astragal home" }).click();
  await phone.getByRole("link", { name: "Continue Ana's table" }).click();
  await phone.locator(".roll").waitFor();
});

test("a private game opens only by its link, until the host replaces it", async () => {
  const game = await site.newGame({ visibility: "private" });
  const stranger = await site.open({ id: game.id }, "dice");
  await stranger.getByText("There is no such game here, or it is private").waitFor();

  const [host, member] = [await site.open(game.host, "players"), await site.open(await game.join("Bo"), "players")];
  const old = await link(host, "Spectator link");
  await stranger.goto(old);
  await role(stranger, "Watching");
  const { url } = await game.host.send({ type: "roll", expr: "d6" });
  assert.equal(await stranger.locator(".roll a").getAttribute("href"), new URL(url).pathname);

  await confirmed(host, "Replace invite");
  await stranger.getByText("This link to the game no longer works").waitFor();
  await member.waitForFunction((stale) => document.querySelector("[aria-label='Spectator link']").value !== stale, old);
  await stranger.goto(await link(member, "Spectator link"));
  await stranger.getByText("Live", { exact: true }).waitFor();
  await stranger.locator(".roll").waitFor();
});

test("the host gives a new link, removes a player and closes the game", async () => {
  const game = await site.newGame();
  const [host, lost] = [await site.open(game.host, "players"), await site.open(await game.join("Bo"), "dice")];
  await confirmed(host, "New link");
  const found = await visit(await link(host.getByRole("dialog", { name: "New link for Bo" }), "Personal link"));
  await button(host.getByRole("dialog"), "Close").click();
  await role(found, "Bo");
  await lost.getByText("This link to the game no longer works").waitFor();
  await button(lost, "Reload").click();
  await button(lost, "Watch instead").click();
  await role(lost, "Watching");

  await confirmed(host, "Remove");
  await lost.getByText("The host removed Bo.").waitFor();
  await found.getByText("You are watching").waitFor();

  const old = await link(host, "Personal link");
  await confirmed(host, "Replace my link");
  await host.waitForFunction((stale) => document.querySelector("[aria-label='Personal link']").value !== stale, old);
  await confirmed(host, "Close the game");
  await role(host, "Closed");
  assert.equal(await host.getByLabel("Invite link").count(), 0);
  await lost.getByText("The game is closed").waitFor();
});

test("home lists public games, and loads a save", async () => {
  const game = await site.newGame({ name: "Open table", visibility: "public", factory: { clock: "manual" } });
  await game.host.send({ type: "save_game", name: "empty" });
  await game.host.send({ type: "place_machine", kind: "miner", x: -6, y: 0, facing: "east" });
  const page = await site.open(game.host, "players");
  await page.getByRole("link", { name: "Astragal home" }).click();
  await page.getByRole("link", { name: "Watch Open table" }).waitFor();
  await button(page, "Saves").click();
  await confirmed(page, "Load empty", "Load");
  await page.waitForURL(/factory$/);
  assert.deepEqual((await game.host.get("factory")).machines, []);

  await page.getByRole("link", { name: "Astragal home" }).click();
  await confirmed(page, "Forget Open table", "Forget");
  await page.getByText("will wait for you here").waitFor();
});

test("options are kept", async () => {
  const page = await visit("/");
  await button(page, "Options").click();
  await page.getByLabel("Reduce motion").check();
  await page.getByRole("button", { name: "Scroll up" }).click();
  await page.keyboard.press("KeyS");
  await page.getByText("“Scroll down” had that key, and now has W.").waitFor();
  await page.reload();
  await page.locator("html.reduced-motion").waitFor();
  await button(page, "Options").click();
  await button(page, "Scroll up S").waitFor();
  await button(page, "Scroll down W").waitFor();
});

test("the slider shows the state after any event, and the export passes an audit against the kept receipt", async () => {
  const game = await site.newGame({ factory: { clock: "manual" } });
  const page = await site.open(game.host, "dice");
  await roll(page, "1d20");
  const { event } = await game.host.send({ type: "place_machine", kind: "miner", x: -6, y: 0, facing: "east" });
  await tab(page, "History");
  await page.getByText((await game.host.get("state")).state_hash).waitFor();
  await page.getByRole("slider").press("ArrowLeft");
  await page.getByText((await game.host.get(`state?at=${event.seq}`)).state_hash).waitFor();
  await page.locator(".log [aria-current]", { hasText: "1d20" }).waitFor();

  const [log, receipt] = [await downloaded(page, "Export the log"), await downloaded(page, "My latest receipt")];
  assert.equal(JSON.parse(await site.run("audit", log, "--checkpoint", receipt, "--json")).events, event.seq + 1);
});

test("with markup for every name, each menu shows it as text and fits a phone", async () => {
  const name = MARKUP + "W".repeat(40);
  const game = await site.newGame({ name, host: name, visibility: "public" });
  await game.join(`${name}2`);
  await game.host.send({ type: "save_game", name: MARKUP });
  const page = await site.open(game.host, "players", PHONE);
  const check = async (shown) => {
    await shown.first().waitFor();
    await assertFits(page);
    assert.equal(await page.locator("#injected").count(), 0);
  };
  await check(page.getByRole("listitem").getByText(name));
  await button(page, "Remove").tap();
  await check(page.getByRole("dialog").getByText(name));
  await button(page, "Cancel").tap();
  await tab(page, "History");
  await check(page.locator(".log").getByText(name));
  await page.getByRole("link", { name: "Astragal home" }).tap();
  await button(page, "Saves").tap();
  await check(button(page, `Load ${MARKUP}`));
  await check(page.getByRole("link", { name: `Watch ${name}` }));
  for (const opener of ["New game", "Join with a link", "Options"]) {
    await button(page, opener).tap();
    await check(page.getByRole("dialog"));
    await button(page, "Close").tap();
  }
});

test("a server behind a proxy asks for its creation token", async () => {
  const page = await visit("/", { extraHTTPHeaders: { "X-Forwarded-For": "127.0.0.1" } });
  await button(page, "New game").click();
  await page.getByLabel("Your name").fill("Ana");
  await button(page, "Start").click();
  await page.getByLabel("Creation token").fill("wrong");
  await button(page, "Start").click();
  await page.getByText("That is not this server's creation token.").waitFor();
  await page.getByLabel("Creation token").fill(await site.run("token", "create", ...KEY));
  await button(page, "Start").click();
  await role(page, "Ana");
});

test("a plain restart raises no alarm, and a log that lost a move does", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  await roll(page, "1d4");
  await site.stopServer();
  await page.getByText("Reconnecting").waitFor();
  await site.run("backup", "kept", ...KEY);
  await site.startServer();
  for (const expr of ["1d6", "1d8", "1d10", "1d12", "1d20"]) await roll(page, expr);
  assert.equal(await page.locator(".warning:visible").count(), 0);

  await site.stopServer();
  await site.run("restore", "kept", "--data", "restored", ...KEY);
  await site.startServer(["--data", "restored"]);
  await page.getByText("The log no longer holds your move").waitFor();
  await roll(page, "1d100");
  assert.deepEqual(await page.locator(".formula").allTextContents(), ["1d100", "1d4"]);
  await page.reload();
  assert.equal(JSON.parse(readFileSync(await downloaded(page, "Save the receipt"))).roll.canonical, "1d20");
  // The tab's witness has a notice of its own, if it had seen any of those moves.
  const lost = page.locator(".warning", { hasText: "The log no longer holds" });
  await button(lost, "Dismiss").click();
  assert.equal(await lost.count(), 0);
});
