// Runs before a game file, in the same runtime. It keeps nothing between calls. A game that tampers with what it uses
// harms only itself: the limits, and whatever is logged, are checked in Rust.

/**
 * @typedef {object} Natives
 * @property {(n: number) => number} below
 * @property {(expr: string) => {total: number, dice: number[]}} roll
 * @property {(text: string) => void} refuse
 * @property {(line: string) => void} say
 * @property {(error: unknown, frames: unknown) => unknown} trace Sees every error before it can be caught.
 * @property {(line: string) => void} [print]
 */

const { parse, stringify } = JSON;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  throw new Error(message);
}

/**
 * Replaces functions with ones that say what to use.
 * @param {any} owner
 * @param {string[]} names
 * @param {string} advice
 */
function forbid(owner, names, advice) {
  for (const name of names) {
    delete owner[name];
    owner[name] = () => fail(`a game cannot use \`${owner === Math ? "Math." : ""}${name}\`: ${advice}`);
  }
}

/**
 * By multiplying, which every platform rounds alike.
 * @param {number} base
 * @param {number} exponent
 */
function pow(base, exponent) {
  if (!Number.isInteger(exponent)) fail("`Math.pow` takes only whole exponents; `Math.sqrt` is exact too");
  let power = 1;
  for (let rest = Math.abs(exponent); rest > 0; rest = Math.floor(rest / 2), base *= base) {
    if (rest % 2 === 1) power *= base;
  }
  return exponent < 0 ? 1 / power : power;
}

/** @param {Natives} natives */
function confine({ trace, print }) {
  const errors = /** @type {any} */ (Error);
  errors.prepareStackTrace = trace;
  delete errors.prepareStackTrace;
  delete errors.stackTraceLimit;
  // A file that runs as a function has its columns moved.
  Reflect.deleteProperty(Function.prototype, "columnNumber");
  // QuickJS writes these in JavaScript, with objects of their own that freeze.js could not reach.
  const { Iterator, Array } = /** @type {any} */ (globalThis);
  delete Iterator.zip;
  delete Iterator.zipKeyed;
  delete Array.fromAsync;

  const inexact = "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh exp expm1 log log1p log2 log10 cbrt hypot";
  forbid(Math, inexact.split(" "), "its result differs between machines, so use whole numbers or a table");
  forbid(Math, ["random"], "use `random.below(n)`, which `setup` and every move are given");
  Math.pow = pow;
  const noLocale = "it has no locale, so use `<`, `toString`, `toUpperCase` or `toLowerCase`";
  forbid(String.prototype, ["localeCompare", "toLocaleUpperCase", "toLocaleLowerCase"], noLocale);
  forbid(Number.prototype, ["toLocaleString"], noLocale);

  function Date() {
    fail("a game cannot use `Date`: it has no clock, so use `turnSeconds` and `onTimeout`");
  }
  Date.now = Date.parse = Date.UTC = Date;
  /** @param {unknown[]} values */
  const log = (...values) =>
    print?.(text(values.map((value) => (typeof value === "object" ? stringify(value) : String(value))).join(" ")));
  Object.assign(globalThis, { Date, console: { log, info: log, warn: log, error: log, debug: log } });
}

/** @param {unknown} value */
const text = (value) => String(value).toWellFormed();

/**
 * A value as JSON, or an error if that would quietly lose something.
 * @param {string} what
 * @param {unknown} whole
 */
function json(what, whole) {
  // It comes first, since it refuses a cycle.
  const written = stringify(whole ?? null);
  requirePlain(what, "", whole);
  return written;
}

/**
 * @param {string} what
 * @param {string | number} key
 * @param {any} value
 */
