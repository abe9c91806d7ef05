// What a game shows to others when its players do only the obvious things.

import assert from "node:assert/strict";
import { test } from "node:test";
import { button, useSite } from "./harness.js";

const site = useSite();

const tab = (page, name) => page.getByRole("navigation").getByRole("link", { name }).click();
const link = (page, name) => page.getByLabel(name, { exact: true }).inputValue();
const verified = (page) => page.locator('html[data-verified="true"]').waitFor();

async function visit(address) {
  const page = await site.newPage();
  await page.goto(address);
  return page;
}

/** Presses the keys in the box for rolls, and resolves to the new roll's Check link once the move is answered. */
async function roll(page, ...keys) {
  const [box, answered] = [page.getByLabel("Roll", { exact: true }), page.waitForResponse(isLogged)];
  for (const key of [...keys, "Enter"]) await box.press(key);
  const { event } = await (await answered).json();
  await page.locator(".throw button:not([aria-busy])").waitFor();
  return { event, check: await page.getByRole("link", { name: `Check #${event.seq}` }).getAttribute("href") };
}

function isLogged(response) {
  return response.ok() && response.url().endsWith("/commands");
}

test("a new game is private, and a roll's Check link shows a stranger that roll alone", async () => {
  const host = await visit("/");
  await button(host, "New game").click();
  await host.getByLabel("Your name").fill("Ana");
  await host.getByText("A shared roll shows that roll and nothing else.").waitFor();
  await host.getByLabel("Who may watch").selectOption("unlisted");
  await host.getByText("A shared roll shows the whole game").waitFor();
  await button(host, "Cancel").click();
  await button(host, "New game").click();
  await host.getByLabel("Your name").fill("Ana");
  await button(host, "Start").click();
  await roll(host, ..."d77");
  const { check, event } = await roll(host, ..."d20");

  const stranger = await visit(check);
  await verified(stranger);
  assert.doesNotMatch(await stranger.content(), /\b1?d77\b|s table|export|reader_/);
  for (const href of await stranger.locator("main a").evaluateAll((links) => links.map((link) => link.href))) {
    assert((href.includes(`/events/${event.seq}`) || href.endsWith("/check")) && (await stranger.request.get(href)).ok(), href);
  }
  await host.reload();
  assert.equal(await host.getByRole("link", { name: `Check #${event.seq}` }).getAttribute("href"), check);
  await tab(host, "History");
  assert.equal(await host.getByLabel(`Check event #${event.seq}`).getAttribute("href"), check);
});

test("Sealed stays ticked, and a sealed roll's link leads on to its reveal and that one's amendment", async () => {
  const game = await site.newGame({ visibility: "private" });
  const page = await site.open(game.host, "dice");
  const openedEarlier = await page.context().newPage();
  await openedEarlier.goto(page.url());
  await button(openedEarlier, "Roll").waitFor();
  await page.getByLabel("Sealed", { exact: true }).check();
  await roll(page, ..."d20");
  await tab(page, "Players");
  await tab(page, "Dice");
  await roll(page, "ArrowUp");
  await page.reload();
  await roll(page, "ArrowUp");
  const { check, event } = await roll(openedEarlier, "ArrowUp");
  assert.deepEqual((await game.host.get("rolls")).events.map(({ command }) => command.type), Array(4).fill("roll_sealed"));

  const answered = page.waitForResponse(isLogged);
  await button(page.locator(".roll", { hasText: `Check #${event.seq}` }), "Reveal").click();
  await game.host.send({ type: "amend", seq: (await (await answered).json()).event.seq, add: 2, note: "blessed" });
  const stranger = await visit(check);
  for (const next of [/reveals/, /amends/, /^event/]) {
    await verified(stranger);
    await Promise.all([stranger.waitForEvent("load"), stranger.getByRole("link", { name: next }).click()]);
  }
  await verified(stranger);

  await page.getByLabel("Sealed", { exact: true }).uncheck();
  await page.reload();
  assert.equal((await roll(page, "ArrowUp")).event.command.type, "roll");
});

test("a removed player is shut out, the host gets new links, and another player's open tab plays on", async () => {
  const game = await site.newGame({ visibility: "private" });
  const [bo, cy] = [await site.open(await game.join("Bo"), "dice"), await site.open(await game.join("Cy"), "players")];
  const host = await site.open(game.host, "players");
  const [oldInvite, oldSpectator] = [await link(host, "Invite link"), await link(cy, "Spectator link")];
  const spectator = await visit(oldSpectator);
  await spectator.getByText("Live", { exact: true }).waitFor();

  await button(host.getByRole("listitem").filter({ hasText: "Bo" }), "Remove").click();
  await button(host.getByRole("dialog"), "Remove").click();
  await host.getByText("The invite link and the spectator link are new.").waitFor();
  assert.notEqual(await link(host, "Invite link"), oldInvite);
  const watching = await link(host, "Spectator link");
  await cy.waitForFunction((now) => document.querySelector("[aria-label='Spectator link']").value === now, watching);
  await tab(cy, "Dice");
  await roll(cy, ..."d12");
  for (const page of [bo, spectator]) {
    await page.getByText("This link to the game no longer works").waitFor();
    assert.equal(await page.locator(".roll").count(), 0);
  }

  await bo.goto(oldInvite);
  await bo.getByText("This invite no longer works").waitFor();
  await bo.goto(watching);
  await bo.locator(".roll").waitFor();
});
