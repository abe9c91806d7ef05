// A match that waits for its players.

import { avatar } from "../../lib/avatar.js";
import { el } from "../../lib/dom.js";
import { openInvite } from "../../lib/invite.js";
import { counted } from "../../lib/words.js";
import { actionButton, badges } from "./parts.js";
import { duration, playerRange } from "./words.js";

/** @import {Input} from "/assets/astragal/src/game.js" */
/** @import {Matches} from "./screen.js" */
/** @import {Match} from "./wire.js" */

/**
 * @param {Matches} tab
 * @param {Match} match
 * @param {Record<string, unknown>} options As the host set them.
 */
export function lobby(tab, match, options) {
  const { players, seat, min_players: min, max_players: max, turn_seconds } = match;
  const { canPlay, canHost } = tab.table;
  const offer = tab.offers.find(({ hash }) => hash === match.hash);
  const missing = Math.max(0, min - players.length);
  const seats = [
    ...players.map(({ player, name }) => el("li", {}, avatar(player, name), el("strong", {}, name))),
    ...Array.from({ length: missing || Number(players.length < max) }, () => {
      return el("li", { class: "vacant" }, el("span", { class: "avatar", "aria-hidden": "true" }, "?"), "Free seat");
    }),
  ];
  /** @type {(label: string, type: string, look?: string) => HTMLElement} */
  const sends = (label, type, look) => actionButton(label, () => tab.send({ type }), look);
  const change = async () => {
    await tab.send({ type: "cancel_match" });
    if (offer) tab.open(offer);
  };
  const buttons = [
    canPlay && seat === null && players.length < max && sends("Take a seat", "join_match", "primary"),
    canHost && missing === 0 && sends("Begin", "begin_match", "primary"),
    canHost && actionButton("Invite players", () => openInvite(tab.table, "matches")),
    canPlay && seat !== null && sends("Leave my seat", "leave_match"),
    canHost && offer && actionButton("Change options", change),
    canHost && sends("Call off", "cancel_match", "danger"),
  ];
  const settings = (Array.isArray(offer?.options) ? offer.options : []).map((input) => setting(input, options[input.name]));
  const advice = missing > 0 ? `Waiting for ${counted(missing, "more player")}.` : canHost ? "Begin when everyone is seated." : "Waiting for the host to begin.";
  return el(
    "section",
    { class: "felt stack match-lobby" },
    el("h2", {}, match.title),
    el("p", {}, offer?.description),
    badges([playerRange({ min, max }), Boolean(turn_seconds) && `${duration(turn_seconds ?? 0)} a turn`, ...settings]),
    el("ul", { class: "plain lobby-seats", "aria-label": "Seats" }, seats),
    el("p", { role: "status" }, advice),
    el("div", { class: "row" }, buttons),
  );
}

/** @param {Input} input @param {unknown} value */
function setting(input, value) {
  if (value === undefined || value === "" || value === false) return null;
  if (input.input === "checkbox") return input.label;
  if (input.input === "lines") return `${input.label}: ${counted(String(value).split("\n").filter((line) => line.trim()).length, "line")}`;
  const choice = input.input === "choice" && input.choices.find((choice) => typeof choice === "object" && choice.value === value);
  return `${input.label}: ${choice && typeof choice === "object" ? choice.label : String(value).slice(0, 80)}`;
}
