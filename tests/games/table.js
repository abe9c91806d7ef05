// Plays a game file in Node, with draws that a test can repeat. The server's own engine has its own tests.

export class Refused extends Error {}

/** Numbers from a linear congruential generator. @param {number} seed */
export function seeded(seed) {
  let word = BigInt(seed);
  return (/** @type {number} */ bound) => {
    word = BigInt.asUintN(64, word * 6364136223846793005n + 1442695040888963407n);
    return Number(((word >> 16n) * BigInt(bound)) >> 48n);
  };
}

const copy = (value) => JSON.parse(JSON.stringify(value));

export class Match {
  lines = [];
  #below;

  /** @param {any} game @param {{players?: number, options?: object, below?: (bound: number) => number}} [terms] */
  constructor(game, { players = 2, options = {}, below = seeded(1) } = {}) {
    [this.game, this.players, this.#below] = [game, players, below];
    this.state = copy(game.setup({ ...this.#tools(this.lines), options }));
  }

  #tools(lines) {
    let hasDrawn = false;
    const below = (bound) => ((hasDrawn = true), this.#below(bound));
    const shuffle = (list) => {
      const left = [...list];
      return list.map(() => left.splice(below(left.length), 1)[0]);
    };
    const refuse = (reason) => {
      throw hasDrawn ? new Error(`refused after a draw: ${reason}`) : new Refused(reason);
    };
    return { players: this.players, random: { below, shuffle }, say: (line) => lines.push(line), refuse };
  }

  #step(handler, more, args) {
    const [state, lines] = [copy(this.state), []];
    handler({ ...this.#tools(lines), state, ...more }, args);
    this.state = copy(state);
    this.lines.push(...lines);
  }

  play = (player, move, args = {}) => this.#step(this.game.moves[move], { player }, args);
  leave = (player) => this.#step(this.game.onLeave, { player });
  timeOut = () => this.#step(this.game.onTimeout, { waiting: this.waiting });

  /** Plays, and gives the reason if the game refuses. */
  attempt(player, move, args) {
    try {
      return void this.play(player, move, args);
    } catch (error) {
      if (error instanceof Refused) return error.message;
      throw error;
    }
  }

  view = (player) => copy(this.game.view?.({ state: copy(this.state), player, players: this.players }) ?? this.state);
  screen = (player) => copy(this.game.screen({ view: this.view(player), player, players: this.players }));

  get waiting() {
    return this.game.waitingFor({ state: this.state, players: this.players });
  }

  get result() {
    return this.game.result({ state: this.state, players: this.players });
  }
}
