// At the dice table nothing is lost to a slip, and an event looks the same wherever it is shown.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, button, useSite } from "./harness.js";

const site = useSite();

const box = (page) => page.getByRole("textbox", { name: "Roll", exact: true });
const dialog = (page, name) => page.getByRole("dialog", { name });
const macros = async (seat) => (await seat.get("dice")).macros.map(({ name, expr }) => `${name}=${expr}`);
const face = (id, label, more) => ({ id, label, ...more });

test("replacing or removing a macro asks first or can be undone, and a chip rolls the macro that it shows", async () => {
  const game = await site.newGame();
  await game.host.send({ type: "define_macro", name: "hit", expr: "d20" });
  await game.host.send({ type: "define_macro", name: "smite", expr: "$hit+2" });
  const page = await site.open(game.host, "dice");
  await button(page, "New macro").click();
  await page.getByLabel(/^Name/).fill("Hit");
  await page.getByLabel("Stands for").fill("d4");
  await button(page, "Save").click();
  await dialog(page, "Replace $hit?").getByText("It now stands for d20.").waitFor();
  await button(dialog(page, "Replace $hit?"), "Cancel").click();
  await page.getByText("There is already a $hit").waitFor();
  await button(page, "Cancel").click();

  await button(page, "Edit $hit").click();
  await button(page, "Remove this macro").click();
  await dialog(page, "Remove $hit?").getByText("$smite, which stands for $hit+2").waitFor();
  await button(page, "Remove").click();
  await button(page, "$hit").waitFor({ state: "detached" });
  await button(page, "Undo").click();
  await button(page, "$hit").waitFor();
  assert.deepEqual(await macros(game.host), ["hit=d20", "smite=$hit+2"]);

  await game.host.send({ type: "define_macro", name: "hit", expr: "d12", shared: true });
  await button(page, "$hit shared").click();
  assert.equal(await box(page).inputValue(), "d12");
});

test("closing the game names the seals that it would strand", async () => {
  const game = await site.newGame({ name: "Stranded", visibility: "public" });
  const { event } = await (await game.join("Bo")).send({ type: "roll_sealed", seal: "ab".repeat(32) });
  const page = await site.open(game.host, "players");
  await button(page, "Close the game").click();
  await dialog(page).getByText(`Bo’s sealed roll #${event.seq} could never be revealed.`).waitFor();
  await button(dialog(page), "Close the game").click();
  await page.locator(".role", { hasText: "Closed" }).waitFor();
  await page.getByRole("link", { name: "Astragal home" }).click();
  await page.getByRole("listitem").filter({ has: page.getByRole("link", { name: "Watch Stranded" }) }).getByText("closed").waitFor();
});

test("by touch, a double tap is one roll, symbol dice make a valid one, and a macro brings the box into view", async () => {
  const game = await site.newGame();
  for (const name of ["sky", "sea"]) await game.host.send({ type: "define_die", name, faces: [face("a", "Hit"), face("b", "Hit")] });
  await game.host.send({ type: "define_macro", name: "hit", expr: "d20" });
  const page = await site.open(game.host, "dice", PHONE);
  await page.getByText("Macros, dice and notation").tap();
  await button(page, "$hit").evaluate((chip) => chip.scrollIntoView());
  await button(page, "$hit").tap();
  assert(await box(page).evaluate((input) => input.getBoundingClientRect().top >= input.closest(".screen").getBoundingClientRect().top));
  await box(page).fill("11d{sky}");
  for (const name of ["d{sky}", "d{sea}", "Add a d6"]) await page.getByRole("button", { name }).tap();
  assert.equal(await box(page).inputValue(), "12d{sky}, d{sea}, d6");

  // The second tap comes after the first is answered, and bears a time 150 ms after it.
  const tap = (timeStamp) =>
    button(page, "Roll").evaluate((roll, value) => roll.dispatchEvent(Object.defineProperty(new MouseEvent("click", { detail: 1, cancelable: true }), "timeStamp", { value })), timeStamp);
  assert.equal(await tap(1000), true);
  await page.getByText("12 × Hit").waitFor();
  await page.locator(".throw button:not([aria-busy])").waitFor();
  assert.equal(await tap(1150), false);
  assert.equal((await game.host.get("dice")).rolls, 1);
});

