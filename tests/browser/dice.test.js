import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { MARKUP, PHONE, assertFits, button, useSite } from "./harness.js";

const site = useSite();

const box = (page) => page.getByRole("textbox", { name: "Roll", exact: true });
const card = (page, seq) => page.locator(`.roll[data-seq="${seq}"]`);
const spokenDice = (within) => within.locator(".die").evaluateAll((dice) => dice.map((die) => die.ariaLabel));
const latest = async (seat) => (await seat.get("rolls?order=newest&limit=1")).events[0];

/** Does something that adds a card, and resolves to that card. */
async function newCard(page, act) {
  await page.locator(".roll, .feed-end h3").first().waitFor();
  const count = await page.locator(".roll").count();
  await act();
  await page.locator(".roll").nth(count).waitFor();
  return card(page, await page.locator(".roll").first().getAttribute("data-seq"));
}

function roll(page, expr) {
  return newCard(page, async () => {
    await box(page).fill(expr);
    await box(page).press("Enter");
  });
}

test("a roll is made by keyboard alone, and reaches a spectator", async () => {
  const game = await site.newGame();
  const [page, watcher] = [await site.open(game.host, "dice"), await site.open({ id: game.id }, "dice")];
  await watcher.getByText("You are watching").waitFor();
  await newCard(page, async () => {
    await page.keyboard.type("4D6 k3");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Tab");
    await page.keyboard.type("strength");
    await page.keyboard.press("Enter");
  });
  const { seq, command, draw, roll: rolled } = await latest(game.host);
  assert.deepEqual([command.canonical, command.label], ["4d6kh3", "strength"]);
  assert.match(draw.client_seed, /^[0-9a-f]{32}$/);
  const expected = rolled.dice.map((die) => `d6: ${die.value}, ${die.dropped ? "dropped" : "kept"}`);
  for (const shown of [page, watcher]) {
    await shown.getByRole("log").getByText(`Ana rolled 4d6kh3, strength: ${rolled.totals[0]}.`).waitFor();
    assert.deepEqual(await spokenDice(card(shown, seq)), expected);
    assert.equal(await card(shown, seq).getByRole("link").getAttribute("href"), `/sessions/${game.id}/events/${seq}`);
  }

  // Typing replaces the last roll, and the up arrow brings it back.
  await page.locator(".throw button:not([aria-busy])").waitFor();
  await page.keyboard.type("d20");
  assert.equal(await box(page).inputValue(), "d20");
  await page.keyboard.press("ArrowUp");
  await newCard(page, () => page.keyboard.press("Enter"));
  const again = await latest(game.host);
  assert.deepEqual([again.command.canonical, again.command.label], ["4d6kh3", undefined]);
  assert.notEqual(again.draw.client_seed, draw.client_seed);
});

test("typing shows the canonical form, notices, odds, and a fault's place and suggestion", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  await box(page).fill("d20 + 5 adv");
  await page.locator(".canonical", { hasText: "2d20kh1+5" }).waitFor();
  await page.getByLabel("Target").fill("16");
  assert.equal(await page.locator(".target output").textContent(), "75%");

  await box(page).fill("12d6>5");
  await page.locator(".notice").waitFor();
  await box(page).fill("2L[axe, bow]");
  await page.getByText("No chart for this one").waitFor();

  await box(page).fill("3d6x10");
  await page.locator(".expr[aria-invalid=true]").waitFor();
  assert.equal(await page.locator(".quoted mark").textContent(), "x");
  await box(page).press("Enter");
  await page.locator(".throw button:not([aria-busy])").waitFor();
  await page.getByRole("button", { name: /^Use / }).click();
  await page.locator(".canonical", { hasText: "3d6*10" }).waitFor();
  assert.equal(await latest(game.host), undefined);
});

test("tapped dice, the language and the rounding go into the roll", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  for (const sides of [6, 6, 6, 10, 100, 100]) await button(page, `Add a d${sides}`).click();
  assert.equal(await box(page).inputValue(), "3d6 + d10 + 2d100");
  await page.getByLabel("Language").selectOption("de");
  await page.getByLabel("Round divisions").selectOption("ceil");
  const rolled = await roll(page, "7W1/2");
  assert.equal(await rolled.locator(".result strong").textContent(), "4");
  assert.equal(await rolled.locator(".formula").textContent(), "7d1/2 rounding: ceil");
});

