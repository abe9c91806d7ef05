export { audit, verify } from "./checks.js";
export { Command, PlayerKey } from "./command.js";
export { useModule } from "./core.js";
export { odds, parse, roll } from "./dice.js";
export * from "./errors.js";
export { Player } from "./player.js";
export { readRoll, sealOf, sealedRoll } from "./seals.js";
export { Server, Session } from "./session.js";
export { Witness } from "./witness.js";

/** @typedef {import("./checks.js").Verified} Verified */
/** @typedef {import("./checks.js").Report} Report */
/** @typedef {import("./checks.js").Told} Told */
/** @typedef {import("./player.js").Sent} Sent */
/** @typedef {import("./seals.js").Secret} Secret */
/** @typedef {import("./witness.js").WitnessReport} WitnessReport */
/** @typedef {import("./witness-stores.js").WitnessStore} WitnessStore */
