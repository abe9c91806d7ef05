import assert from "node:assert/strict";
import { test } from "node:test";
import { useSite } from "./harness.js";

const site = useSite();

test("an open tab tells a server that has gone back in time, with nobody doing anything", async () => {
  const [game, other] = [await site.newGame(), await site.newGame()];
  const goBack = await site.takeImage();
  await site.startServer();
  const page = await site.open(game.host, "dice");
  await page.getByLabel("Roll", { exact: true }).fill("1d20");
  await page.keyboard.press("Enter");
  await page.waitForFunction((id) => localStorage[`astragal.receipt.${id}`], game.id);
  const lost = await other.host.send({ type: "roll", expr: "1d20" });

  await site.stopServer();
  goBack();
  await site.startServer();
  await page.getByText("The log no longer holds your move").waitFor();
  const again = await other.host.send({ type: "roll", expr: "1d20" });
  assert.notEqual(again.event.draw.link, lost.event.draw.link);
});

test("the first move after a reload shows the checkpoint that the browser kept", async () => {
  const page = await site.open((await site.newGame()).host, "dice");
  const roll = async (expr) => {
    await page.getByLabel("Roll", { exact: true }).fill(expr);
    await page.keyboard.press("Enter");
    await page.locator(".formula", { hasText: expr }).waitFor();
    await page.locator(".throw button:not([aria-busy])").waitFor();
  };
  await roll("1d4");
  const [onArrival] = await Promise.all([page.waitForRequest("**/checkpoint"), page.reload()]);
  const posts = [];
  page.on("request", (request) => /\/(checkpoint|commands)$/.test(request.url()) && posts.push(request.postDataJSON()));
  await roll("1d6");
  assert.deepEqual([posts[0], posts[1].type], [onArrival.postDataJSON(), "roll"]);
});
