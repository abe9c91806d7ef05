// An event's page: what it shows, and what it concludes.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { PHONE, PLAIN_HOST, useSite } from "./harness.js";

const site = useSite();
const SECRET_SEED = "00112233445566778899aabbccddeeff";

const roll = (seat, expr, more = {}) => seat.send({ type: "roll", expr, client_seed: "c0ffee", ...more });
const texts = (page, selector) => page.locator(selector).allTextContents();

/** Opens a page, and resolves to its `data-verified` with the titles of the checks in each state. */
async function inspect(page, url) {
  await page.goto(url);
  const verified = await page.locator("html[data-verified]").getAttribute("data-verified");
  const titles = async (state) => (await texts(page, `#findings .${state} strong`)).map((title) => title.split(": ")[1]);
  return { verified, passed: await titles("passed"), failed: await titles("failed") };
}

async function assertVerifies(page, { url, event }) {
  const found = await inspect(page, url);
  assert.equal(found.verified, "true", `${JSON.stringify(event.command)}: ${await page.locator("#verdict").textContent()}`);
  return found.passed;
}

/** Inspects the page while `change` rewrites each answer whose address matches. */
async function inspectAltered(page, url, pattern, change) {
  await page.route(pattern, async (route) => {
    const response = await route.fetch();
    const body = await response.text();
    const altered = change(body);
    assert.notEqual(altered, body);
    await route.fulfill({ response, body: altered });
  });
  const found = await inspect(page, url);
  await page.unroute(pattern);
  return found;
}

const inJson = (change) => (body) => {
  const receipt = JSON.parse(body);
  change(receipt);
  return JSON.stringify(receipt);
};

/** Flips one bit of base64, at the place that `find` gives. */
function flipped(base64, find) {
  const bytes = Buffer.from(base64, "base64");
  bytes[find(bytes)] ^= 1;
  return bytes.toString("base64");
}

const withFalseSignature = (note) => note.replace(/(\S+)\n$/, (_, signature) => `${flipped(signature, () => 10)}\n`);

async function sealAndReveal(seat) {
  const seal = createHash("sha256").update(["astragal/seal/v1", SECRET_SEED, "floor", "1d20+3", "listen"].join("\n")).digest("hex");
  const sealed = await seat.send({ type: "roll_sealed", seal });
  return [sealed, await seat.send({ type: "reveal", seq: sealed.event.seq, seed: SECRET_SEED, expr: "d20+3", label: "listen" })];
}

test("on plain http, every recipe is rolled again in full from a private game's link to that one roll", async () => {
  const [{ host }, page] = [await site.newGame({ visibility: "private" }), await site.newPage()];
  const manual = readFileSync(new URL("../../docs/dice.md", import.meta.url), "utf8");
  const rows = manual.split("\n## ").find((part) => part.startsWith("Recipes")).split("\n").filter((line) => line.startsWith("| "));
  const recipes = rows.slice(1).map((row) => row.split(" | ")[2].slice(1, -1).replaceAll("\\|", "|"));
  assert(recipes.length >= 21);
  for (const expr of recipes) {
    const { url, event } = await roll(host, expr);
    assert.match(url, /\/shared\//);
    assert((await assertVerifies(page, { event, url: url.replace("127.0.0.1", PLAIN_HOST) })).includes("The result"), expr);
  }
  assert.equal(await page.evaluate(() => isSecureContext), false);
  const [, revealed] = await sealAndReveal(host);
  assert((await assertVerifies(page, revealed)).includes("The seal"));
});

test("it shows and checks each die, custom ones too", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  await host.send({ type: "define_die", name: "omen", faces: [{ id: "sun", label: "Sun" }, { id: "moon", label: "Moon" }] });
  const faces = [{ id: "hit", label: "Hit", value: 2, colour: "#ff0000", shape: "star" }, { id: "miss", label: "Miss", value: -1 }];
  await host.send({ type: "define_die", name: "blow", faces });
  for (const expr of ["d20 + 5", "4d6kh3", "20d2!", "9d3!kl4-1d4", "-6d6dl2, 5d4dh1", "4dF+2dF.1", "3d{omen}", "5d{blow}+1", "2d[3..9]"]) {
    const receipt = await roll(host, expr);
    assert((await assertVerifies(page, receipt)).includes("The result"), expr);
    assert.equal(await page.locator(".die").count(), receipt.roll.dice.length);
    assert.deepEqual(await texts(page, ".result strong"), receipt.roll.outputs.map((output) => [output].flat().join(", ").replace("-", "−")));
  }
});

