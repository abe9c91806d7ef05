// Shows a verified event as the table and History do, in place of the account that the server wrote without a script.

import { call } from "../lib/api.js";
import { seats } from "../lib/seats.js";
import { nameAmong } from "../lib/words.js";
import { gameOf, tell } from "../session/telling.js";
import { address } from "./address.js";

/** @param {import("./checks.js").Inspection} inspection One whose checks have all passed. */
export async function retell(inspection) {
  const heading = document.querySelector(".tray h1");
  const { event, roll } = inspection.verified ?? {};
  if (!event || !heading || !gameOf(event)) return;
  const seqs = Array.from(document.querySelectorAll("[data-sequel]"), (link) => link.getAttribute("data-sequel"));
  const [{ reader, knowsNames }, ...sequels] = await Promise.all([
    readerFor(event.actor),
    ...seqs.map((seq) => inspection.other(Number(seq))),
  ]);
  const whole = { ...event, roll, sequels: sequels.filter(({ command }) => command.seq === event.seq) };
  const { text, view } = await tell(whole, reader);
  const shown = await view?.();
  if (shown) {
    heading.classList.add("unseen");
    // A roll's card has its own dice, but a spell's account does not say what was drawn.
    const kept = document.querySelectorAll(`.dice:has([data-shows="spell's draw"]), .witness-mark`);
    heading.parentElement?.replaceChildren(heading, shown, ...kept);
  } else if (knowsNames && !heading.querySelector("a")) {
    heading.textContent = text;
  }
}

/**
 * A link to one event of a private game opens nothing else, and tells only its sender's name.
 * @param {number} sender
 */
async function readerFor(sender) {
  const { session: id } = address;
  const token = seats()[id]?.token ?? address.token;
  /** @type {import("../lib/game.js").Reader["get"]} */
  const get = (path, params) => call(`/v1/sessions/${id}/${path}`.replace(/\/$/, ""), { token, params });
  const info = await get("").catch(() => null);
  const players = info?.players ?? [{ player: sender, name: document.getElementById("sender")?.textContent }];
  /** @type {import("../lib/game.js").Reader} */
  const reader = {
    id,
    get,
    nameOf: (player) => nameAmong(players, player),
    pageOf: (seq) => location.pathname.replace(/\d+$/, String(seq)) + location.search,
  };
  return { reader, knowsNames: info !== null };
}
