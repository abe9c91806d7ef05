// Who is at the table, the links that bring others to it, and the host's commands.

import { GAMES } from "../games/index.js";
import { confirm, openDialog } from "../lib/dialog.js";
import { el, field, fill } from "../lib/dom.js";
import { avatar } from "../lib/avatar.js";
import { SERVER } from "../lib/server.js";
import { copyText } from "../lib/share.js";
import { keyInLink } from "../lib/signing.js";
import { load, save } from "../lib/storage.js";
import { HOST } from "../lib/table.js";
import { toast } from "../lib/toast.js";

/** @typedef {import("../lib/table.js").Table} Table */

const IS_LOOPBACK = /^(localhost|127\..*|\[::1\])$/.test(new URL(SERVER).hostname);
const REMOVAL = ["They lose their seat.", ...GAMES.flatMap(({ onRemoval }) => onRemoval ?? []), "Their moves stay."].join(" ");

/** @type {import("../lib/game.js").Mount} */
export function mountPlayers(root, table) {
  const [roster, links] = [el("section", { class: "panel stack" }), el("div", { class: "stack" })];
  const showRoster = () => {
    const rows = table.info.players.map((seat) => playerRow(table, seat, showLinks));
    fill(roster, el("h2", {}, "At the table"), el("ul", { class: "plain rows" }, rows), closing(table));
  };
  const showLinks = () => fill(links, sharing(table, showLinks), ownSeat(table, showLinks));
  showRoster();
  showLinks();
  fill(root, el("div", { class: "page columns" }, links, roster));
  // The links are left alone unless they differ, since one may be in the middle of being copied.
  const linksNow = () => [isHosting(table), table.me?.player, table.me?.invite, table.me?.read_token].join();
  let linksShown = linksNow();
  return table.onChange(() => {
    showRoster();
    if (linksShown !== linksNow()) showLinks();
    linksShown = linksNow();
  });
}

/** @param {Table} table */
function isHosting({ isHost, info }) {
  return isHost && !info.closed;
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
function playerRow(table, { player, name, removed, public_key }, changed) {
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
  const commands = isHosting(table) && player !== HOST && !removed && [
    guarded("New link", `Give ${name} a new link?`, "Their present link stops working, on every device.", newLink),
    guarded("Remove", `Remove ${name}?`, `${REMOVAL} ${ending}`, remove),
  ];
  const badges = marks.map((mark) => mark && el("span", { class: "badge" }, mark));
  const named = el("div", { class: "row grow seat" }, el("strong", { class: "titled" }, name), badges);
  return el("li", { class: "row" }, avatar(player, name), named, commands);
}

/** @param {Table} table */
function closing(table) {
  const close = () => table.send({ type: "close_session" });
  const consequence = "Nobody can play in it again, and this cannot be undone. It can still be read and audited.";
  return isHosting(table) && el("div", { class: "row end" }, guarded("Close the game", "Close the game?", consequence, close));
}

/**
 * @param {Table} table
 * @param {() => void} changed
 */
function sharing(table, changed) {
  const { id, me, info } = table;
  const watching = info.visibility === "private" ? `seat/${id}/${me?.read_token ?? table.token}` : `play/${id}`;
  const replace = () => table.send({ type: "replace_invite" }).then(changed);
  const consequence = "The present invite stops working, as does a private game's link for spectators. Players keep their seats.";
  return el(
    "section",
    { class: "panel stack" },
    el("h2", {}, "Bring friends"),
    IS_LOOPBACK && addressField(changed),
    isHosting(table) && linkField("Invite link", `join/${id}/${me?.invite}`, "Whoever opens it can take a seat."),
    linkField("Spectator link", watching, "For watching. A seat takes the host's invite."),
    isHosting(table) && el("div", { class: "row end" }, guarded("Replace invite", "Replace the invite?", consequence, replace)),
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
    linkField("Personal link", `seat/${table.id}/${table.token}${keyInLink(table.playerKey)}`, hint, "password"),
    table.playerKey && el("small", {}, "It holds the key that signs your moves. An audit shows that key as ", el("code", {}, table.playerKey.publicKey), "."),
    !table.info.closed && el("div", { class: "row end" }, button),
  );
}

/**
 * A link to "localhost" would lead friends to their own computers.
 * @param {() => void} changed
 */
function addressField(changed) {
  const box = el("input", { type: "url", value: load("address", ""), placeholder: "http://192.168.1.20:7070" });
  box.addEventListener("change", () => {
    if (!box.reportValidity()) return;
    save("address", box.value ? new URL(box.value).origin : null);
    changed();
  });
  const hint = "Without it, these links work on this computer only. “astragal serve --lan” prints it.";
  return field("This server's address on your network", box, hint);
}

/**
 * @param {string} label
 * @param {string} route
 * @param {string} hint
 * @param {"text" | "password"} [type]
 */
function linkField(label, route, hint, type = "text") {
  const value = `${load("address", SERVER)}/#/${route}`;
  const box = el("input", { class: "grow", type, readonly: true, value, "aria-label": label, onfocus: () => box.select() });
  const copy = el("button", { "aria-label": `Copy the ${label.toLowerCase()}`, onclick: () => copyText(value) }, "Copy");
  return el("div", { class: "field" }, el("span", {}, label), el("div", { class: "row" }, box, copy), el("small", {}, hint));
}