test("every example in the guide can be rolled", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  await button(page, "Examples").click();
  const examples = await page.locator(".examples code").allTextContents();
  await page.locator(".examples button").first().click();
  assert.equal(await box(page).inputValue(), examples[0]);
  for (const expr of examples) await card(page, (await game.host.send({ type: "roll", expr })).event.seq).locator(".result").waitFor();
});

test("what happened to each die is written under it", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  for (const [expr, notes] of [
    ["2d1dl1", ["dropped", ""]],
    ["1d1ro1", ["rerolled", ""]],
    ["1d1!(1)", ["exploded", "extra"]],
    ["1d1!!(2)", ["1+1+1 exploded"]],
    ["[20,1,9]cs cf", ["critical", "fumble", ""]],
    ["[8,1]>=7f1", ["success", "failure"]],
    ["2d1min3look[1:hot,odd]", ["was 1 hot", "was 1 odd"]],
  ]) {
    const dice = (await roll(page, expr)).locator(".die");
    const written = await dice.evaluateAll((all) => all.map((die) => [...die.querySelectorAll("small")].map((note) => note.textContent)));
    assert.deepEqual(written.map((words) => words.join(" ")), notes, expr);
  }
  await (await roll(page, "1/(1d1-1)")).getByText("This roll failed").waitFor();
  const many = await roll(page, "200d6");
  await button(many, "Show all 200 dice").click();
  assert.equal(await many.locator(".die").count(), 200);
});

test("an amendment says which total it adds to, and is refused on a verdict", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  const rolled = await roll(page, "1d20+5>=15, 2d1+3");
  await button(rolled, "Amend").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("spinbutton").fill("2");
  await dialog.getByLabel("Reason").fill("rage");
  await page.keyboard.press("Enter");
  await dialog.getByText("verdict of a comparison").waitFor();
  await dialog.getByRole("combobox").selectOption({ label: "Statement 2: 5" });
  await button(dialog, "Amend").click();
  await rolled.getByText("Amended by +2: statement 2: rage").waitFor();
});

test("older rolls come on demand, with amendments made long after", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  const first = await roll(page, "3d1");
  const seqs = [Number(await first.getAttribute("data-seq"))];
  for (let count = 0; count < 40; count++) seqs.unshift((await game.host.send({ type: "roll", expr: "d6" })).event.seq);
  await card(page, seqs[0]).waitFor();
  await button(first, "Amend").click();
  await page.getByRole("dialog").getByRole("spinbutton").fill("-5");
  await page.getByLabel("Reason").fill("cursed");
  await page.keyboard.press("Enter");
  await first.getByText("Amended by −5: cursed").waitFor();

  await page.reload();
  await button(page, "Older rolls").waitFor();
  assert.equal(await first.count(), 0);
  await button(page, "Older rolls").click();
  assert.equal(await first.locator(".result").textContent(), "Rolled: 3Amended: −2");
  assert.deepEqual(await page.locator(".roll").evaluateAll((cards) => cards.map((shown) => Number(shown.dataset.seq))), seqs);
  assert.equal(await button(page, "Older rolls").count(), 0);
});

test("macros and custom dice are made and rolled, and markup in them stays text", async () => {
  const game = await site.newGame({ name: MARKUP, host: MARKUP });
  const page = await site.open(game.host, "dice");
  await button(page, "New die").click();
  await page.getByLabel(/^Name/).fill("Coin");
  for (const index of [0, 1]) await page.getByLabel("Face's label").nth(index).fill(MARKUP);
  await page.getByLabel("Face's value").first().fill("2");
  await button(page, "Make the die").click();
  await page.getByText("give every face a value, or none").waitFor();
  await page.getByLabel("Face's value").last().fill("0");
  await button(page, "Make the die").click();
  await button(page, "d{coin}").click();
  await page.getByText("average 1", { exact: true }).waitFor();

  await button(page, "New macro").click();
  await page.getByLabel(/^Name/).fill("omen");
  await page.getByLabel("Stands for").fill(`3d{coin}, "${MARKUP}"`);
  await button(page, "Save").click();
  await button(page, "$omen").click();
  await page.getByLabel("Label", { exact: true }).fill(MARKUP);
  const rolled = await newCard(page, () => button(page, "Roll").click());
  for (const part of ["h3", ".roll-label", ".die small", ".result strong:last-child"]) {
    assert.equal(await rolled.locator(part).first().textContent(), MARKUP, part);
  }
  await button(page, "Edit $omen").click();
  await button(page, "Remove this macro").click();
  await page.locator(".reading .fault", { hasText: "omen" }).waitFor();
  await box(page).fill(MARKUP);
  await page.locator(".quoted", { hasText: "<img" }).waitFor();
  assert.equal(await page.locator("#injected").count(), 0);
});

