// What an event's page checks, and the plain words for each result. The WebAssembly core verifies the receipt.

import { InvalidError, roll, sealOf } from "/assets/astragal/src/index.js";
import { seats } from "../lib/seats.js";
import { sentence } from "../lib/words.js";
import { misshown } from "./shown.js";
import { judgeWitnesses } from "./witnesses.js";

/** @typedef {{passed: boolean, title: string, detail: string}} Finding */
/** @typedef {import("../lib/table.js").LogEvent} LogEvent */
/** @typedef {Omit<import("/assets/astragal/src/index.js").Verified, "event"> & {event: LogEvent}} Verified */

export class Inspection {
  /** @type {Finding[]} */
  findings = [];
  /** @type {string[]} What no browser could tell from this page. */
  limits = [];
  /** @type {string[]} What everyone should hear even if every check passes. */
  warnings = [];
  /** @type {Verified | undefined} */
  verified;
  /** @type {ReturnType<typeof judgeWitnesses> | undefined} */
  witnesses;
  #session;

  /** @param {import("/assets/astragal/src/index.js").Session} session */
  constructor(session) {
    this.#session = session;
  }

  /**
   * Rejects if there is no way to tell.
   * @param {number} seq
   */
  async run(seq) {
    const verified = await this.#verify(seq, "The receipt");
    if (!verified) return;
    this.verified = verified;
    const { event } = verified;
    this.warnings.push(...verified.warnings);
    this.#note("The server's signature", "The server signed this game's log, so it cannot deny what is in it.");
    this.#note("Its place in the log", `It is event ${seq} of that log, with not one byte changed.`);
    if (event.command.type === "reveal") await this.#checkSeal(event);
    else if (event.draw) this.#notePromise(event);
    await this.#checkChance(verified);
    const shown = verified.roll ? "The roll, the dice and the result" : "The sender, the time and any draws";
    this.#note("What this page shows", `${shown} are the signed ones.`, misshown(verified));
  }

  /**
   * Another event of the session, with its dice. Rejects unless its receipt is true.
   * @param {number} seq
   * @returns {Promise<LogEvent>}
   */
  async other(seq) {
    const { event, roll } = (await this.#session.receipt(seq)).verified;
    return /** @type {any} */ ({ ...event, roll });
  }

  /**
   * @param {number} seq
   * @param {string} title The finding's, if the receipt is false.
   * @returns {Promise<Verified | undefined>}
   */
  async #verify(seq, title) {
    try {
      return /** @type {any} */ ((await this.#session.receipt(seq)).verified);
    } catch (error) {
      if (!(error instanceof InvalidError)) throw error;
      this.#note(title, "", sentence(error.reason));
      return undefined;
    }
  }

  /**
   * @param {string} title
   * @param {string} meaning
   * @param {string | false} [fault] What is wrong, if anything.
   */
  #note(title, meaning, fault) {
    this.findings.push({ passed: !fault, title, detail: fault || meaning });
  }

  /** @param {LogEvent} drawn */
  #notePromise(drawn) {
    this.#note("The server's promise", "The server signed a promise that fixed its secret for this draw.");
    this.#note("The server's secret", "The secret that it used is the very one that it promised.");
    this.witnesses = judgeWitnesses(drawn, seats()[this.#session.id]?.witnessKey);
    const { limit, fault } = this.witnesses;
    const hasShares = Boolean(drawn.witnessed?.by.length);
    const meaning = hasShares
      ? "Each share is the only one that its witness could give, and came after the command was fixed."
      : "No share is in the draw.";
    if (drawn.witnessed || fault) this.#note("The witnesses", meaning, fault);
    if (!hasShares) {
      this.limits.push(
        "That the promise was made before the draw. The player's own copy shows that, and so does an audit of the whole log.",
      );
    }
    if (limit) this.limits.push(limit);
  }

  /**
   * A reveal's receipt takes its word for the link. The sealed event's receipt proves that link.
   * @param {LogEvent} reveal
   */
  async #checkSeal({ actor, command }) {
    const { seq, seed, canonical, rounding, label, nonce, link } = command;
    const sealed = (await this.#verify(seq, "The seal"))?.event;
    if (!sealed) return;
    const secret = { session: this.#session.url, player: actor, seq, seed, canonical, rounding, label: label ?? "" };
    const opens =
      sealed.actor === actor &&
      sealed.command.seal === (await sealOf(secret)) &&
      sealed.draw?.nonce === nonce &&
      (sealed.witnessed ?? sealed.draw)?.link === link;
    const fault = !opens && "This is not the roll that was sealed.";
    this.#note("The seal", `This is exactly the roll that was sealed in event ${seq}.`, fault);
    if (opens) this.#notePromise(sealed);
  }

  /** @param {Verified} verified */
  async #checkChance({ event: { command, outcomes, draw }, roll: rolled, roll_seed }) {
    if (command.type === "roll_sealed") {
      this.limits.push("What was rolled. Only the player knows, until the roll is revealed.");
      return;
    }
    // The core warns only of a roll that has a result.
    if (draw?.client_seed === "" && !rolled) {
      this.warnings.push("it had no client seed, so the server could have chosen the result");
    }
    if (command.type === "roll" || command.type === "reveal") {
      this.#note("Every die", "Thrown again here, from that secret and the player's seed, each die falls the same.");
      this.#note("The result", `Worked out again here by every rule of the roll, it ${rolled ? "comes out" : "fails"} the same.`);
    } else if (command.type === "amend") {
      this.limits.push("That the new total adds up. Compare it with the roll's own page.");
    } else {
      this.limits.push("The account at the top, and that the game's rules were kept. An audit checks the rules.");
    }
    if (outcomes[0]?.type === "cast" && roll_seed) await this.#checkSpell(outcomes[0].draws, roll_seed);
  }

  /**
   * @param {number[]} draws
   * @param {string} seed
   */
  async #checkSpell([, luck], seed) {
    // The first die stands in for the draw of the spell's power.
    const { faces } = await roll("1d1, 1d100", { seed });
    const meaning = "Drawn again here, from that secret and the player's seed, it is the same.";
    const fault = faces[1] - 1 !== luck && "The secret and the seed give another draw.";
    this.#note("The draw for a critical hit", meaning, fault);
    this.limits.push("The draw for the spell's power, whose range is in the spellbook and not in this event.");
  }
}
