// Real touches, as a phone sends them. Playwright itself can only tap.

/** @typedef {[x: number, y: number]} Place In the window. */

const STEPS = 4;

/**
 * Puts a finger on the start of each stroke, moves them together through their places, and lifts them.
 * @param {import("playwright-core").Page} page
 * @param {...Place[]} strokes Of equal length.
 */
export async function swipe(page, ...strokes) {
  const session = await page.context().newCDPSession(page);
  /** @type {(type: "touchStart" | "touchMove" | "touchEnd", places: Place[]) => Promise<unknown>} */
  const touch = (type, places) => session.send("Input.dispatchTouchEvent", { type, touchPoints: places.map(([x, y], id) => ({ x, y, id })) });
  await touch("touchStart", strokes.map(([start]) => start));
  for (let leg = 1; leg < strokes[0].length; leg++) {
    for (let step = 1; step <= STEPS; step++) {
      await touch("touchMove", strokes.map((stroke) => stroke[leg - 1].map((from, axis) => from + ((stroke[leg][axis] - from) * step) / STEPS)));
    }
  }
  await touch("touchEnd", []);
  await session.detach();
}

/**
 * Keeps in the page's `spied` the last object to have had that method called, so that a test can ask it where things are drawn.
 * @param {import("playwright-core").Page} page
 * @param {string} module @param {string} name @param {string} method
 */
export function spyOn(page, module, name, method) {
  const spy = async ([module, name, method]) => {
    const { prototype } = (await import(module))[name];
    const original = prototype[method];
    prototype[method] = function (...given) {
      globalThis.spied = this;
      return original.apply(this, given);
    };
  };
  return page.evaluate(spy, [module, name, method]);
}