test("on plain http, a sealed roll is seen by its roller alone, not the server, outlasts a reload, and reveals the same dice", async () => {
  const game = await site.newGame();
  const bo = await game.join("Bo");
  await game.host.send({ type: "define_die", name: "sky", faces: [{ id: "a", label: "Sun" }, { id: "b", label: "Moon" }] });
  await game.host.send({ type: "define_macro", name: "listen", expr: "8d100" });
  const [page, other] = [await site.open(game.host, "dice", { baseURL: site.plainUrl }), await site.open(bo, "dice")];
  assert.equal(await page.evaluate(() => isSecureContext), false);
  const wire = [];
  page.context().on("request", (request) => request.url().includes("/v1/") && wire.push(request));
  // The box is ticked last, so not even the preview and its odds may ask the server.
  await box(page).fill("$listen + 3d77");
  await page.locator(".bars").waitFor();
  await box(page).fill("$listen + 3d77, 2d{sky}");
  await page.locator(".canonical", { hasText: "sky" }).waitFor();
  await page.getByLabel("Label", { exact: true }).fill("the guard");
  await page.getByLabel("Sealed").check();
  const sealed = await newCard(page, () => button(page, "Seal").click());
  await sealed.locator(".result").waitFor();
  const peeked = await spokenDice(sealed);
  assert.equal(peeked.length, 13);
  await other.getByText("hidden until revealed").waitFor();
  assert.equal(await other.locator(".roll .die, .roll button").count(), 0);
  assert.doesNotMatch(JSON.stringify(await latest(bo)), /guard|8d100/);

  await page.reload();
  await sealed.locator(".result").waitFor();
  assert.deepEqual(await spokenDice(sealed), peeked);
  const posts = wire.filter((request) => request.method() === "POST" && !/\/(checkpoint|presence|witnesses)\b/.test(request.url()));
  const fieldsOf = (post) => Object.keys(post.postDataJSON()).filter((name) => !["required", "witness"].includes(name));
  assert.deepEqual(posts.map((post) => fieldsOf(post).sort()), [["anchor", "client_seed", "nonce", "seal", "type"]]);
  const { seed } = await page.evaluate((seal) => JSON.parse(localStorage[`astragal.seal.${seal}`]), posts[0].postDataJSON().seal);
  const heard = JSON.stringify(wire.map((request) => [request.url(), request.headers(), request.postData()]));
  assert.doesNotMatch(heard, new RegExp(`guard|listen|sky|\\b(8d100|3d77)\\b|${seed}`));

  const revealed = await newCard(other, () => button(sealed, "Reveal").click());
  assert.deepEqual(await spokenDice(revealed), peeked);
  assert.equal(await revealed.locator(".roll-label").textContent(), "the guard");
  await sealed.getByText("revealed as").waitFor();
  assert.deepEqual((await game.host.get("dice")).seals, []);
});

test("a secret that release 0.1 left in the browser still shows its dice, and reveals them", async () => {
  const game = await site.newGame();
  const secret = { seed: "ab".repeat(16), canonical: "4d20", rounding: "floor" };
  const seal = createHash("sha256").update(["astragal/seal/v1", secret.seed, "floor", "4d20", ""].join("\n")).digest("hex");
  const page = await site.open(game.host, "dice");
  await page.evaluate(([name, text]) => (localStorage[name] = text), [`astragal.seal.${seal}`, JSON.stringify(secret)]);
  const sealed = await newCard(page, () => game.host.send({ type: "roll_sealed", seal }));
  await sealed.locator(".result").waitFor();
  const peeked = await spokenDice(sealed);
  assert.deepEqual(await spokenDice(await newCard(page, () => button(sealed, "Reveal").click())), peeked);
});