test("it checks the result of the most intricate rolls", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  const others = ["12d2!!", "12d3!p", "8d6r<3min4", "6d10>=7f1", "(1d4)d(1d6)", "repeat(4d6kh3, 3)", "2Lu[a,b c,d]", "3d[-2..2]"];
  for (const expr of [...others, "4d6; @1kh1", "{1d6, 2d4}kh1", "6d2!!; @1kh2", '1d20i[>10]{"hit\\n"}{"miss"}', "1d20cs>1/3"]) {
    assert((await assertVerifies(page, await roll(host, expr, { rounding: "half_even" }))).includes("The result"), expr);
  }
});

test("a roll with no client seed verifies, with a warning", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  for (const client_seed of ["c0ffee", undefined]) {
    await assertVerifies(page, await roll(host, "1d6", { client_seed }));
    assert.equal(/could have chosen/.test(await page.locator("#verdict").textContent()), !client_seed);
  }
});

test("a failed roll, a sealed one, its reveal and an amendment verify, and link to each other", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  assert((await assertVerifies(page, await roll(host, "1d20/(1d1-1)"))).includes("Every die"));
  assert.match(await page.locator(".tray").textContent(), /failed \(division by zero\)/);

  const [sealed, revealed] = await sealAndReveal(host);
  const amended = await host.send({ type: "amend", seq: revealed.event.seq, add: -2, note: "deafened" });
  assert((await assertVerifies(page, revealed)).includes("The seal"));
  assert.equal(await page.getByRole("link", { name: /amends the roll/ }).evaluate((link) => link.href), amended.url);
  await assertVerifies(page, sealed);
  assert.equal(await page.getByRole("link", { name: /reveals the roll/ }).evaluate((link) => link.href), revealed.url);
  await assertVerifies(page, amended);
  assert.deepEqual(await texts(page, ".results"), [`${revealed.roll.totals[0] - 2}`]);

  const alter = inJson(({ event }) => (event.raw = flipped(event.raw, (bytes) => bytes.length - 5)));
  const { failed } = await inspectAltered(page, revealed.url, `**/v1/**/events/${sealed.event.seq}`, alter);
  assert.deepEqual(failed, ["The seal"]);
});

test("a spell verifies, as does every event before it", async () => {
  const [game, page] = [await site.newGame(), await site.newPage()];
  const seats = [game.host, await game.join("Bo")];
  await game.host.send({ type: "start_fight", map: ["01...", ".....", "....."], turn_seconds: 0 });
  for (const seat of seats) await seat.send({ type: "join_fight", spells: [9001] });
  const { active, fighters } = (await game.host.get("arena")).fight;
  const { x, y } = fighters.find(({ id }) => id !== active);
  const cast = await seats[active - 1].send({ type: "cast_spell", spell: 9001, x, y, client_seed: "c0ffee" });
  for (let seq = 0; seq < cast.event.seq; seq++) await assertVerifies(page, await game.host.get(`events/${seq}`));
  assert((await assertVerifies(page, cast)).includes("The draw for a critical hit"));
  assert.deepEqual(await texts(page, ".face"), cast.event.outcomes[0].draws.map(String));
});

