// The factory's board as a player meets it: tiles under a mouse, and pixels on a canvas.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";

const ZOOM = 40;
const PATIENCE_MS = 60_000;
/** Clear of every panel, and of what the tests build. */
const RESTING_TILE = [12, 4];
const MIDDLE = [[-9, -3], [9, 3]];

export const MANUAL = { factory: { clock: "manual" } };
export const SANDBOX = { factory: { clock: "manual", mode: "sandbox" } };

/** A miner of circles, and its belt to the hub. */
export const CIRCLE_LINE = [
  { type: "place_machine", kind: "miner", x: -6, y: 0, facing: "east" },
  { type: "lay_belt", path: [-5, -4, -3, -2].map((x) => [x, 0]) },
];

/** The commands that win each chapter. */
export const CHAPTERS = readFileSync(new URL("../cases/campaign.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line).commands);

export async function sendAll(seat, commands) {
  for (const command of commands) await seat.send(command);
}

/** Runs `check` until it no longer throws, and gives its last failure if that never happens. */
export async function eventually(check) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await pause(50)) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
    }
  }
}

/** The server's machines, each as "kind x,y facing", with its setting if it has one. */
export async function machinesOf(seat) {
  const { machines } = await seat.get("factory");
  return machines.map(({ kind, x, y, facing, setting }) => [kind, `${x},${y}`, facing, setting].join(" ").trim());
}

export class Board {
  constructor(page) {
    this.page = page;
    this.canvas = page.locator(".factory-board");
  }

  /** Opens the factory with the hub in the middle, at a known zoom. `options` are Playwright's, for a context. */
  static async open(site, seat, options) {
    const view = { name: `astragal.factory.view.${seat.id}`, value: JSON.stringify({ x: 0, y: 0, zoom: ZOOM }) };
    const storageState = { cookies: [], origins: [{ origin: site.url, localStorage: [view] }] };
    const board = new Board(await site.open(seat, "factory", { storageState, ...options }));
    await board.page.getByRole("region", { name: "Goals" }).waitFor();
    await board.page.evaluate(() => {
      globalThis.told = "";
      const note = () => {
        for (const { textContent } of document.querySelectorAll(".toast, .factory-banner")) globalThis.told += textContent;
      };
      new MutationObserver(note).observe(document.body, { childList: true, subtree: true });
    });
    return board;
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  /** Waits for some text to be shown. */
  sees(text) {
    return this.page.getByText(text).first().waitFor();
  }

  /** Waits for a toast or a banner. They fade by themselves, so the page keeps their words for a test that is slow to look. */
  wasTold(text) {
    return eventually(async () => {
      const told = await this.page.evaluate(() => globalThis.told);
      assert(told.includes(text), `“${text}” is not among: ${told}`);
    });
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async pixelOf([x, y]) {
    const box = await this.canvas.boundingBox();
    return [box.x + box.width / 2 + x * ZOOM, box.y + box.height / 2 + y * ZOOM];
  }

  async point(tile = RESTING_TILE) {
    await this.page.mouse.move(...(await this.pixelOf(tile)));
  }

  /** Presses on the first tile, jumps to each of the others, and lets go. One tile makes a click. */
  async drag([first, ...rest], { button = "left", holding } = {}) {
    const { mouse, keyboard } = this.page;
    if (holding) await keyboard.down(holding);
    await this.point(first);
    await mouse.down({ button });
    for (const tile of rest) await this.point(tile);
    await mouse.up({ button });
    if (holding) await keyboard.up(holding);
  }

  /** A digest of the pixels of one tile, or between two corner tiles, while the view is the first one. */
  picture([from, to = from] = MIDDLE) {
    const digest = (canvas, [[x1, y1], [x2, y2], zoom]) => {
      const [left, top] = [canvas.width / 2 + (x1 - 0.5) * zoom, canvas.height / 2 + (y1 - 0.5) * zoom];
      const { data } = canvas.getContext("2d").getImageData(left, top, (x2 - x1 + 1) * zoom, (y2 - y1 + 1) * zoom);
      return new Int32Array(data.buffer).reduce((sum, pixel) => (Math.imul(sum, 31) + pixel) | 0, 0);
    };
    return this.canvas.evaluate(digest, [from, to, ZOOM]);
  }

  /** Waits until the screen knows of a machine, by pointing at it with no tool held. */
  async finds(name, tile) {
    await this.point(tile);
    await this.page.locator(".factory-hint strong", { hasText: name }).waitFor();
  }
}
