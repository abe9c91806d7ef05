// The main paths in Firefox, which is driven over WebDriver BiDi.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import puppeteer from "puppeteer-core";
import { PATIENCE_MS, Site, findProgram } from "./harness.js";

const site = new Site();
let browser;

before(async () => {
  await site.startServer();
  // With no names and no proxy, Firefox can reach the test's server and none of its makers'.
  const extraPrefsFirefox = { "network.dns.disabled": true, "network.proxy.type": 0 };
  const executablePath = findProgram("FIREFOX", "firefox-esr", "firefox");
  browser = await puppeteer.launch({ browser: "firefox", executablePath, extraPrefsFirefox, timeout: 2 * PATIENCE_MS });
});
after(async () => {
  await browser?.close();
  await site.stop();
});

test("in Firefox, a host starts a game, a friend joins, and they roll, talk, play and check a roll", async () => {
  const errors = [];
  const visit = async (address) => {
    const page = await (await browser.createBrowserContext()).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => errors.push(error.message));
    await page.setViewport({ width: 1280, height: 800 });
    await page.goto(address);
    return page;
  };
  const shown = (page, selector, text = "") =>
    page.waitForFunction((within, words) => [...document.querySelectorAll(within)].find((part) => part.checkVisibility() && part.textContent.includes(words)), { polling: 100 }, selector, text);
  const click = async (page, selector, text) => (await shown(page, selector, text)).click();
  const enter = async (page, selector, text) => {
    await (await shown(page, selector)).type(text);
    await page.keyboard.press("Enter");
  };

  const ana = await visit(site.url);
  await click(ana, "button", "New game");
  await enter(ana, "[name=player]", "Ana");
  await enter(ana, ".expr", "4d6kh3");
  await shown(ana, ".roll .result");
  await shown(ana, ".bars");
  await click(ana, "nav a", "Players");
  await click(ana, "button", "QR code");
  await shown(ana, ".qr img");
  await ana.keyboard.press("Escape");

  const bo = await visit(await ana.$eval("[aria-label='Invite link']", (box) => box.value));
  await enter(bo, "[name=player]", "Bo");
  await enter(bo, "[aria-label=Message]", "Good evening");
  await shown(ana, ".message", "Good evening");
  await shown(ana, ".people li", "Bo");
  await enter(bo, "[aria-label=Message]", "/roll 2d1");
  await shown(ana, ".moment", "Bo rolled 2d1: 2");
  const roll = await bo.$eval(".roll footer a", (link) => link.href);

  const [[id, { token }]] = Object.entries(JSON.parse(await ana.evaluate(() => localStorage["astragal.seats"])));
  const state = () => site.call(`/v1/sessions/${id}/state`, { token });
  await click(ana, "nav a", "Factory");
  await shown(ana, ".stage canvas");
  await click(ana, "nav a", "Arena");
  await click(ana, ".stage button", "Fight monsters");
  await click(ana, ".stage button", "End turn");
  assert((await state()).arena.fight);
  await click(ana, "nav a", "History");
  await shown(ana, ".log [aria-current]");

  await bo.goto(roll);
  await shown(bo, "html[data-verified=true] .told-roll");
  assert.deepEqual(errors, []);
});