test("an altered receipt is false, and the page says what is wrong", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  const [{ url, event }, other] = [await roll(host, "1d20"), await roll(host, "1d20")];
  await assertVerifies(page, { url, event });
  const inRaw = (find) => (receipt) => (receipt.event.raw = flipped(receipt.event.raw, find));
  for (const [words, change] of [
    [/raw bytes say/, inRaw((bytes) => bytes.length - 4)],
    [/raw bytes say/, inRaw((bytes) => bytes.indexOf(Buffer.from(event.draw.link, "hex")))],
    [/proof does not lead/, (receipt) => (receipt.proof[0] = flipped(receipt.proof[0], () => 0))],
    [/another event/, (receipt) => Object.assign(receipt, other)],
    [/checkpoint fails/, (receipt) => (receipt.checkpoint = withFalseSignature(receipt.checkpoint))],
    [/commitment fails/, (receipt) => (receipt.commitment = withFalseSignature(receipt.commitment))],
    [/commitment is missing/, (receipt) => delete receipt.commitment],
    [/roll.sides/, (receipt) => (receipt.roll.sides = [10])],
    [/roll.totals/, (receipt) => receipt.roll.totals[0]++],
    [/outcomes/, (receipt) => receipt.event.outcomes[0].faces[0]++],
    [/cannot be read/, (receipt) => (receipt.event.raw = "AQ==")],
  ]) {
    const { verified, failed } = await inspectAltered(page, url, "**/v1/**", inJson(change));
    assert.deepEqual([verified, failed], ["false", ["The receipt"]], `${change}`);
    assert.match(await page.getByRole("status").textContent(), words);
  }
  assert.match(await page.getByRole("status").textContent(), /Do not trust this roll/);
});

test("a page that shows something other than the signed bytes is false", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  const plain = await roll(host, "4d6kh3", { for: "mira", label: "hit", source: "https://forum.example/1" });
  const intricate = await roll(host, "4d6r1>=2");
  for (const receipt of [plain, intricate]) await assertVerifies(page, receipt);
  for (const [{ url }, ...change] of [
    [plain, /(data-shows="result">)\d+/, "$199"],
    [plain, /(class="face"><span>)\d/, "$17"],
    [plain, ">dropped<", "><"],
    [plain, ">d6<", ">d8<"],
    [plain, '"person">mira', '"person">bo'],
    [plain, 'data-shows="label"', ""],
    [plain, 'href="https://forum.example/1"', 'href="https://forum.example/2"'],
    [intricate, /(class="face"><span>)\d/, "$17"],
    [intricate, ">success<", ">failure<"],
    [intricate, /<li class="die[^]*?<\/li>/, ""],
  ]) {
    const { verified, failed } = await inspectAltered(page, url, url, (body) => body.replace(...change));
    assert.deepEqual([verified, failed], ["false", ["What this page shows"]], `${change}`);
  }
});

test("a browser that has played the game holds the server to the key that it saw then", async () => {
  const [game, page] = [await site.newGame(), await site.newPage()];
  const { url } = await roll(game.host, "1d6");
  await page.goto(url);
  const key = "dice.example+5624f309+AepKbGPinFIKvvVQexMuxfmVR3auvr57kkIe6mkURtIs";
  await page.evaluate((seats) => (localStorage["astragal.seats"] = seats), JSON.stringify({ [game.id]: { key } }));
  assert.equal((await inspect(page, url)).verified, "false");
  assert.match(await page.getByRole("status").textContent(), /another key/);
});

test("without the receipt, or without WebAssembly, it gives no verdict and says why", async () => {
  const [{ host }, page] = [await site.newGame(), await site.newPage()];
  const { url } = await roll(host, "2d6");
  await page.route("**/v1/**", (route) => route.abort());
  assert.equal((await inspect(page, url)).verified, "unavailable");
  assert.match(await page.getByRole("status").textContent(), /server is unavailable/);

  await page.unroute("**/v1/**");
  await page.addInitScript(() => delete window.WebAssembly);
  assert.equal((await inspect(page, url)).verified, "unavailable");
  assert.match(await page.getByRole("status").textContent(), /WebAssembly core cannot be loaded/);
});

