// Turns a boardgame.io game into a game file. Every move goes through that library's own reducer.

/** @import {Game, Random, Refuse} from "./game.js" */

/**
 * What `boardgame.io/internal` exports, of which this needs three functions.
 * @typedef {object} Library
 * @property {(game: any) => any} ProcessGameConfig
 * @property {(options: any) => any} InitializeGame
 * @property {(options: any) => (state: any, action: any) => any} CreateGameReducer
 */

/**
 * The state of a match, and with `playerView` applied, a player's view.
 * @typedef {{G: any, ctx: any, plugins: Record<string, {data?: any}>}} Board
 */

/** `random.Number()` is a multiple of one over this, as it is in boardgame.io. */
const FRACTIONS = 2 ** 32;

/** @type {Record<string, string>} By the type of the reducer's error. */
const REFUSALS = {
  "action/inactive_player": "It is not your turn.",
  "action/unavailable_move": "That move cannot be made now.",
  "action/invalid_move": "That move is not allowed.",
};

/**
 * @param {Library} library
 * @param {any} game A boardgame.io `Game`.
 * @param {Partial<Pick<Game<Board>, "name" | "title" | "description" | "players" | "options" | "turnSeconds" | "screen">>} [more]
 *   Parts of the game file that `game` has no place for.
 * @returns {Game<Board>}
 */
export function fromBoardgameIo(library, game, more = {}) {
  /** @type {Random} Those of the call that is running. */
  let draws;
  const plugins = game.plugins ?? [];
  // A plugin with the name of a built-in one replaces its API. The seed only keeps the library from reading the clock.
  const chance = { name: "random", api: () => randomApi(draws) };
  const processed = library.ProcessGameConfig({ ...game, seed: 0, disableUndo: true, plugins: [...plugins, chance] });
  const reduce = library.CreateGameReducer({ game: processed });

  /** @type {(type: "MAKE_MOVE" | "GAME_EVENT", name: string) => [string, Game<Board>["moves"][string]]} */
  const action = (type, name) => [
    name,
    ({ state, player, random, refuse }, args) => {
      draws = random;
      const payload = { type: name, args: argumentList(args), playerID: String(player) };
      const next = reduce({ ...state, _stateID: 0 }, { type, payload });
      if (next.transients?.error) fail(next.transients.error, refuse);
      Object.assign(state, boardOf(next));
    },
  ];

  /** @type {NonNullable<Game<Board>["view"]>} */
  const view = ({ state: { G, ctx, plugins: stored }, player }) => {
    const playerID = player === null ? null : String(player);
    const seen = { ...stored };
    for (const { name, playerView } of plugins) {
      if (playerView) seen[name] = { data: playerView({ G, ctx, game: processed, data: stored[name]?.data, playerID }) };
    }
    return boardOf({ G: processed.playerView({ G, ctx, playerID }), ctx, plugins: seen });
  };

  return {
    name: game.name?.toLowerCase(),
    players: { min: game.minPlayers ?? 2, max: game.maxPlayers ?? Math.max(game.minPlayers ?? 2, 2) },
    setup({ players, options, random, refuse }) {
      draws = random;
      const setupData = Object.keys(options).length > 0 ? options : undefined;
      const complaint = game.validateSetupData?.(setupData, players);
      if (complaint !== undefined) refuse(complaint);
      return boardOf(library.InitializeGame({ game: processed, numPlayers: players, setupData }));
    },
    moves: Object.fromEntries([
      ...playersEvents(game, processed.flow.eventNames).map((name) => action("GAME_EVENT", name)),
      ...processed.moveNames.map((/** @type {string} */ name) => action("MAKE_MOVE", name)),
    ]),
    ...([game, ...plugins].some((part) => part.playerView) && { view }),
    waitingFor: ({ state: { ctx } }) => (ctx.activePlayers ? Object.keys(ctx.activePlayers) : [ctx.currentPlayer]).map(Number),
    result: ({ state: { ctx } }) => (ctx.gameover === undefined ? null : resultOf(ctx.gameover, ctx.numPlayers)),
    ...more,
  };
}

/**
 * boardgame.io lets a client send any event, even `endGame`. Here a game must ask for all but `endTurn`.
 * @param {any} game
 * @param {string[]} names
 */
function playersEvents(game, names) {
  return names.filter((name) => game.events?.[name] ?? name === "endTurn");
}

/** @param {any} args A list of arguments, or the only one. A move that was sent with none is given `{}`. */
function argumentList(args) {
  if (Array.isArray(args)) return args;
  return args === undefined || JSON.stringify(args) === "{}" ? [] : [args];
}

/**
 * Leaves out the log and the stacks for undoing, and whatever JSON cannot hold, as that library's own stores do.
 * @param {Board} state
 * @returns {Board}
 */
function boardOf({ G, ctx, plugins }) {
  return JSON.parse(JSON.stringify({ G, ctx, plugins }));
}

/**
 * @param {{type: string, payload?: {plugin: string, message: string}}} error
 * @param {Refuse} refuse
 */
function fail({ type, payload }, refuse) {
  // This plugin complains only of the game's own code, such as an event called from the wrong hook.
  if (payload?.plugin === "events") throw new Error(payload.message.split("\n")[0]);
  refuse(REFUSALS[type] ?? payload?.message ?? "That move is not allowed.");
}

/**
 * @param {any} gameover
 * @param {number} players
 */
function resultOf(gameover, players) {
  if (typeof gameover !== "object" || gameover === null || Array.isArray(gameover)) return { gameover };
  /** @param {unknown} id */
  const seat = (id) => (typeof id === "string" && /^\d+$/.test(id) && Number(id) < players ? Number(id) : id);
  const { winner, winners } = gameover;
  return { ...gameover, ...(winner !== undefined && { winner: seat(winner) }), ...(Array.isArray(winners) && { winners: winners.map(seat) }) };
}

/** boardgame.io's `random`, on committed draws. @param {Random} draws */
function randomApi(draws) {
  /** @type {(sides?: number, count?: number) => number | number[]} */
  const Die = (sides = 6, count) => {
    const roll = () => 1 + draws.below(sides);
    return count === undefined ? roll() : Array.from({ length: count }, roll);
  };
  return {
    ...Object.fromEntries([4, 6, 8, 10, 12, 20].map((sides) => [`D${sides}`, (/** @type {number} */ count) => Die(sides, count)])),
    Die,
    Number: () => draws.below(FRACTIONS) / FRACTIONS,
    // Not `draws.shuffle`: taking cards in the library's order lets a test compare the two, draw for draw.
    Shuffle(/** @type {unknown[]} */ deck) {
      const left = [...deck];
      return deck.map(() => {
        const place = draws.below(left.length);
        const card = left[place];
        left[place] = left[left.length - 1];
        left.pop();
        return card;
      });
    },
    // The built-in plugin still asks for these after each move.
    _private: { isUsed: () => false, getState: () => ({}) },
  };
}
