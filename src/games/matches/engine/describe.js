// Checks what a game file exports, and describes it. `About` in mod.rs reads the answer.

const FUNCTIONS = ["setup", "view", "result", "waitingFor", "onTimeout", "onLeave", "screen"];
const FIELDS = ["name", "title", "description", "players", "options", "turnSeconds", "moves", ...FUNCTIONS];

/**
 * @param {unknown} holds
 * @param {string} rule
 */
function need(holds, rule) {
  if (!holds) throw new Error(rule);
}

/** @param {unknown} value */
const isCount = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) <= 0xffffffff;

/** @param {any} game */
export default function describe(game) {
  need(typeof game === "object" && game !== null, "the file must have `export default { name, players, setup, moves }`");
  for (const field of Object.keys(game)) {
    need(FIELDS.includes(field), `a game has no field \`${field}\`; it may have ${FIELDS.join(", ")}`);
  }
  const { name, title = name, description, players, options, turnSeconds, moves } = game;
  need(typeof name === "string", 'the game needs a `name`, such as "high-card"');
  need(typeof title === "string" && typeof (description ?? "") === "string", "`title` and `description` must be text");
  need(isCount(players?.min) && isCount(players?.max), "the game needs `players`, such as { min: 2, max: 6 }");
  need(isCount(turnSeconds ?? 0), "`turnSeconds` must be a whole number");
  need(game.setup, "the game needs a `setup` function, which returns the first state");
  for (const field of FUNCTIONS) {
    need(game[field] === undefined || typeof game[field] === "function", `\`${field}\` must be a function`);
  }
  need(typeof moves === "object" && moves !== null, "the game needs `moves`, an object of functions");
  for (const [move, play] of Object.entries(moves)) {
    need(typeof play === "function", `the move \`${move}\` must be a function`);
  }
  return JSON.stringify({
    name,
    title,
    description,
    players: { min: players.min, max: players.max },
    moves: Object.keys(moves),
    options,
    turn_seconds: turnSeconds || null,
    hidden: Boolean(game.view),
    has_screen: Boolean(game.screen),
    has_waiting_for: Boolean(game.waitingFor),
    has_on_timeout: Boolean(game.onTimeout),
    has_on_leave: Boolean(game.onLeave),
  });
}
