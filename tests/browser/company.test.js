// What keeps a group together: presence, the chat, turn alerts and invites.

import assert from "node:assert/strict";
import { test } from "node:test";
import jsQR from "jsqr";
import { MARKUP, PHONE, button, useSite } from "./harness.js";

const site = useSite();

const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name });
const chat = (page) => page.getByRole("complementary", { name: "Chat" });
const chatButton = (page) => page.getByRole("button", { name: /^Chat/ });
const lines = (page) => chat(page).locator(".message p, .moment");
const titled = (page, pattern) => page.waitForFunction((source) => new RegExp(source).test(document.title), pattern.source);

/** Makes the page believe that it is in a tab in the background, or in front again. */
const setHidden = (page, value) =>
  page.evaluate((hidden) => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  }, value);

async function say(page, text) {
  await page.getByRole("textbox", { name: "Message" }).fill(text);
  await page.keyboard.press("Enter");
}

test("everyone sees who is here and where, until they go", async () => {
  const game = await site.newGame();
  const seat = await game.join("Bo");
  const [ana, bo] = [await site.open(game.host, "players"), await site.open(seat, "history")];
  const row = ana.locator('[data-player="2"]');
  await row.getByText("in History").waitFor();
  await tab(bo, "Dice").click();
  await row.getByText("in Dice").waitFor();
  assert.equal(await tab(ana, "Dice").getAttribute("title"), "Bo");
  await setHidden(bo, true);
  await chatButton(ana).click();
  await chat(ana).getByRole("listitem").filter({ hasText: "Bo away" }).waitFor();
  await bo.close();
  await row.getByText("not here").waitFor();
});

