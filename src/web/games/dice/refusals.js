// The dice table's refusals, in a player's words.

import { asTold } from "../../lib/refusals.js";

/** What the table's forms call the fields of a request. */
const FIELDS = new Map([["label", "The label"], ["note", "The reason"]]);

/** @type {import("../../lib/refusals.js").Refusals} */
export const refusals = {
  not_sealed: "That roll has been revealed already.",
  wrong_seal: "The secret in this browser does not open that sealed roll.",
  too_many_seals: asTold,
  not_amendable: "That roll has no total, or is too old to amend.",
  amends_verdict: "That total is the verdict of a comparison or a branch, so nothing can be added to it. Judge the roll with the bonus yourselves.",
  which_statement: "That roll has several totals. Choose the one that this adds to.",
  too_many_macros: asTold,
  unknown_macro: ({ name }) => `There is no macro $${name} any more.`,
  die_exists: ({ name }) => `There is already a die called “${name}”, and a die never changes. Choose another name.`,
  too_many_custom_dice: asTold,
  no_person: "That player has sent no roll for that person.",
  invalid_command: (_, detail) => {
    const [, field, most] = detail.match(/^`(\w+)` must have 1 to (\d+) characters, and no control/) ?? [];
    return FIELDS.has(field) ? `${FIELDS.get(field)} must be one line of up to ${most} characters.` : undefined;
  },

  // The notation's own errors are written for whoever typed the roll.
  invalid: asTold,
  ambiguous: asTold,
  limit: asTold,
  roll: asTold,
  definition: asTold,
  untranslatable: asTold,
  unsupported: asTold,
};
