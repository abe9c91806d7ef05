// Matches of the shipped games, of a file with no screen or a faulty one, and of a bundled boardgame.io game.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";
import { MARKUP, PHONES, button, useSite } from "./harness.js";
import { assertAccessible, assertTouchable } from "./usable.js";

const games = mkdtempSync(join(tmpdir(), "astragal-games-"));
after(() => rmSync(games, { recursive: true }));

writeFileSync(
  join(games, "sampler.js"),
  `export default {
    name: "sampler", players: { min: 1, max: 2 }, setup: () => ({ sent: [] }),
    moves: { note: ({ state }, args) => void state.sent.push(args) },
    screen: ({ view }) => [
      { heading: "{0} and {{0}" }, { list: view.sent.map((args) => JSON.stringify(args).replaceAll("{", "{{")) },
      { grid: [{ button: "X", move: "note", args: [4] }, null, { cards: ["AS"], name: "card", move: "note", args: { at: 2 } }], columns: 3 },
      { input: "text", name: "word", label: "Word" }, { input: "checkbox", name: "loud", label: "Loud" },
      { input: "choice", name: "size", label: "Size", choices: [1, { value: 2, label: "Two" }] },
      { dice: [3, 4], name: "keep", many: true }, { button: "Send", move: "note", inputs: ["word", "loud", "size", "keep"] },
      { buton: "oops" },
    ],
  };`,
);
// With the flags that the package's README gives.
buildSync({
  stdin: {
    contents: `import * as library from "boardgame.io/internal";
      import { fromBoardgameIo } from "../../clients/js/src/boardgame-io.js";
      import { raid } from "../games/boardgame-io-games.js";
      export default fromBoardgameIo(library, raid());`,
    resolveDir: fileURLToPath(new URL(".", import.meta.url)),
  },
  ...{ bundle: true, minify: true, format: "esm", supported: { "exponent-operator": false }, outfile: join(games, "raid.js") },
});

const site = useSite(["--games", games]);

/** Begins a match through the API, and gives its seats. */
async function begin(game, { options, guests = ["Bo"] } = {}) {
  const table = await site.newGame();
  const seats = [table.host];
  for (const name of guests) seats.push(await table.join(name));
  await table.host.send({ type: "open_match", game, options });
  for (const seat of seats) await seat.send({ type: "join_match" });
  await table.host.send({ type: "begin_match" });
  return seats;
}

const board = (page) => page.locator(".match-board");
const group = (within, name) => within.getByRole("group", { name, exact: true });
const shows = (page, text) => board(page).getByText(text).first().waitFor();

async function assertUsable(page) {
  await assertTouchable(page);
  await assertAccessible(page);
}

/** Presses Tab until `control` has the focus, and then Enter. */
async function pressByKeyboard(page, control) {
  await control.waitFor();
  for (let presses = 0; !(await control.evaluate((element) => element === document.activeElement)); presses++) {
    assert(presses < 60, "Tab never reaches it");
    await page.keyboard.press("Tab");
  }
  await page.keyboard.press("Enter");
}

test("Liar's Dice is played by keyboard alone, and its replay shows every hand", async () => {
  const table = await site.newGame();
  const guest = await table.join(MARKUP);
  const page = await site.open(table.host, "matches");
  await pressByKeyboard(page, button(page, "Play Liar's Dice"));
  await page.getByRole("spinbutton", { name: "Dice each" }).waitFor();
  for (let dice = 5; dice > 1; dice--) await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.getByText("Dice each: 1").waitFor();
  await button(page, "Leave my seat").waitFor();
  await guest.send({ type: "join_match" });
  await pressByKeyboard(page, button(page, "Begin"));

  await group(board(page), MARKUP).getByRole("img", { name: "A hidden die" }).waitFor();
  assert.match(await page.getByRole("timer").textContent(), /^[01]:\d\d$/);
  const { waiting_for: [opener], view: { cups: [, [guestsDie]] } } = await guest.get("match");
  if (opener === 0) {
    await pressByKeyboard(page, button(page, "Die showing 4"));
    await pressByKeyboard(page, button(page, "Bid"));
    await shows(page, "The bid is 1 four");
  }
  await guest.send({ type: "play", move: "bid", args: { count: 2, face: 6 } });
  await shows(page, "Your turn");
  await pressByKeyboard(page, button(page, "Liar!"));
  await shows(page, /wins\.$/);

  await pressByKeyboard(page, button(page, "Replay with every hand"));
  const guestsSide = board(page).filter({ hasText: `What ${MARKUP} saw` });
  await group(guestsSide, MARKUP).getByRole("img", { name: `Die showing ${guestsDie}` }).waitFor();
  await pressByKeyboard(page, button(page, "Next step"));
  await page.locator(".replay-controls").getByText(/ bids /).waitFor();
  assert.equal(await page.locator("#injected").count(), 0);
});