test("a roll whose answer is lost is sent again, and counts once", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  const sent = [];
  await page.route("**/commands", async (route) => {
    const request = route.request();
    if (sent.push([request.headers()["idempotency-key"], request.postData()]) > 1) return route.continue();
    await route.fetch();
    return route.abort();
  });
  await roll(page, "d20");
  await page.locator(".throw button:not([aria-busy])").waitFor();
  assert.deepEqual(sent, [sent[0], sent[0]]);
  assert.equal((await game.host.get("dice")).rolls, 1);
});

test("a receipt for another roll is refused in words", async () => {
  const game = await site.newGame();
  const earlier = await game.host.send({ type: "roll", expr: "d20" });
  const page = await site.open(game.host, "dice");
  await page.route("**/commands", (route) => route.fulfill({ json: earlier }));
  await box(page).fill("d20");
  await box(page).press("Enter");
  await page.locator(".reading").getByText("The server's receipt is false").waitFor();
});

test("one seat rolls from two devices, and across the end of a seed chain", async () => {
  const game = await site.newGame();
  for (let nonce = 1; nonce <= 254; nonce++) await game.host.send({ type: "roll", expr: "d6" });
  const page = await site.open(game.host, "dice");
  await card(page, (await game.host.send({ type: "roll", expr: "d6" })).event.seq).waitFor();
  const warned = page.getByText("logged in your name first").waitFor();
  for (const nonce of [256, 257, 258]) {
    await roll(page, `d${nonce}`);
    await page.locator(".throw button:not([aria-busy])").waitFor();
    assert.equal((await latest(game.host)).draw.nonce, nonce);
    assert.equal(await page.evaluate((id) => JSON.parse(localStorage[`astragal.receipt.${id}`]).event.draw.nonce, game.id), nonce);
  }
  await warned;
});

test("a tab is not warned of the draws of another tab of its browser", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  const twin = await page.context().newPage();
  await twin.goto(page.url());
  await box(twin).waitFor();
  for (const [index, tab] of [page, twin, page].entries()) {
    await roll(tab, "d6");
    await tab.waitForFunction(([name, count]) => JSON.parse(localStorage[name] ?? "[]").length === count, [`astragal.drawn.${game.id}`, index + 1]);
    assert.equal(await tab.getByText("logged in your name first").count(), 0);
  }
});

test("the table recovers from a restart, with the roll made meanwhile", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "dice");
  await roll(page, "d4");
  await site.stopServer();
  await page.getByText("Reconnecting").waitFor();
  const rolled = await newCard(page, async () => {
    await box(page).fill("d6");
    await box(page).press("Enter");
    await site.startServer();
  });
  assert.equal(await rolled.locator(".formula").textContent(), "1d6");
  await page.getByText("Live", { exact: true }).waitFor();
  await page.locator(".canonical", { hasText: "1d6" }).waitFor();
  assert.equal((await game.host.get("dice")).rolls, 2);
});

test("at phone width nothing scrolls sideways, and a roll comes into view", async () => {
  const long = "W".repeat(64);
  const game = await site.newGame({ name: long, host: long });
  await game.host.send({ type: "define_macro", name: "w".repeat(32), expr: "d6", shared: true });
  await game.host.send({ type: "define_die", name: "w".repeat(32), faces: [{ id: "a", label: long }, { id: "b", label: long }] });
  for (const expr of ["100d100", `"${long}"`, `3d{${"w".repeat(32)}}`, "999999999*999999", Array(40).fill("d4").join("+")]) {
    await game.host.send({ type: "roll", expr, label: long, for: long });
  }
  const page = await site.open(game.host, "dice", PHONE);
  await page.getByText("Macros, dice and notation").tap();
  await button(page, "Add a d20").tap();
  await page.locator(".bars").waitFor();
  const rolled = await newCard(page, () => button(page, "Roll").tap());
  assert((await rolled.boundingBox()).y < PHONE.viewport.height - 50);
  await box(page).fill(`3d6x10 + ${Array(30).fill("d4").join("+")}`);
  await page.locator(".quoted").waitFor();
  await assertFits(page);
  for (const name of ["New die", "New macro", "Examples"]) {
    await button(page, name).tap();
    await assertFits(page);
    await button(page, "Close").tap();
  }
});