function requirePlain(what, key, value) {
  const type = typeof value;
  if (type !== "object") {
    if (type === "number" ? value - value === 0 : type !== "function" && type !== "symbol") return;
  } else if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      // Most items are small whole numbers, which need no call.
      const item = value[index];
      if (typeof item !== "number" || item !== (item | 0)) requirePlain(what, index, item);
    }
    return;
  } else if (value === null || value.toJSON instanceof Function) {
    return;
  } else if ((Object.getPrototypeOf(value) ?? Object.prototype) === Object.prototype) {
    for (const name in value) requirePlain(what, name, value[name]);
    return;
  }
  const kind = type === "number" ? value : `a ${type === "object" ? value.constructor?.name : type}`;
  fail(`${what} ${key === "" ? `is ${kind}` : `has ${kind} at \`${key}\``}, which JSON cannot keep`);
}

/** @param {Natives} natives */
function chance({ below, roll }) {
  /** @type {<T>(name: string, list: T[]) => T[]} */
  const listed = (name, list) => (Array.isArray(list) ? list : fail(`random.${name} takes an array`));
  return {
    /** @type {(n: number, highest?: unknown) => number} */
    below: (n, highest) => {
      if (highest !== undefined) fail("random.below takes one number; for 1 to 6, write 1 + random.below(6)");
      return Number.isSafeInteger(n) && n > 0 ? below(n) : fail("random.below takes a whole number from 1 up");
    },
    /** @param {unknown[]} list */
    pick: (list) => (listed("pick", list).length > 0 ? list[below(list.length)] : fail("random.pick got no items")),
    /** @param {unknown[]} list */
    shuffle(list) {
      const items = listed("shuffle", list).slice();
      for (let last = items.length - 1; last > 0; last--) {
        const other = below(last + 1);
        const item = items[other];
        items[other] = items[last];
        items[last] = item;
      }
      return items;
    },
    /** @param {string} expr */
    roll: (expr) => roll(text(expr)),
  };
}

/** @param {Natives} natives */
export default function start(natives) {
  confine(natives);
  return {
    /**
     * Gives the state, the result and the seats that must act.
     * @param {any} game
     * @param {"setup" | "move" | "onTimeout" | "onLeave"} handler
     * @param {number} players
     * @param {string} before The state.
     * @param {number} player
     * @param {string} name The move's.
     * @param {string} input The options, the arguments, or the seats that were waited for.
     */
    play(game, handler, players, before, player, name, input) {
      const tools = {
        players,
        random: chance(natives),
        /** @param {unknown} line */
        say: (line) => natives.say(text(line)),
        /** @param {unknown} reason */
        refuse(reason) {
          natives.refuse(text(reason ?? "The game refuses that."));
          fail("refused");
        },
      };
      const state = handler === "setup" ? game.setup({ ...tools, options: parse(input) }) : parse(before);
      let returned;
      if (handler === "move") returned = game.moves[name]({ ...tools, state, player }, parse(input));
      if (handler === "onTimeout") returned = game.onTimeout({ ...tools, state, player, waiting: parse(input) });
      if (handler === "onLeave") returned = game.onLeave({ ...tools, state, player });
      if (returned instanceof Promise) fail(`\`${name || handler}\` cannot be async`);
      if (typeof state !== "object" || state === null) fail("`setup` must return the state, as an object");

      const after = json("the state", state);
      const result = game.result?.({ state, players }) ?? null;
      if (result !== null) return [after, json("the result", result), []];
      const waiting = [game.waitingFor?.({ state, players }) ?? []].flat();
      if (!waiting.every((seat) => Number.isInteger(seat) && seat >= 0 && seat < players)) {
        fail(`\`waitingFor\` must give a player from 0 to ${players - 1}, a list of them, or null`);
      }
      return [after, undefined, waiting];
    },

    /** @type {(game: any, players: number, player: number | undefined, state: string) => string} */
    view: (game, players, player, state) =>
      json("the view", game.view({ state: parse(state), player: player ?? null, players })),

    /**
     * An empty screen is false, since null stands for a game that has none.
     * @type {(game: any, players: number, player: number | undefined, view: string) => string}
     */
    screen: (game, players, player, view) =>
      stringify(game.screen({ view: parse(view), player: player ?? null, players }) ?? false) ?? "false",
  };
}
