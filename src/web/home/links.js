// Arriving by a link: an invitation, a personal link, or a spectator's.

import { call } from "../lib/api.js";
import { confirm, openDialog, openForm } from "../lib/dialog.js";
import { el, field } from "../lib/dom.js";
import { ownServer, throwAsProblem } from "../lib/package.js";
import { keepSeat, seats } from "../lib/seats.js";
import { SERVER } from "../lib/server.js";
import { chosenKey, keyFromLink, signingField } from "../lib/signing.js";
import { save } from "../lib/storage.js";
import { showProblem } from "../lib/toast.js";
import { nameField } from "./new-game.js";

export function askForLink() {
  const box = el("input", { name: "link", required: true, autocomplete: "off", placeholder: `${SERVER}/#/join/…` });
  openForm("Join a game", field("Link", box, "An invite from the host, or your own personal link."), "Go", ({ link }) => {
    const [whole] = link.match(/https?:\/\/[^\s/]+\/#\/(join|seat|play)\/[0-9a-f]{32}[\w/]*/) ?? [];
    if (!whole) throw new Error("That is not a game's link. Ask the host to copy it from the Players tab.");
    if (whole.startsWith(`${SERVER}/#`)) location.hash = new URL(whole).hash;
    else if (SERVER === location.origin) location.href = whole;
    else throw new Error("That link is to another server. Give it to “astragal play”.");
  });
}

/**
 * @param {string} id
 * @param {string} invite
 * @param {string} [tab] What the inviter was playing.
 */
export async function acceptInvite(id, invite, tab) {
  const [path, address] = [`/v1/sessions/${id}`, location.hash];
  // Were it left in the address bar, the same link would do nothing the next time.
  const dropInvite = () => location.hash === address && history.replaceState(null, "", "/");
  if (await isSeated(id)) return enter(id, tab);
  // A private game tells a stranger nothing, not even its name.
  const [info, refusal] = await Promise.all([call(path).catch(() => null), refusalOf(id, invite)]);
  if (location.hash !== address) return;
  if (refusal) {
    const watch = info && el("div", { class: "row end" }, el("a", { class: "button", href: `#/play/${id}/${tab ?? ""}` }, "Watch instead"));
    openDialog("You cannot join", [el("p", { role: "alert" }, refusal.message), watch]);
    return void dropInvite();
  }

  const greeting = el("p", {}, info ? `${info.players[0].name} invites you to ${info.name}.` : "You are invited to play.");
  const form = openForm("Take a seat", [greeting, nameField(), signingField()], "Join", async (values) => {
    const { player } = values;
    const playerKey = await chosenKey(values).catch(throwAsProblem);
    const server = ownServer({ key: seats()[id]?.key });
    const joined = await server.session(id).join(player, invite, { playerKey }).catch(throwAsProblem);
    save("name", player);
    keepSeat(id, { token: joined.token, playerName: player, playerKey: playerKey?.secret, key: await server.key() });
    enter(id, tab);
  });
  form.addEventListener("close", dropInvite);
}

/**
 * Why an invite is of no use, if it is not. The server judges the invite before the name, and seats nobody without one.
 * @param {string} id
 * @param {string} invite
 * @returns {Promise<Error | undefined>}
 */
async function refusalOf(id, invite) {
  const problem = await call(`/v1/sessions/${id}/players`, { body: { name: "", invite } }).catch((refused) => refused);
  if (problem.code === "no_session") return new Error("This invite no longer works. Ask the host for a new one.");
  return ["bad_invite", "session_closed"].includes(problem.code) ? problem : undefined;
}

/**
 * @param {string} id
 * @param {string} token
 * @param {string} [ending] A seat's signing key, or a spectator's tab, if the link has it.
 */
export async function takeSeat(id, token, ending) {
  const held = seats()[id];
  try {
    // The link is tried first, so that a dead one cannot cost a seat that works.
    const onlyReads = token.startsWith("reader_");
    const [keyDigits, tab] = onlyReads ? [undefined, ending] : [ending, undefined];
    const { name, player } = await call(`/v1/sessions/${id}${onlyReads ? "" : "/me"}`, { token });
    // The host's new link for a seat that signs has no key, so the one that is held stays.
    const heldKey = held?.playerName === name ? held?.playerKey : undefined;
    const playerKey = keyDigits ? await seatKey(id, token, player, keyDigits) : heldKey;
    const warning = `This browser plays as ${held?.playerName}, and would forget that seat.`;
    const isAnother = (onlyReads || held?.playerName !== name) && (await isSeated(id));
    if (!isAnother || (!onlyReads && (await confirm(`Play as ${name}?`, warning, "Change seats")))) {
      keepSeat(id, onlyReads ? { token } : { token, playerKey });
    }
    enter(id, tab);
  } catch (problem) {
    showProblem(problem);
  }
}

/**
 * The key in a link, if it is that seat's. Any other must not take the place of one that works.
 * @param {string} id
 * @param {string} token
 * @param {number} player
 * @param {string} digits
 */
async function seatKey(id, token, player, digits) {
  /** @type {[import("../lib/table.js").Info, Awaited<ReturnType<typeof keyFromLink>> | null]} */
  const [{ players }, key] = await Promise.all([call(`/v1/sessions/${id}`, { token }), digits.length === 64 ? keyFromLink(digits) : null]);
  if (key && key.publicKey === players.find((seated) => seated.player === player)?.public_key) return key.secret;
  throw new Error("The key at the end of this link is not that seat's. Copy the whole link again.");
}

/**
 * A seat is given up only if the server says that it is gone.
 * @param {string} id
 * @returns {Promise<boolean>}
 */
async function isSeated(id) {
  const { token, playerName } = seats()[id] ?? {};
  return Boolean(playerName) && call(`/v1/sessions/${id}/me`, { token }).then(() => true, (problem) => problem.isPassing);
}

/**
 * Goes to the game, leaving no secret in the browser's history.
 * @param {string} id
 * @param {string} [tab]
 */
function enter(id, tab = "") {
  location.replace(`#/play/${id}/${tab}`);
}