for (const [way, phone] of Object.entries(PHONES)) {
  test(`a hand of cards is played by touch, ${way}`, async () => {
    const table = await site.newGame();
    const guest = await table.join("Bo");
    const page = await site.open(table.host, "matches", phone);
    await button(page, "Play Card table").waitFor();
    await assertUsable(page);
    await button(page, "Play Card table").tap();
    await assertUsable(page);
    await button(page, "Open the match").tap();
    await button(page, "Leave my seat").waitFor();
    await guest.send({ type: "join_match" });
    await assertUsable(page);
    await button(page, "Begin").tap();

    await page.getByRole("spinbutton", { name: "From the deck" }).fill("12");
    await button(page, "From the deck: more").tap();
    await button(page, "Deal").tap();
    const hand = group(page, "Your hand").getByRole("button");
    await hand.nth(12).tap();
    // Another's move leaves the pick as it was.
    await guest.send({ type: "play", move: "turn_up" });
    await shows(page, "Bo turns up");
    await hand.nth(0).tap();
    await assertUsable(page);
    await button(page, "Play").tap();
    await group(page, "Played").getByRole("button").nth(1).waitFor();
    assert.equal(await hand.count(), 11);

    await guest.send({ type: "play", move: "finish" });
    await shows(page, "Bo is ready to finish");
    await button(page, "Finish").tap();
    await shows(page, "The cards are put away.");
    await assertUsable(page);
    await button(page, "Replay with every hand").tap();
    await button(page, "Next step").tap();
    await group(board(page).nth(1), "Your hand").getByRole("img").nth(12).waitFor();
    await assertUsable(page);
  });
}

test("a raffle's list survives a refusal, and its names stay text", async () => {
  const table = await site.newGame();
  const [page, watcher] = [await site.open(table.host, "matches"), await site.open({ id: table.id }, "matches")];
  await button(page, "Play Raffle").click();
  await page.getByLabel("Names").fill(`${MARKUP}\n{0}`);
  await page.getByRole("spinbutton", { name: "Winners" }).fill("3");
  await button(page, "Open the match").click();
  await button(page, "Begin").click();
  await page.getByText("3 winners cannot be drawn from 2 different names.").waitFor();
  await button(page, "Change options").click();
  await page.getByRole("spinbutton", { name: "Winners" }).fill("2");
  await button(page, "Open the match").click();
  await button(page, "Begin").click();
  await button(page, "Draw winner 1").click();
  await group(watcher, "Winners").waitFor();
  assert.equal(await board(watcher).getByRole("button").count(), 0);
  await button(page, "Draw winner 2").click();
  await shows(watcher, "All 2 winners are drawn.");
  await watcher.getByRole("link", { name: "Check the last draw" }).waitFor();
  assert.deepEqual((await group(watcher, "Winners").getByRole("listitem").allTextContents()).sort(), [MARKUP, "{0}"]);
});

test("a player's tab witnesses the deal, and says so", async () => {
  const table = await site.newGame();
  const guest = await table.join("Bo");
  const [ana, bo] = [await site.open(table.host, "matches"), await site.open(guest, "players")];
  await bo.getByText("You and the others here witness each other.").waitFor();
  await table.host.send({ type: "open_match", game: "cards" });
  await button(bo, "Go to Matches").click();
  await button(bo, "Take a seat").click();
  await button(ana, "Begin").click();
  await ana.locator(".fairness").getByText("Witnessed by Bo").waitFor();
  await bo.locator(".fairness").scrollIntoViewIfNeeded();
  await bo.locator('.fairness [data-standing="yours"]').waitFor();
});

test("each control sends what it should, typing outlasts a redrawing, and a faulty part is named", async () => {
  const [host, guest] = await begin("sampler");
  const page = await site.open(host, "matches", PHONES.upright);
  await shows(page, "Ana and {0}");
  await shows(page, 'cannot be drawn: {"buton":"oops"}');
  await page.getByLabel("Word").fill("ab");
  await guest.send({ type: "play", move: "note", args: "hello" });
  await shows(page, '"hello"');
  await page.keyboard.type("c");
  await page.getByLabel("Loud").tap();
  await page.getByLabel("Size").selectOption("Two");
  await button(page, "Die showing 4").tap();
  for (const [place, name] of ["Send", "X", "Ace of spades"].entries()) {
    await button(page, name).tap();
    await page.locator(".drawn:not([aria-busy]) li").nth(place + 1).waitFor();
  }
  assert.deepEqual((await host.get("match")).view.sent.slice(1), [{ word: "abc", loud: true, size: 2, keep: [1] }, [4], { at: 2, card: 0 }]);
  assert.equal(await page.getByLabel("Word").inputValue(), "");
  await assertUsable(page);
});

test("a bundled boardgame.io game with no screen is played from JSON boxes, and passes an audit", async () => {
  const [host, guest] = await begin("raid");
  const page = await site.open(host, "matches");
  const { G } = JSON.parse(await group(page, "Your view").textContent());
  assert.deepEqual([Object.keys(G), Object.keys(G.players)], [["players", "gold"], ["0"]]);
  for (const [typed, answer] of [["[0", "That is not JSON."], ["[7]", "That move is not allowed."], ["[0]", "Waiting for Bo"]]) {
    await page.getByLabel("Arguments of swap").fill(typed);
    await button(page, "swap").click();
    await page.getByText(answer).waitFor();
  }
  await guest.send({ type: "play", move: "swap", args: 1 });
  for (let match; (match = await host.get("match")).phase === "running"; ) {
    const move = match.view.ctx.activePlayers ? { move: "block", args: [0] } : { move: "attack" };
    await [host, guest][match.waiting_for[0]].send({ type: "play", ...move });
  }
  await shows(page, /^(Ana|Bo) wins\.$/);
  const log = join(games, "log.jsonl");
  writeFileSync(log, await (await fetch(`${site.url}/v1/sessions/${host.id}/export`)).text());
  await site.run("audit", log, "--game", join(games, "raid.js"));
});
