// A fight that waits for its players.

import { busyButton } from "../../../lib/controls.js";
import { el } from "../../../lib/dom.js";
import { openInvite } from "../../../lib/invite.js";
import { counted } from "../../../lib/words.js";
import { portrait } from "../art/figures.js";
import { teamStyle } from "../parts.js";
import { TEAMS, teamName, termsOf } from "../words.js";

/** @import {Model} from "../art/figures.js" */
/** @import {Arena} from "../screen.js" */
/** @import {Fight, View} from "../wire.js" */

/**
 * @param {Arena} arena
 * @param {View} view
 * @param {Fight} fight
 */
export function lobby(arena, { spellbook }, fight) {
  const { options, joined = [] } = fight;
  const { closed } = arena.table.info;
  const me = arena.table.canPlay ? arena.table.me?.player : undefined;
  const isSeated = joined.some(({ player }) => player === me);
  const canJoin = me !== undefined && !isSeated;
  const nameOfMonster = (/** @type {number} */ monster) =>
    spellbook.monsters?.find(({ id }) => id === monster)?.name ?? "";

  const teams = options.seats.map((seats, team) => {
    const players = joined.filter((entrant) => entrant.team === team);
    const monsters = options.monsters.filter((seat) => seat.team === team);
    const members = [
      ...players.map((entrant) => member(entrant, entrant.class)),
      ...monsters.map(({ monster }) => member({ name: nameOfMonster(monster), team }, "monster")),
      ...Array.from({ length: seats - players.length }, freeSeat),
    ];
    const hasRoom = canJoin && players.length < seats;
    const join = () => arena.feed.send(arena.build.command(options, team));
    if (members.length === 0) return undefined;
    return el(
      "section",
      { class: "team stack", style: teamStyle(team), "aria-label": `${TEAMS[team].name} team` },
      el("h3", { class: "team-sign" }, teamName(team)),
      el("ul", { class: "plain" }, members),
      hasRoom && busyButton({ class: "primary", "data-key": `join ${team}` }, `Join ${TEAMS[team].name}`, join),
    );
  });

  /** @type {(label: string, type: string, look?: string) => HTMLElement} */
  const sends = (label, type, look) =>
    busyButton({ class: look, "data-key": type }, label, () => arena.feed.send({ type }));
  const buttons = [
    arena.table.canHost &&
      el("button", { "data-key": "invite", onclick: () => openInvite(arena.table, "arena") }, "Invite players"),
    isSeated && sends("Leave my seat", "surrender"),
    arena.table.canHost && sends("Call off", "cancel_fight", "danger"),
    arena.table.canHost && fight.can_begin && sends("Begin now", "begin_fight", "primary"),
  ];
  const vacant = options.seats.reduce((sum, seats) => sum + seats) - joined.length;
  const advice = `${canJoin ? "Choose your fighter below, then join a team. " : ""}Waiting for ${counted(vacant, "more player")}.`;
  const title = el("h2", { tabindex: -1 }, `Fight ${fight.number} ${closed ? "never began" : "is open"}`);
  const terms = termsOf(fight).map((term) => el("span", { class: "badge" }, term));
  const status = el("p", { role: "status" }, closed ? "The game was closed." : advice);
  const gate = el(
    "section",
    { class: "gate stack" },
    el("div", { class: "row spread" }, title, el("div", { class: "row" }, terms)),
    el("div", { class: "teams" }, teams),
    el("div", { class: "row spread" }, status, el("div", { class: "row" }, buttons)),
  );
  return el("div", { class: "menu stack" }, gate, canJoin && arena.build.element);
}

/**
 * @param {Model} model
 * @param {string} kind
 */
const member = (model, kind) => el("li", {}, portrait(model), el("strong", {}, model.name), el("small", {}, kind));

const freeSeat = () => el("li", { class: "vacant" }, el("b", { "aria-hidden": "true" }, "?"), "Free seat");
