// The factory by touch, on a small phone held each way up.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Board, CHAPTERS, MANUAL, SANDBOX, eventually, machinesOf, sendAll } from "./factory-board.js";
import { spyOn, swipe } from "./fingers.js";
import { PHONES, useSite } from "./harness.js";
import { assertAccessible, assertTouchable } from "./usable.js";

const site = useSite();

/** The game moves the map by itself, so each tile is looked up anew. */
class Phone extends Board {
  /** @param {object} seat @param {object} device Playwright's options for a context. */
  static async open(seat, device) {
    const phone = new Phone(await site.open(seat, "factory", { ...device, reducedMotion: "reduce" }));
    await phone.page.getByRole("region", { name: "Goals" }).waitFor();
    await spyOn(phone.page, "/assets/games/factory/draw/camera.js", "Camera", "tileAt");
    return phone;
  }

  /** @param {[number, number]} tile */
  pixelOf([x, y]) {
    const locate = async (canvas, [x, y]) => {
      for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
      const [{ left, top, right, bottom }, box] = [globalThis.spied.boxOf({ x1: x, y1: y, x2: x, y2: y }), canvas.getBoundingClientRect()];
      return [box.left + (left + right) / 2, box.top + (top + bottom) / 2];
    };
    return this.canvas.evaluate(locate, [x, y]);
  }

  /** Fails if a panel covers the tile. @param {[number, number]} tile */
  async clearPixelOf(tile) {
    const pixel = await this.pixelOf(tile);
    assert.equal(await this.page.evaluate((pixel) => document.elementFromPoint(...pixel)?.className.split(" ")[0], pixel), "factory-board", `${tile}`);
    return pixel;
  }

  /** @param {[number, number]} tile */
  async tap(tile) {
    await this.page.touchscreen.tap(...(await this.clearPixelOf(tile)));
  }

  /** @param {[number, number]} first @param {...[number, number]} rest */
  async stroke(first, ...rest) {
    await swipe(this.page, await Promise.all([this.clearPixelOf(first), ...rest.map((tile) => this.pixelOf(tile))]));
  }

  /** Scrolls with two fingers, which works whatever is held, until the tile is in the middle. @param {[number, number]} tile */
  async centre(tile) {
    const [[x, y], { x: left, y: top, width, height }] = [await this.pixelOf(tile), await this.canvas.boundingBox()];
    const [across, down] = [left + width / 2, top + height * 0.4];
    await swipe(this.page, ...[-30, 30].map((apart) => [[across + apart, down], [2 * across - x + apart, 2 * down - y]]));
  }

  look() {
    return this.canvas.evaluate((canvas) => canvas.toDataURL());
  }

  async isUsable() {
    await assertTouchable(this.page);
    await assertAccessible(this.page);
  }
}

for (const [way, device] of Object.entries(PHONES)) {
  test(`${way}, a new player follows the guide and finishes chapter 1`, async () => {
    const { host } = await site.newGame(MANUAL);
    const phone = await Phone.open(host, device);
    await phone.isUsable();
    await phone.button("Miner").getByText("Miner").tap();
    await phone.sees("Tap a circle");
    for (const corner of [[-8, -1], [-6, 1]]) await phone.clearPixelOf(corner);
    await phone.tap([-6, 0]);
    await phone.sees("Pick the belt");
    await phone.button("Belt").tap();
    await phone.sees("drag all the way");
    await phone.stroke([-6, 0], [2, 0]);
    await phone.sees("Press +10 s");
    await phone.button("Advance 10 s").tap();
    await phone.sees("with a splitter");
    await phone.button("Got it").tap();

    await phone.centre([4, 0]);
    await phone.button("Miner").tap();
    await phone.tap([6, 0]);
    await eventually(async () => assert.equal((await machinesOf(host)).length, 6));
    await phone.button("Belt").tap();
    await eventually(async () => {
      await phone.stroke([6, 0], [1, 0]);
      assert.deepEqual((await machinesOf(host)).slice(-2), ["belt 5,0 west", "miner 6,0 west"]);
    });
    for (let minutes = 0; minutes < 2; minutes++) await phone.button("Advance 1 min").tap();
    await phone.page.getByRole("heading", { name: "Chapter 2" }).waitFor();
    await phone.button("Cutter").tap();
  });

  test(`${way}, a machine is turned in hand, selected, copied, placed and erased with no slip`, async () => {
    const { host } = await site.newGame(SANDBOX);
    const holds = (...machines) => eventually(async () => assert.deepEqual(await machinesOf(host), machines));
    const phone = await Phone.open(host, device);
    await phone.centre([0, -6]);
    const bare = await phone.look();
    await phone.button("Cutter").tap();
    await eventually(async () => assert.notEqual(await phone.look(), bare));
    const held = await phone.look();
    await phone.button("Turn").tap();
    await eventually(async () => assert.notEqual(await phone.look(), held));
    await phone.tap([0, -6]);
    await holds("cutter 0,-6 south");
    await phone.button("Cancel").tap();

    // The machine is scrolled to where Remove will appear.
    await eventually(async () => {
      await phone.tap([0, -6]);
      assert(await phone.button("Remove").isVisible());
    });
    await phone.isUsable();
    const { x, y, width, height } = await phone.button("Remove").boundingBox();
    const under = [x + width / 2, y + height / 2];
    await phone.button("Cancel").tap();
    await swipe(phone.page, [await phone.clearPixelOf([0, -6]), under]);
    await phone.tap([0, -6]);
    await phone.button("Copy").waitFor();
    await phone.clearPixelOf([0, -6]);

    await phone.button("Copy").tap();
    await phone.button("Place").waitFor();
    await phone.centre([3, -6]);
    await phone.stroke([3, -6], [2, -6]);
    await phone.tap([4, -6]);
    await phone.button("Place").tap();
    await holds("cutter 0,-6 south", "cutter 4,-6 south");
    assert.equal((await host.get("factory")).edits, 2);
    await phone.button("Cancel").tap();

    await phone.button("Erase").tap();
    await phone.stroke([5, -6], [0, -6], [5, -6]);
    await holds();
    await phone.button("Undo").tap();
    await holds("cutter 0,-6 south", "cutter 4,-6 south");
  });

  test(`${way}, every panel of a late chapter can be used`, async () => {
    const { host } = await site.newGame(MANUAL);
    await sendAll(host, [...CHAPTERS.slice(0, 7).flat(), { type: "save_game", name: "Seven" }]);
    const phone = await Phone.open(host, device);
    await phone.button("Blueprint cutter").tap();
    await phone.isUsable();
    await phone.button("Upgrades").tap();
    for (const next of ["Saves", "Blueprints", "Statistics"]) {
      await phone.isUsable();
      await phone.button("Close").tap();
      await phone.button("Menu").tap();
      assert.doesNotMatch(await phone.page.getByRole("dialog").innerText(), /click|ctrl/i);
      if (next === "Saves") await phone.isUsable();
      await phone.page.getByRole("dialog").getByRole("button", { name: next }).tap();
    }
    await phone.isUsable();
  });
}
