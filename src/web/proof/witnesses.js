// What a verified draw's witnesses mean for the reader of its page.

import { othersOf, witnessesOf } from "../witness/words.js";
import { textsOf } from "./shown.js";

/** @import { LogEvent } from "../lib/table.js" */

/**
 * @param {LogEvent} drawn As its receipt proves it.
 * @param {string | undefined} own The key of this browser's witness in that game.
 */
export function judgeWitnesses(drawn, own) {
  const { standing, text } = witnessesOf(drawn, ({ key }) => (key === own ? "you" : `the key ${key.slice(0, 8)}`));
  const isYours = othersOf(drawn).some(({ key }) => key === own);
  const limits = {
    witnessed: isYours ? undefined : "That a witness is who the server says, and no ally of it. Compare its key with its owner's.",
    unwitnessed: "That nobody with the server's private key looked ahead. With no witness, whoever holds it can foresee the draw.",
    missed: "That the witness really was late. If it answered, it has been told that it is blamed.",
  };
  return { standing, summary: standing === "unwitnessed" ? "It had no witness." : `${text}.`, limit: limits[standing], fault: misshownWitnesses(drawn, standing) };
}

/**
 * @param {LogEvent} drawn
 * @param {string} standing
 */
function misshownWitnesses(drawn, standing) {
  const keys = { witness: othersOf(drawn), "missing witness": drawn.witnessed?.missed ?? [] };
  const hasKeys = Object.entries(keys).every(([name, signed]) => textsOf(`[data-key-of="${name}"]`).join() === signed.map(({ key }) => key).join());
  const isMarked = document.querySelector(".witness-mark")?.getAttribute("data-standing") === standing;
  return !(hasKeys && isMarked) && "The witnesses on this page are not the signed ones.";
}