test("by keyboard alone, the chat takes messages and rolls, and text stays text", async () => {
  const game = await site.newGame();
  const [ana, bo] = [await site.open(game.host, "history"), await site.open(await game.join("Bo"), "players")];
  await chatButton(ana).press("Enter");
  await chat(ana).getByText("Kept for good").waitFor();
  for (const [text, shown] of [[MARKUP, MARKUP], ["/roll 3d1+1", "Ana rolled 3d1+1: 4."]]) {
    await ana.keyboard.type(text);
    await ana.keyboard.press("Enter");
    await lines(ana).getByText(shown).waitFor();
  }
  for (const [text, fault] of [
    ["/rol d6", "is a command"],
    ["/roll 2d6+", "stops too early"],
    ["é".repeat(501), "this has 1 more"],
    [`${site.url}/#/seat/${game.id}/${game.token}`, "secret link"],
  ]) {
    await say(ana, text);
    await chat(ana).getByRole("alert").getByText(fault).waitFor();
    assert.equal(await ana.getByRole("textbox", { name: "Message" }).inputValue(), text);
  }
  await ana.keyboard.press("Escape");
  assert.equal(await ana.evaluate(() => document.activeElement.textContent), "Chat");

  // Only a message is unread, and it stays so through a reload until the chat is opened.
  await titled(bo, /^\(1\) Players/);
  await bo.reload();
  await button(bo, "Chat 1 unread").click();
  await lines(bo).getByText("Ana rolled").waitFor();
  assert.deepEqual((await lines(bo).allTextContents()).map((text) => text.replace(/ #\d+$/, "")), ["Bo took a seat.", MARKUP, "Ana rolled 3d1+1: 4."]);
  await titled(bo, /^Players/);
  assert.equal(await bo.locator("#injected").count(), 0);
});

test("earlier messages and rolls come on demand, in the order of the log", async () => {
  const game = await site.newGame();
  for (let count = 0; count < 33; count++) {
    if (count % 4 === 0) await game.host.send({ type: "say", text: `before ${count}` });
    await game.host.send({ type: "roll", expr: `${count}+1d1` });
  }
  const page = await site.open({ id: game.id }, "players");
  await chatButton(page).click();
  await chat(page).getByText("Writing takes a seat").waitFor();
  await lines(page).getByText("32+1d1").waitFor();
  await chat(page).locator("button:not([aria-busy])", { hasText: "Earlier" }).click();
  await lines(page).getByText("before 0").waitFor();
  const texts = await lines(page).allTextContents();
  assert.equal(texts.length, 42);
  assert.deepEqual(texts.slice(4, 7).map((text) => text.split(":")[0]), ["Ana rolled 3+1d1", "before 4", "Ana rolled 4+1d1"]);
});

test("the host hides a message and silences a player, and can take both back", async () => {
  const game = await site.newGame();
  const [ana, bo] = [await site.open(game.host, "players"), await site.open(await game.join("Bo"), "players", PHONE)];
  for (const page of [ana, bo]) await chatButton(page).click();
  await say(bo, "rude");
  await chat(ana).getByRole("button", { name: /^Hide/ }).click();
  await lines(bo).getByText("The host hid this message.").waitFor();
  assert.equal(await bo.getByText("rude").count(), 0);
  await button(ana, "Undo").click();
  await lines(bo).getByText("rude").waitFor();

  await button(ana, "Silence").click();
  await chat(bo).getByText("The host has silenced you").waitFor();
  await button(ana, "Let speak").click();
  await say(bo, "sorry");
  await lines(ana).getByText("sorry").waitFor();
});

test("a turn is told on the game's tab, in the title, by a sound and by a notification", async () => {
  const game = await site.newGame();
  const seats = [game.host, await game.join("Bo")];
  await game.host.send({ type: "start_fight", map: ["01...", ".....", "....."], turn_seconds: 0 });
  for (const seat of seats) await seat.send({ type: "join_fight", spells: [9001] });
  const { active } = (await game.host.get("arena")).fight;
  const page = await site.open(seats[2 - active], "players");
  await page.evaluate(() => {
    window.heard = [];
    window.Notification = class extends EventTarget {
      static permission = "granted";
      constructor(title) {
        super();
        window.heard.push(title);
      }
      close() {}
    };
    OscillatorNode.prototype.start = () => window.heard.push("sound");
    OscillatorNode.prototype.stop = () => {};
  });
  await page.keyboard.press("Shift");
  await setHidden(page, true);
  await seats[active - 1].send({ type: "end_turn" });
  await titled(page, /^● Your turn/);
  await tab(page, "Arena").getByRole("img", { name: "Your turn" }).waitFor();
  const heard = await page.evaluate(() => window.heard);
  assert(heard.includes("sound") && heard.some((title) => title.startsWith("Your turn")), `${heard}`);

  await setHidden(page, false);
  await button(page, "Go to Arena").click();
  await page.waitForURL(/arena$/);
  await seats[2 - active].send({ type: "end_turn" });
  await titled(page, /^Arena/);
});

test("an invite's QR code holds the link, which lands on what the host was playing", async () => {
  const game = await site.newGame({ visibility: "private" });
  const host = await site.open(game.host, "arena");
  const addresses = [];
  host.on("request", (request) => addresses.push(request.url()));
  await tab(host, "Players").click();
  const address = host.getByLabel("This server's address");
  for (const [typed, start] of [["mypc.local:7070", "http://mypc.local:7070/#/join/"], [site.plainUrl, `${site.plainUrl}/#/join/`]]) {
    await address.fill(typed);
    await address.blur();
    assert((await host.getByLabel("Invite link", { exact: true }).inputValue()).startsWith(start));
  }
  await button(host, "QR code of the invite link").click();
  const pixels = await host.getByRole("img", { name: "as a QR code" }).evaluate(async (image) => {
    await image.decode();
    const pen = new OffscreenCanvas(228, 228).getContext("2d");
    pen.drawImage(image, 0, 0, 228, 228);
    return [...pen.getImageData(0, 0, 228, 228).data];
  });
  const link = jsQR(new Uint8ClampedArray(pixels), 228, 228).data;
  assert.equal(link, `${site.plainUrl}/#/join/${game.id}/${game.invite}/arena`);
  assert(!addresses.some((url) => url.includes(game.invite)));

  const guest = await site.newPage();
  await guest.goto(link);
  await button(guest, "Cancel").click();
  await button(guest, "Join with a link").click();
  await guest.getByRole("textbox").fill(link);
  await button(guest, "Go").click();
  await guest.getByLabel("Your name").fill("the Server");
  assert.match(await guest.getByLabel("Your name").evaluate((box) => box.validationMessage), /server's own name/);
  await guest.getByLabel("Your name").fill("Bo");
  await button(guest, "Join").click();
  await guest.waitForURL(/#\/play\/\w+\/arena$/);
});

test("a dead invite is refused before a name is asked for, and a removed player can watch", async () => {
  const game = await site.newGame();
  const page = await site.open(await game.join("The server"), "players");
  await page.getByText("The server (player 2)").first().waitFor();
  await game.join("the-server");
  await page.getByText("the-server (player 3) has joined.").waitFor();
  const { invite } = await game.host.send({ type: "remove_player", player: 2 }).then(() => game.host.get("me"));
  await page.reload();
  await page.locator(".role", { hasText: "Watching" }).waitFor();

  await page.goto(`/#/join/${game.id}/${game.invite}`);
  await page.getByText("This invite no longer works").waitFor();
  await game.host.send({ type: "close_session" });
  await page.goto(`/#/join/${game.id}/${invite}`);
  await page.getByText("The host has closed this game").waitFor();
  assert.equal(await page.getByLabel("Your name").count(), 0);
  await button(page, "Close").click();
  await page.getByRole("link", { name: "Look back at Friday night" }).waitFor();
});
