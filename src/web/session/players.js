// Who is at the table, the links that bring others to it, and the host's commands.

import { GAMES } from "../games/index.js";
import { confirm, openDialog } from "../lib/dialog.js";
import { el, fill } from "../lib/dom.js";
import { avatar } from "../lib/avatar.js";
import { addressField, inviteField, linkField, spectatorField } from "../lib/invite.js";
import { keyInLink } from "../lib/signing.js";
import { HOST } from "../lib/table.js";
import { showProblem, toast } from "../lib/toast.js";
import { mountWitnesses } from "../witness/panel.js";
import { talkOf } from "./chat/talk.js";
import { lastGame, whereabouts } from "./places.js";
import { presenceOf } from "./presence.js";

/** @typedef {import("../lib/table.js").Table} Table */

const REMOVAL = ["They lose their seat.", ...GAMES.flatMap(({ onRemoval }) => onRemoval ?? []), "Their moves stay."].join(" ");

/** @type {import("../lib/game.js").Mount} */
export function mountPlayers(root, table) {
  const [roster, links] = [el("section", { class: "panel stack" }), el("div", { class: "stack" })];
  const showRoster = () => {
    const rows = table.info.players.map((seat) => playerRow(table, seat, showLinks));
    fill(roster, el("h2", {}, "At the table"), el("ul", { class: "plain rows" }, rows), closing(table));
    showCompany();
  };
  // These change often, so the rows stay, and with them the keyboard's focus.
  const showCompany = () => {
    const [{ players }, { silenced }] = [presenceOf(table), talkOf(table)];
    for (const row of roster.querySelectorAll("li")) {
      const player = Number(row.dataset.player);
      const present = players.find((visitor) => visitor.player === player);
      const words = [present ? whereabouts(present) : "not here", silenced.has(player) && "silenced"];
      row.querySelector(".whereabouts")?.replaceChildren(words.filter(Boolean).join(" · "));
      row.querySelector(".silence")?.replaceChildren(silenced.has(player) ? "Let speak" : "Silence");
    }
  };
  const showLinks = () => fill(links, sharing(table, showLinks), ownSeat(table, showLinks));
  showRoster();
  showLinks();
  const witnesses = el("section", { class: "panel stack" });
  fill(root, el("div", { class: "page columns" }, links, el("div", { class: "stack" }, roster, witnesses)));
  // The links are left alone unless they differ, since one may be in the middle of being copied.
  const linksNow = () => [table.canHost, table.me?.player, table.me?.invite, table.me?.read_token].join();
  let linksShown = linksNow();
  const stopChanges = table.onChange(() => {
    showRoster();
    if (linksShown !== linksNow()) showLinks();
    linksShown = linksNow();
  });
  const stops = [stopChanges, presenceOf(table).onChange(showCompany), talkOf(table).onChange(showCompany), mountWitnesses(witnesses, table)];
  return () => stops.forEach((stop) => stop());
}

/**
 * A button that asks before it acts.
 * @param {string} verb
 * @param {string} question
 * @param {string} consequence
 * @param {() => Promise<unknown>} act
 */
function guarded(verb, question, consequence, act) {
  const onclick = async () => (await confirm(question, consequence, verb)) && act();
  return el("button", { class: "small", title: question, onclick }, verb);
}

/**
 * @param {Table} table
 * @param {Table["info"]["players"][number]} seat
 * @param {() => void} changed
 */
function playerRow(table, { player, removed, public_key }, changed) {
  const name = table.nameOf(player);
  const marks = [player === HOST && "host", player === table.me?.player && "you", public_key && "signs", removed && "removed"];
  const newLink = async () => {
    const { token } = await table.send({ type: "replace_token", player });
    changed();
    const hint = `Send it to ${name} alone.${public_key ? " It plays only in a browser that has their signing key." : ""}`;
    openDialog(`New link for ${name}`, linkField("Personal link", `seat/${table.id}/${token}`, hint));
  };
  const isPrivate = table.info.visibility === "private";
  const remove = async () => {
    await table.send({ type: "remove_player", player });
    changed();
    toast(isPrivate ? "The invite link and the spectator link are new." : "The invite link is new.", "good");
  };
  const ending = isPrivate
    ? "The invite link and the spectator link are replaced, so spectators will need the new one."
    : "The invite link is replaced. They can still watch, since this game is not private.";
  const silence = () => table.send({ type: "silence_player", player, silenced: !talkOf(table).silenced.has(player) });
  const commands = table.canHost && player !== HOST && !removed && [
    el("button", { class: "small silence", title: `Whether ${name} may write in the chat`, onclick: silence }),
    guarded("New link", `Give ${name} a new link?`, "Their present link stops working, on every device.", newLink),
    guarded("Remove", `Remove ${name}?`, `${REMOVAL} ${ending}`, remove),
  ];
  const badges = marks.map((mark) => mark && el("span", { class: "badge" }, mark));
  const named = el("div", { class: "row" }, el("strong", { class: "titled" }, name), badges);
  const seat = el("div", { class: "titled grow seat" }, named, !removed && el("small", { class: "whereabouts" }));
  return el("li", { class: "row", "data-player": player }, avatar(player, name), seat, commands && el("div", { class: "row" }, commands));
}

/** @param {Table} table */
function closing(table) {
  const close = async () => {
    const losses = (await Promise.all(GAMES.map(({ onClosing }) => onClosing?.(table) ?? []))).flat();
    const consequence = "Nobody can play in it again, and this cannot be undone. It can still be read and audited.";
    if (await confirm("Close the game?", consequence, "Close the game", losses)) await table.send({ type: "close_session" }, { quiet: true });
  };
  const button = el("button", { class: "small", onclick: () => close().catch(showProblem) }, "Close the game");
  return table.canHost && el("div", { class: "row end" }, button);
}

/**
 * @param {Table} table
 * @param {() => void} changed
 */
function sharing(table, changed) {
  const game = lastGame(table.id).name;
  const replace = () => table.send({ type: "replace_invite" }).then(changed);
  const consequence = "The present invite stops working, as does a private game's link for spectators. Players keep their seats.";
  return el(
    "section",
    { class: "panel stack" },
    el("h2", {}, "Bring friends"),
    addressField(changed),
    table.canHost && inviteField(table, game),
    spectatorField(table, game),
    table.canHost && el("div", { class: "row end" }, guarded("Replace invite", "Replace the invite?", consequence, replace)),
  );
}

/**
 * @param {Table} table
 * @param {() => void} changed
 */
function ownSeat(table, changed) {
  const replace = () => table.send({ type: "replace_token" }).then(changed);
  const hint = "It opens your seat on another device. Keep it secret: whoever has it plays as you.";
  const button = guarded("Replace my link", "Replace your link?", "Your other devices lose the seat.", replace);
  return table.me && el(
    "section",
    { class: "panel stack" },
    el("h2", {}, "Your seat"),
    linkField("Personal link", `seat/${table.id}/${table.token}${keyInLink(table.playerKey)}`, hint, { type: "password" }),
    table.playerKey && el("small", {}, "It holds the key that signs your moves. An audit shows that key as ", el("code", {}, table.playerKey.publicKey), "."),
    !table.info.closed && el("div", { class: "row end" }, button),
  );
}
