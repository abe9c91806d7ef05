// The links that bring others to a session, as text and as QR codes.

import { openDialog } from "./dialog.js";
import { el, field, fill } from "./dom.js";
import { SERVER } from "./server.js";
import { copyText } from "./share.js";
import { load, save } from "./storage.js";
import { messageOf } from "./words.js";

/** @import {Table} from "./table.js" */

const IS_LOOPBACK = /^(localhost|127\..*|\[::1\])$/.test(new URL(SERVER).hostname);

/**
 * The host's invite, which lands on a game.
 * @param {Table} table
 * @param {string} game
 */
export function inviteField(table, game) {
  return linkField("Invite link", `join/${table.id}/${table.me?.invite}/${game}`, "Whoever opens it can take a seat.", { table });
}

/**
 * @param {Table} table
 * @param {string} game
 */
export function spectatorField(table, game) {
  const { id, me, info } = table;
  const route = info.visibility === "private" ? `seat/${id}/${me?.read_token ?? table.token}` : `play/${id}`;
  return linkField("Spectator link", `${route}/${game}`, "For watching. A seat takes the host's invite.", { table });
}

/**
 * For a game's lobby: the host's invite, or for anyone else the link for spectators.
 * @param {Table} table
 * @param {string} game
 */
export function openInvite(table, game) {
  const link = el("div");
  const show = () => fill(link, table.isHost ? inviteField(table, game) : spectatorField(table, game));
  show();
  openDialog("Bring friends", [addressField(show), link]);
}

/**
 * A link to "localhost" would lead friends to their own computers.
 * @param {() => void} changed
 */
export function addressField(changed) {
  if (!IS_LOOPBACK) return null;
  const verbatim = { inputmode: "url", autocapitalize: "off", spellcheck: "false" };
  const box = el("input", { ...verbatim, value: originOf(load("address", "")), placeholder: "192.168.1.20:7070" });
  box.addEventListener("input", () => box.setCustomValidity(""));
  box.addEventListener("change", () => {
    const origin = originOf(box.value);
    if (!origin && box.value.trim()) box.setCustomValidity("Give a name or a number with its port, such as mypc.local:7070.");
    if (!box.reportValidity()) return;
    box.value = origin ?? "";
    save("address", origin);
    changed();
  });
  const hint = "Without it, these links work on this computer only. “astragal serve --lan” prints it.";
  return field("This server's address on your network", box, hint);
}

/**
 * @param {string} label
 * @param {string} route
 * @param {string} hint
 * @param {{table?: Table, type?: "text" | "password"}} [more] With `table`, its server can draw the link as a QR
 *   code. So leave that out for a link that the server must not see.
 */
export function linkField(label, route, hint, { table, type = "text" } = {}) {
  const value = `${(IS_LOOPBACK && originOf(load("address", ""))) || SERVER}/#/${route}`;
  const box = el("input", { class: "grow", type, readonly: true, value, "aria-label": label });
  box.addEventListener("focus", () => box.select());
  /** @type {(text: string, purpose: string, onclick: () => void) => HTMLElement} */
  const button = (text, purpose, onclick) =>
    el("button", { "aria-label": `${purpose} the ${label.toLowerCase()}`, onclick }, text);
  const copy = button("Copy", "Copy", () => copyText(value));
  const code = table && button("QR code", "QR code of", () => openCode(table, label, value));
  const row = el("div", { class: "row" }, box, copy, code);
  return el("div", { class: "field" }, el("span", {}, label), row, el("small", {}, hint));
}

/**
 * @param {Table} table
 * @param {string} label
 * @param {string} link
 */
async function openCode(table, label, link) {
  const frame = el("div", { class: "qr" });
  const reachesPhones = !IS_LOOPBACK || !link.startsWith(SERVER);
  const advice = reachesPhones
    ? el("p", { class: "muted" }, "Point a phone's camera at it.")
    : el("p", { class: "fault" }, "No phone can open this link yet. First give this server's address on your network.");
  openDialog(label, [frame, advice]);
  try {
    const { svg } = await table.post("qr", { link });
    fill(frame, el("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt: `The ${label.toLowerCase()} as a QR code` }));
  } catch (problem) {
    fill(frame, el("p", { class: "fault", role: "alert" }, messageOf(problem)));
  }
}

/**
 * An address as people type it, with or without its "http://". Null if it is none.
 * @param {string} typed
 */
function originOf(typed) {
  const address = typed.includes("://") ? typed.trim() : `http://${typed.trim()}`;
  // Release 0.1 kept the word "null" for an address that it could not read.
  return typed !== "null" && /^https?:\/\/\S+$/i.test(address) && URL.canParse(address) ? new URL(address).origin : null;
}
