// The witnesses' keys, for players to compare, and the host's choice of those that are required.

import { openForm } from "../lib/dialog.js";
import { el, field, fill } from "../lib/dom.js";
import { sentence } from "../lib/words.js";
import { saveEvidence } from "./banner.js";

/** @import { Table } from "../lib/table.js" */

/** @typedef {{key: string, name: string, isOwn: boolean, isPresent: boolean, isRequired: boolean}} Listed */

const MOST_REQUIRED = 4;
const ABOUT = "A witness adds a secret to each draw, so that not even the server's owner can foresee it. Each player's open tab is one.";
const COMPARING = "The name beside a key is the server's word. To be sure of one, have its owner read it out.";

/**
 * Keeps `panel` up to date, until the returned function is called.
 * @param {HTMLElement} panel
 * @param {Table} table
 */
export function mountWitnesses(panel, table) {
  const [list, status] = [el("ul", { class: "plain rows" }), el("p")];
  const choose = el("button", { class: "small", onclick: () => chooseRequired(table) }, "Choose required witnesses");
  const evidence = el("button", { class: "small", onclick: () => saveEvidence(table) }, "Save your witness's evidence");
  fill(panel, el("h2", {}, "Witnesses"), el("small", {}, ABOUT), status, list, el("small", {}, COMPARING), el("div", { class: "row end" }, evidence, choose));
  let shown = "";
  const show = () => {
    const witnesses = listed(table);
    // A key may be in the middle of being copied.
    if (shown !== (shown = JSON.stringify(witnesses))) fill(list, witnesses.map(witnessRow));
    fill(status, standingOf(table));
    choose.hidden = !table.canHost;
    evidence.hidden = table.witness.notices.evidence.length === 0;
  };
  show();
  const stops = [table.witness.onChange(show), table.onChange(show)];
  return () => stops.forEach((stop) => stop());
}

/**
 * @param {Table} table
 * @returns {Listed[]}
 */
function listed(table) {
  const { presence, key: own } = table.witness;
  const known = [...(own && table.me ? [{ key: own, player: table.me.player }] : []), ...presence.present, ...presence.required];
  return known
    .filter(({ key }, place) => known.findIndex((other) => other.key === key) === place)
    .map(({ key, player }) => ({
      key,
      name: player === null ? "Never seen here" : table.nameOf(player),
      isOwn: key === own,
      isPresent: presence.present.some((witness) => witness.key === key),
      isRequired: presence.required.some((witness) => witness.key === key),
    }));
}

/** @param {Table} table */
function standingOf({ witness, me, info }) {
  if (!me || info.closed) return "";
  if (witness.obstacle) return `This tab cannot witness. ${sentence(witness.obstacle)}`;
  if (!witness.isPresent) return "This tab is not witnessing just now.";
  const hasCompany = witness.presence.present.some(({ player }) => player !== me.player);
  return hasCompany ? "You and the others here witness each other." : "No other player's witness is here.";
}

/** @param {Listed} witness */
function witnessRow({ key, name, isOwn, isPresent, isRequired }) {
  /** @type {(words: string, tint?: string) => HTMLElement} */
  const badge = (words, tint = "") => el("span", { class: `badge ${tint}` }, words);
  const badges = [isOwn && badge("this browser"), isRequired && badge("required", "brass"), isPresent ? badge("present", "good") : badge("away")];
  return el("li", { class: "titled" }, el("div", { class: "row" }, el("strong", {}, el("bdi", {}, name)), badges), keyText(key));
}

/**
 * In groups to read out, which copy as one word.
 * @param {string} key
 */
function keyText(key) {
  return el("code", { class: "witness-key" }, key.match(/.{1,8}/g)?.map((group) => el("span", {}, group)));
}

/** @param {Table} table */
function chooseRequired(table) {
  const boxes = listed(table).map(({ key, name, isRequired }) => {
    const box = el("input", { type: "checkbox", name: key, checked: isRequired });
    return el("label", { class: "check" }, box, el("span", { class: "titled" }, el("bdi", {}, name), el("code", { class: "muted" }, `${key.slice(0, 8)}…`)));
  });
  const about = `Every draw, the server's own too, then needs each of them, and waits while one is away. Choose up to ${MOST_REQUIRED}, or none.`;
  const others = el("textarea", { name: "others", rows: 2, spellcheck: "false", autocapitalize: "off" });
  const fields = [el("p", {}, about), ...boxes, field("Other keys", others, "Such as the one that “astragal witness” prints.")];
  openForm("Required witnesses", fields, "Save", ({ others: typed, ...ticked }) => {
    const digits = typed.replace(/[\s,;]/g, "").toLowerCase();
    if (!/^([0-9a-f]{64})*$/.test(digits)) throw new Error("A witness's key is 64 hex digits. Copy the whole of it.");
    const keys = [...new Set([...Object.keys(ticked), ...(digits.match(/.{64}/g) ?? [])])];
    if (keys.length > MOST_REQUIRED) throw new Error(`That is ${keys.length} witnesses, and ${MOST_REQUIRED} can be required at most.`);
    return table.send({ type: "require_witnesses", keys }, { quiet: true });
  });
}