test("with JavaScript off it shows the roll, its post, a preview and that person's other rolls", async () => {
  const [game, page] = [await site.newGame(), await site.newPage({ ...PHONE, javaScriptEnabled: false })];
  const [bot, rolls] = [await game.join("bot"), []];
  for (let count = 1; count <= 9; count++) {
    rolls.push(await roll(bot, `${count}d1`, { for: "mira", source: "https://forum.example/t/4?a=1&b=2" }));
    await roll(bot, `${count}0d1`, { for: "bo" });
  }
  for (const [place, add] of [[2, 10], [2, 5], [6, -1]]) await bot.send({ type: "amend", seq: rolls[place].event.seq, add, note: "blessed" });
  await page.goto(rolls[4].url);
  assert.equal((await page.locator("h1").innerText()).trim(), "bot rolled 5d1 for mira");
  assert.deepEqual([await texts(page, ".results li"), await texts(page, ".face")], [["5"], ["1", "1", "1", "1", "1"]]);
  assert.equal(await page.getByRole("link", { name: "forum.example" }).getAttribute("href"), "https://forum.example/t/4?a=1&b=2");
  assert.equal(await page.locator('[property="og:title"]').getAttribute("content"), "mira rolled 5d1 and got 5");
  const around = [2, 3, 4, 40, 5, 50, 6, 7, 8];
  assert.deepEqual(await texts(page, ".neighbours code"), around.map((count) => `${count}d1 = ${count}`));
  assert.match(await page.locator(".neighbours li", { hasText: "40d1" }).innerText(), /for bo/);
  assert.deepEqual(await texts(page, ".neighbours li:has(strong) :is(code, strong)"), ["3d1 = 3", "amended to 18", "7d1 = 7", "amended to 6"]);
  assert.match(await page.getByRole("status").textContent(), /Not checked/);
  assert.equal(await page.locator("html").getAttribute("data-verified"), null);
});

test("markup in names and labels stays text, and long ones fit a phone", async () => {
  const markup = `"><img src=x id=injected>&amp;'`;
  const [game, page] = [await site.newGame({ name: markup, host: markup }), await site.newPage(PHONE)];
  await game.host.send({ type: "define_die", name: "x", faces: ["a", "b"].map((id) => ({ id, label: markup })) });
  const more = { label: markup + "W".repeat(150), for: markup, source: `https://forum.example/'${"x".repeat(200)}` };
  const receipt = await roll(game.host, `2d{x}, "<b id=injected>", 40d6`, more);
  for (const shown of [await game.host.get("events/0"), receipt]) {
    await assertVerifies(page, shown);
    assert.equal(await page.locator("#injected").count(), 0);
    assert((await page.locator(".tray").textContent()).includes(markup));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
  }
});

test("a private game's page needs a token, and the read-only one opens every page", async () => {
  const [game, page] = [await site.newGame({ visibility: "private" }), await site.newPage()];
  const [first, second] = [await roll(game.host, "1d4"), await roll(game.host, "1d6")];
  const [firstUrl, url] = [first, second].map(({ event }) => `${site.url}/sessions/${game.id}/events/${event.seq}`);
  for (const refused of [url, `${url}?token=${game.token}`]) {
    const response = await page.request.get(refused);
    assert.equal(response.status(), 404);
    assert.match(await response.text(), /<h1>This game is private, or not here/);
  }
  const query = `?token=${game.read_token}`;
  assert.match(await (await page.request.get(`${url}0${query}`)).text(), /<h1>There is no such event/);
  await assertVerifies(page, { ...second, url: url + query });
  await page.getByRole("link", { name: "1d4 =" }).press("Enter");
  await page.waitForURL(firstUrl + query);

  // A player's browser finds the event's own link. The status is changed only to keep the console quiet.
  await page.evaluate((seats) => (localStorage["astragal.seats"] = seats), JSON.stringify({ [game.id]: { token: game.token } }));
  await page.route(url, async (route) => route.fulfill({ response: await route.fetch(), status: 200 }));
  await page.goto(url, { waitUntil: "commit" });
  await page.waitForURL(second.url);
  await page.locator('html[data-verified="true"]').waitFor();
});
