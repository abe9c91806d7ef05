// Each screen of the shell and the dice table, at a desk and on a phone each way up. The games' tests cover theirs.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONES, button, useSite } from "./harness.js";
import { assertAccessible, assertTouchable } from "./usable.js";

const site = useSite();

async function eventfulGame() {
  const game = await site.newGame({ visibility: "public" });
  const bo = await game.join("Bo");
  await game.host.send({ type: "define_macro", name: "attack", expr: "d20+5" });
  await game.host.send({ type: "define_die", name: "sky", faces: [{ id: "a", label: "Sun", shape: "star" }, { id: "b", label: "Moon" }] });
  await bo.send({ type: "say", text: "Shall we?" });
  await bo.send({ type: "roll_sealed", seal: "ab".repeat(32) });
  const receipt = await game.host.send({ type: "roll", expr: "4d6kh3", label: "strength", client_seed: "c0ffee" });
  await game.host.send({ type: "amend", seq: receipt.event.seq, add: 2, note: "Bless" });
  return { game, url: receipt.url };
}

for (const [size, device] of Object.entries({ desk: {}, ...PHONES })) {
  test(`every screen can be used: ${size}`, async () => {
    const { game, url } = await eventfulGame();
    const page = await site.open(game.host, "dice", device);
    const faults = [];
    const press = (control) => (device.hasTouch ? control.tap() : control.click());
    const check = async (name, shown) => {
      await shown.first().waitFor();
      const blame = (error) => faults.push(`${name}: ${error.actual ?? error}`);
      if (device.hasTouch) await assertTouchable(page).catch(blame);
      if (size !== "sideways") await assertAccessible(page).catch(blame);
    };
    const checkDialogs = async (...openers) => {
      for (const opener of openers) {
        await press(button(page, opener));
        await check(opener, page.getByRole("dialog"));
        await press(button(page, "Close"));
      }
    };

    if (device.hasTouch) await press(page.getByText("Macros, dice and notation"));
    await press(button(page, "Add a d20"));
    await check("dice", page.locator(".bars"));
    await checkDialogs("New macro", "New die", "Examples", "Amend", "Options");
    await press(page.getByRole("button", { name: /^Chat/ }));
    await check("chat", page.locator(".moment", { hasText: "amended" }));
    await press(page.getByRole("link", { name: "History" }));
    await press(button(page, "Previous event"));
    await check("history", page.locator(".told .roll"));
    await press(page.getByRole("link", { name: "Players" }));
    await check("players", page.getByText("At the table"));
    await checkDialogs("QR code of the invite link", "Remove");
    await press(page.getByRole("link", { name: "Astragal home" }));
    await check("home", page.getByRole("link", { name: "Watch Friday night" }));
    await checkDialogs("New game", "Join with a link");
    await page.goto(url);
    await check("a roll's page", page.locator("html[data-verified]"));
    await page.goto("/check");
    await check("the checker", page.locator("input"));
    assert.deepEqual(faults, []);
  });
}

test("a roll's page is reached, and its receipt saved, by keyboard alone", async () => {
  const { game, url } = await eventfulGame();
  const table = await site.open(game.host, "dice");
  const tabTo = async (page, words) => {
    await page.getByText(words).first().waitFor();
    for (let presses = 0; !(await page.evaluate(() => document.activeElement.closest("a, summary")?.textContent))?.startsWith(words); presses++) {
      assert(presses < 60, `Tab never reaches ${words}`);
      await page.keyboard.press("Tab");
    }
  };
  await tabTo(table, "Check #");
  const [page] = await Promise.all([table.context().waitForEvent("page"), table.keyboard.press("Enter")]);
  await page.locator("html[data-verified=true]").waitFor();
  assert.equal(page.url(), url);
  await tabTo(page, "For experts");
  await page.keyboard.press("Enter");
  await tabTo(page, "Save the receipt");
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("Enter")]);
  assert.equal(download.suggestedFilename(), "receipt.json");
});
