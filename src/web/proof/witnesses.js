// What a verified draw's witnesses mean for the reader of its page.

import { othersOf, witnessesOf } from "../witness/words.js";
import { textsOf } from "./shown.js";

/** @import { LogEvent } from "../lib/table.js" */
/** @import { Named } from "../witness/words.js" */

/** What the page cannot show. */
const LIMITS = {
  witnessed: "That a witness is who the server says, and no ally of it. Compare its key with its owner's.",
  unwitnessed:
    "That nobody with the server's private key looked ahead. With no witness, whoever holds it can foresee the draw.",
  missed: "That the witness really was late. If it answered, it has been told that it is blamed.",
};

/**
 * @param {LogEvent} drawn As its receipt proves it.
 * @param {string | undefined} own The key of this browser's witness in that game.
 */
export function judgeWitnesses(drawn, own) {
  const { standing, text } = witnessesOf(drawn, ({ key }) => (key === own ? "you" : `the key ${key.slice(0, 8)}`));
  const hasOwnShare = standing === "witnessed" && othersOf(drawn).some(({ key }) => key === own);
  return {
    standing,
    summary: standing === "unwitnessed" ? "It had no witness." : `${text}.`,
    limit: hasOwnShare ? undefined : LIMITS[standing],
    fault: !showsWitnesses(drawn, standing) && "The witnesses on this page are not the signed ones.",
  };
}

/**
 * @param {LogEvent} drawn
 * @param {string} standing
 */
function showsWitnesses(drawn, standing) {
  /** @type {(role: string, signed: Named[]) => boolean} */
  const showsKeys = (role, signed) => textsOf(`[data-key-of="${role}"]`).join() === signed.map(({ key }) => key).join();
  return (
    showsKeys("witness", othersOf(drawn)) &&
    showsKeys("missing witness", drawn.witnessed?.missed ?? []) &&
    document.querySelector(".witness-mark")?.getAttribute("data-standing") === standing
  );
}
