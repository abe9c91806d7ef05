// The record of a roll, as the API gives it, and the words for it.

/** @typedef {number | string | (number | string)[]} Output */

/**
 * @typedef {object} Face
 * @property {string} id
 * @property {string} label
 * @property {string | null} [colour]
 * @property {string | null} [shape]
 * @property {string | null} [image]
 * @property {number | null} [value]
 */

/** @typedef {{name: string, faces: Face[]}} CustomDie */

/**
 * @typedef {object} Die
 * @property {number} [value]
 * @property {number} [sides]
 * @property {number} [natural]
 * @property {number[]} [rolls]
 * @property {"reroll" | "explosion"} [origin]
 * @property {boolean} [taken_again]
 * @property {boolean} [rerolled]
 * @property {boolean} [dropped]
 * @property {boolean} [exploded]
 * @property {boolean} [success]
 * @property {boolean} [failure]
 * @property {"success" | "failure"} [critical]
 * @property {string} [custom]
 * @property {string} [face]
 * @property {string} [label]
 * @property {string} [look]
 */

/**
 * @typedef {object} Roll
 * @property {string} canonical
 * @property {string} rounding
 * @property {Output[]} outputs
 * @property {Die[]} dice
 * @property {{span: [number, number], value: Output, dice?: [number, number], tally?: [string, number][]}[]} nodes
 * @property {[number, number][]} [merges]
 * @property {CustomDie[]} [custom_dice]
 */

/**
 * What a roll comes to: each statement's output, but for those whose dice another statement took.
 * @param {Pick<Roll, "outputs" | "merges">} roll
 */
export function resultsOf({ outputs, merges = [] }) {
  const standing = outputs.filter((_, index) => !merges.some(([merged]) => merged === index + 1));
  return standing.map((output) => (Array.isArray(output) ? output.map(printed).join(", ") || "nothing" : printed(output)));
}

/**
 * A number gets a true minus sign, which is easier to see and which screen readers speak.
 * @param {number | string} item
 */
export function printed(item) {
  return typeof item === "number" ? String(item).replace("-", "−") : item;
}

/**
 * Each set of dice in the roll, with the part of the canonical form that made it.
 * @param {Roll} roll
 */
export function setsOf({ canonical, nodes, dice }) {
  const characters = [...canonical];
  return nodes.flatMap(({ span, value, dice: range, tally }) =>
    range && range[0] < range[1] ? [{ source: characters.slice(...span).join(""), value, tally, dice: dice.slice(...range) }] : [],
  );
}

/**
 * All that happened to a die. A die that was simply kept has nothing.
 * @param {Die} die
 */
export function fatesOf(die) {
  const fates = {
    rerolled: die.rerolled,
    dropped: die.dropped,
    exploded: die.exploded,
    extra: die.origin === "explosion" && !die.exploded,
    critical: die.critical === "success",
    fumble: die.critical === "failure",
    success: die.success,
    failure: die.failure,
  };
  return Object.entries(fates).flatMap(([fate, holds]) => (holds ? [fate] : []));
}
