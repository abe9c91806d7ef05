// The page of `astragal game try`: one match with every seat side by side, begun again when its file is saved.
// A browser allows six connections to a host, so all the seats share one stream.

import { call } from "../../../lib/api.js";
import { el, fill } from "../../../lib/dom.js";
import { ownServer, throwAsProblem } from "../../../lib/package.js";
import { follow } from "../../../lib/stream.js";
import { Board } from "../board.js";
import { Inputs } from "../drawn/inputs.js";
import { actionButton, jsonBox } from "../parts.js";
import { fetchOffers, matchForm } from "../shelf.js";

/** @import {Player} from "/assets/astragal/src/index.js" */
/** @import {Tagged} from "../../../lib/table.js" */
/** @import {Match, Offer} from "../wire.js" */

const NAMES = ["Ana", "Bo", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal"];
const POLL_MS = 500;

const form = el("form", { class: "panel row" });
const fault = el("p", { class: "panel trial-fault", role: "alert" });
const seats = el("div", { class: "side-by-side" });
document.body.append(el("main", { class: "match-tab trial stack" }, form, fault, seats));

/** @param {unknown} problem */
function showFault(problem) {
  fault.textContent = problem instanceof Error ? String(Object(problem).detail ?? problem.message) : String(problem);
}

/** Each match has a session of its own, so nothing is left over from a faulty file or an earlier server. */
class Trial {
  /** @type {{player: Player | null, title: string, board: Board, view: HTMLElement}[]} */
  #places = [];
  #life = new AbortController();
  /** Answers can overtake each other, so only those to the latest request are shown. */
  #asked = 0;
  #path = "";

  /** @param {Tagged} opening @param {number} count */
  async begin(opening, count) {
    const names = Array.from({ length: count }, (_, seat) => NAMES[seat] ?? `Player ${seat}`);
    const { host, invite } = await ownServer().open({ host: names[0], visibility: "unlisted" }).catch(throwAsProblem);
    const players = [host];
    for (const name of names.slice(1)) players.push(await host.session.join(name, invite).catch(throwAsProblem));
    await send(host, opening);
    for (const player of players) await send(player, { type: "join_match" });
    await send(host, { type: "begin_match" });
    if (this.#life.signal.aborted) return;

    this.#path = `/v1/sessions/${host.session.id}/match`;
    this.#places = [...players, null].map((player, seat) => this.#place(player, player ? `${seat}: ${names[seat]}` : "A spectator"));
    fill(seats, this.#places.map(({ board }) => board.element));
    this.#life.signal.addEventListener("abort", follow(`${this.#path}/live`, () => ({}), { message: () => this.#refresh() }));
  }

  end() {
    this.#life.abort();
    for (const { board } of this.#places) board.close();
    fill(seats);
  }

  /** @param {Player | null} player @param {string} title */
  #place(player, title) {
    const [board, view] = [new Board(), el("div")];
    const leave = player && actionButton("Leave the match", () => send(player, { type: "leave_match" }).catch(showFault), "small");
    board.element.append(el("details", {}, el("summary", {}, "View"), el("div", { class: "stack" }, view, leave)));
    return { player, title, board, view };
  }

  async #refresh() {
    const asked = ++this.#asked;
    /** @type {Match[]} */
    const answers = await Promise.all(this.#places.map(({ player }) => call(this.#path, { token: player?.token })));
    if (asked !== this.#asked || this.#life.signal.aborted) return;
    this.#places.forEach(({ player, title, board, view }, place) => {
      /** @type {(move: string, args: unknown) => Promise<void>} */
      const play = (move, args) => send(/** @type {Player} */ (player), { type: "play", move, args });
      board.show(answers[place], player && play, { title });
      fill(view, jsonBox(answers[place].view, `View of ${title}`));
    });
  }
}

/** Shows a refusal or a failure, as the author needs it: with the file and the line. @param {Player} player @param {Tagged} command */
async function send(player, command) {
  try {
    const { receipt } = await player.send(/** @type {any} */ (command)).catch(throwAsProblem);
    const failure = JSON.parse(receipt).event.outcomes.find((/** @type {Tagged} */ { type }) => type === "move_failed");
    fault.textContent = failure ? `The game failed after a draw${failure.line ? `, at line ${failure.line}` : ""}. The terminal has the cause.` : "";
  } catch (problem) {
    showFault(problem);
    throw problem;
  }
}

let trial = new Trial();
/** @type {{options?: Record<string, unknown>, turn_seconds?: number, players?: number}} What the author chose last. */
let chosen = { turn_seconds: 0 };

/** @param {Offer} offer */
function tryOut(offer) {
  const [{ fields, read }, size] = [matchForm(offer, chosen), new Inputs({ players: chosen.players })];
  const begin = () => {
    trial.end();
    trial = new Trial();
    trial.begin(read(), Number(size.read().players)).catch(showFault);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    chosen = { ...read(), ...size.read() };
    begin();
  };
  const players = size.field({ input: "number", name: "players", label: "Players", ...offer.players }, String);
  fill(form, el("h1", {}, offer.title), players, fields, el("button", { class: "primary" }, "New match"));
  history.replaceState(null, "", `#${offer.name}`);
  begin();
}

/** @type {string[] | null} The hashes of the games on offer. A saved file has a new one, and may have a new name too. */
let known = null;
for (;; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
  const offers = await fetchOffers().catch(showFault);
  if (!offers) continue;
  const own = offers.find(({ name }) => `#${name}` === location.hash);
  const fresh = offers.filter(({ hash }) => known && !known.includes(hash));
  const offer = known ? (fresh.find((other) => other !== own) ?? fresh[0]) : own;
  if (offer) tryOut(offer);
  else if (!known) showFault("This server has no such game. Open the link that astragal game try printed.");
  known = offers.map(({ hash }) => hash);
}