test("an amendment needs an amount and a reason, and a roll made offline waits", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  await box(page).fill("2d1");
  await page.locator(".bars").waitFor();
  await page.context().setOffline(true);
  await box(page).press("Enter");
  await page.getByText("Your roll is sent when it is back").waitFor();
  await box(page).fill("3d1");
  await page.locator(".canonical", { hasText: "3d1" }).waitFor();
  await page.context().setOffline(false);
  await button(page, "Amend").click();
  assert.equal(await page.locator(".toast.bad, .reading .fault").count(), 0);
  for (const [add, note, fault] of [["0", "why", "Adding 0"], ["1", " ", "Give a reason"]]) {
    await dialog(page).getByRole("spinbutton").fill(add);
    await page.getByLabel("Reason").fill(note);
    await page.keyboard.press("Enter");
    await dialog(page).getByText(fault).waitFor();
  }
});

test("a face's picture is fetched only once the viewer agrees, and with no referrer", async () => {
  const game = await site.newGame();
  const image = "https://pictures.test/sun.svg";
  await game.host.send({ type: "define_die", name: "sky", faces: [face("a", "Sun", { image }), face("b", "Dawn", { image })] });
  const page = await site.open(game.host, "dice");
  const asked = [];
  await page.route(image, (route) => {
    asked.push(route.request().headers().referer);
    return route.fulfill({ contentType: "image/svg+xml", body: '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>' });
  });
  await game.host.send({ type: "roll", expr: "d{sky}" });
  await button(page, "Show pictures from pictures.test").waitFor();
  assert.deepEqual([asked, await page.locator(".roll img").count()], [[], 0]);
  await button(page, "Show pictures from pictures.test").click();
  await page.locator(".roll img.loaded").waitFor();
  assert.deepEqual(asked, [undefined]);
  await button(page, "Options").click();
  await button(page, "Stop that").click();
  assert.equal(await page.locator(".roll img").count(), 0);
});

test("the table, History and a roll's page show the same card, and the page agrees without a script too", async () => {
  const game = await site.newGame({ visibility: "private" });
  const table = await site.open(game.host, "dice");
  await table.getByLabel("Sealed").check();
  await button(table, "Chat").click();
  await table.keyboard.type("/r 7d1");
  await table.keyboard.press("Enter");
  await button(table, "Reveal").click();
  await table.getByText("revealed as").waitFor();
  const sealed = await game.host.get(`events/${(await game.host.get("rolls")).events[0].seq}`);
  const [fate, merged] = [await game.host.send({ type: "roll", expr: "4dF*0+1" }), await game.host.send({ type: "roll", expr: "2d1; 3d1m", notation: "rolisteam" })];
  assert(merged.roll.merges.length > 0);
  await game.host.send({ type: "amend", seq: fate.event.seq, add: 4, note: "aspect" });
  await table.getByText("Amended by +4").first().waitFor();

  const [history, stranger, bare] = [await site.open(game.host, "history"), await site.newPage(), await site.newPage({ javaScriptEnabled: false })];
  for (const [{ url, event }, withoutScript] of [[sealed, /revealed in event \d+: 7d1 = 7/], [fate, /as amended\s+5\s[^]*Fate die/i], [merged, /Result\s+5\s+1\s/i]]) {
    // Witnesses are named beside the card in History and on the page, and in it at the table.
    const card = async (page) => (await page.locator(`.roll[data-seq="${event.seq}"] > :not(footer)`).allTextContents()).join("|").replace("No witness", "");
    await history.getByRole("slider").fill(String(event.seq));
    await stranger.goto(url);
    for (const page of [history, stranger]) {
      await page.locator(`.roll[data-seq="${event.seq}"]`).waitFor();
      assert.deepEqual(await card(page), await card(table));
    }
    await bare.goto(url);
    assert.match(await bare.locator(".tray").innerText(), withoutScript);
  }
});
