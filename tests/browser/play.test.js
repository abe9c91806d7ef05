import assert from "node:assert/strict";
import { test } from "node:test";
import { button, useSite } from "./harness.js";

const site = useSite();

test("a guest joins, rolls and checks through `astragal play`, and the server is asked only for data", async (t) => {
  const game = await site.newGame({ visibility: "private" });
  const link = await site.play(`${site.url}/#/join/${game.id}/${game.invite}`, t);
  const page = await site.newPage();
  const origins = new Set();
  page.context().on("request", (request) => origins.add(new URL(request.url()).origin));
  await page.goto(link);
  await page.getByLabel("Your name").fill("Bo");
  await button(page, "Join").click();
  await page.getByLabel("Roll", { exact: true }).fill("3d6");
  await page.keyboard.press("Enter");

  const [proof] = await Promise.all([page.context().waitForEvent("page"), page.getByRole("link", { name: /^Check #/ }).click()]);
  await proof.locator('html[data-verified="true"]').waitFor();
  assert.doesNotMatch(await proof.locator("#limits").textContent(), /own code is honest/);
  await proof.goto(new URL("/check", link).href);
  await proof.getByRole("heading", { name: "Check a roll or a game" }).waitFor();

  await page.goto(new URL(`/#/play/${game.id}/players`, link).href);
  assert((await page.getByLabel("Spectator link", { exact: true }).inputValue()).startsWith(`${site.url}/#/`));
  assert.deepEqual([...origins], [new URL(link).origin]);
});
