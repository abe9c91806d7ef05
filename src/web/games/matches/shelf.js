// The games that this server offers, and the form that opens a match of one.

import { call } from "../../lib/api.js";
import { openForm } from "../../lib/dialog.js";
import { el } from "../../lib/dom.js";
import { load, save } from "../../lib/storage.js";
import { Inputs } from "./drawn/inputs.js";
import { card, die } from "./drawn/pieces.js";
import { actionButton, badges } from "./parts.js";
import { duration, playerRange } from "./words.js";

/** @import {Tagged} from "../../lib/table.js" */
/** @import {Offer} from "./wire.js" */

const CLOCKS = [15, 30, 60, 120, 300, 3600, 86_400];

/** @type {Record<string, () => {picture: Element}[]>} Any other game shows its initial. */
const COVERS = {
  "liars-dice": () => [die(5), die(null), die(1)],
  cards: () => [card(null), card("Q♥"), card("A♠")],
  raffle: () => ["0417", "0418"].map((number) => ({ picture: el("span", { class: "ticket" }, number) })),
};

/** @returns {Promise<Offer[]>} */
export const fetchOffers = async () => (await call("/v1/games")).games;

/**
 * @param {Offer[]} offers
 * @param {((offer: Offer) => unknown) | null} open Only the host has it.
 */
export function shelf(offers, open) {
  const items = offers.map((offer) => {
    const pieces = Object.hasOwn(COVERS, offer.name) ? COVERS[offer.name]() : [card(null), card([...offer.title][0]?.toUpperCase())];
    return el(
      "li",
      { class: "offer" },
      el("div", { class: "cover", "aria-hidden": "true" }, pieces.map(({ picture }) => picture)),
      el("h3", {}, offer.title),
      el("p", {}, offer.description),
      badges([playerRange(offer.players), offer.hidden && "Hidden hands"]),
      open && actionButton(`Play ${offer.title}`, () => open(offer), "primary"),
    );
  });
  return el("ul", { class: "plain offers" }, items);
}

/**
 * The inputs of a game's options, and of its clock.
 * @param {Offer} offer
 * @param {{options?: Record<string, unknown>, turn_seconds?: number}} earlier What they hold at first.
 */
export function matchForm(offer, { options, turn_seconds = offer.turn_seconds ?? 0 }) {
  const [own, clock] = [new Inputs(options), new Inputs({ turn_seconds })];
  const seconds = [...new Set([...CLOCKS, offer.turn_seconds || CLOCKS[0]])].sort((a, b) => a - b);
  const choices = [{ value: 0, label: "No limit" }, ...seconds.map((value) => ({ value, label: duration(value) }))];
  const inputs = Array.isArray(offer.options) ? offer.options : [];
  return {
    fields: [
      ...inputs.map((input) => own.field(input, String)),
      clock.field({ input: "choice", name: "turn_seconds", label: "Time for a turn", choices }, String),
    ],
    read: () => ({ type: "open_match", game: offer.name, options: own.read(), ...clock.read() }),
  };
}

/**
 * Asks for the options. They are remembered, so a list of names need not be pasted twice.
 * @param {Offer} offer
 * @param {string} session
 * @param {(command: Tagged) => Promise<unknown>} open
 */
export function askToOpen(offer, session, open) {
  const key = `match.${session}.${offer.name}`;
  const { fields, read } = matchForm(offer, load(key, {}));
  const note = offer.options?.length && el("small", {}, "Everyone at this table can read these options, for good.");
  openForm(offer.title, [...fields, note || null], "Open the match", () => {
    save(key, read());
    return open(read());
  });
}
