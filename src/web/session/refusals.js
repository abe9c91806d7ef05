// The session's and the server's own refusals, in a player's words.

import { asTold } from "../lib/refusals.js";

const BUSY = "The server is busy. Try again in a moment.";
const OUTDATED = "The server did not understand this page. Reload it, and try again.";
const LATE_WITNESS = "The table is waiting for a witness. Try again in a moment.";
const NOT_A_WITNESS = "This browser could not act as a witness. Reload the page.";
const BAD_KEY = "This browser does not hold the key that signs this seat's moves. Open your personal link again.";

/** @type {import("../lib/refusals.js").Refusals} */
export const refusals = {
  unauthorized: "Your link to this game no longer works. The host can give you a new one.",
  forbidden: (_, detail) => (detail.includes("host") ? "Only the host can do that." : "That is not yours to do."),
  bad_invite: "This invite no longer works. Ask the host for a new one.",
  no_session: "There is no such game here, or this link to it no longer works. Ask its host for a new one.",
  no_event: "That move is not in the game's history.",
  session_closed: "The host has closed this game. It can still be read.",
  session_full: "Every seat in this game is taken.",
  log_full: "This game's history is full. Start a new game.",
  name_taken: ({ name }) => `Someone here is already called “${name}”. Choose another name. If that is you, ask the host for a new link.`,
  no_player: "That player has no seat here.",
  host_fixed: "The host cannot be removed. Close the game instead.",
  stale: "The game moved on meanwhile. Look again, and try once more.",
  key_reused: "That move was mistaken for an earlier one. Try again.",
  signature_required: BAD_KEY,
  bad_signature: BAD_KEY,
  event_too_large: "That is too much for one move. Split it up.",
  too_large: "That is too large to send.",
  too_slow: "Your connection was too slow to send that. Try again.",
  rate_limited: ({ retry_after: seconds = 1 }) => `That was too much at once. Try again in ${seconds === 1 ? "a second" : `${seconds} seconds`}.`,
  too_many_feeds: "Too many are watching this game. Try again in a moment.",
  overloaded: BUSY,
  still_replaying: BUSY,
  shutting_down: "The server is stopping. Try again in a moment.",
  store_unavailable: "The server cannot reach its records just now. Try again in a moment.",
  store_damaged: "The server's record of this game is damaged. Whoever runs the server must restore it.",
  internal_error: "Something went wrong in the server. Try again, and tell whoever runs it if this goes on.",
  invalid_request: OUTDATED,
  no_route: OUTDATED,
  wrong_method: OUTDATED,
  no_dry_run: OUTDATED,
  no_visit: OUTDATED,
  bad_tick: OUTDATED,
  bad_commitment: OUTDATED,
  invalid_command: (_, detail) => invalid(detail),

  silenced: "The host has silenced you. You can still play.",
  message_too_long: asTold,
  bad_message: "A message is one line of text.",
  secret_in_message: "That holds a secret link or key, and the chat is kept for good. Send it some other way.",
  too_many_messages: "That was many messages at once. Wait a second.",
  no_message: "That message is too old to hide.",
  cannot_silence: "The host cannot be silenced.",

  witness_away: "A witness that this game requires is away. Nothing can be drawn until it is back.",
  required_changed: "The witnesses that this game requires kept changing, so your move was not sent. Ask the host why.",
  awaiting_witness: LATE_WITNESS,
  no_challenge: NOT_A_WITNESS,
  bad_witness: NOT_A_WITNESS,
  witness_taken: NOT_A_WITNESS,
  too_many_witnesses: NOT_A_WITNESS,
  no_pledge: NOT_A_WITNESS,
  bad_pledge: NOT_A_WITNESS,
  bad_answer: NOT_A_WITNESS,
};

/**
 * This one code stands for every rule about a single field, so the rule is kept and the request's terms are taken out.
 * @param {string} detail
 */
function invalid(detail) {
  const rule = detail
    .replace(/^in (`\w+`|the body): /, "")
    .replace(/^(?:field )?`(\w+)`:/i, "check the $1:")
    .replace(/^`(\w+)`/, "the $1")
    .replace("a session's name", "the game's name")
    .replace("control or invisible characters", "invisible characters")
    .replaceAll("`", "")
    .replace(/(?<=[a-z])_(?=[a-z])/gi, " ");
  return asTold({}, rule);
}
