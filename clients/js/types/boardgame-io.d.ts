/**
 * @param {Library} library
 * @param {any} game A boardgame.io `Game`.
 * @param {Partial<Pick<Game<Board>, "name" | "title" | "description" | "players" | "options" | "turnSeconds" | "screen">>} [more]
 *   Parts of the game file that `game` has no place for.
 * @returns {Game<Board>}
 */
export function fromBoardgameIo(library: Library, game: any, more?: Partial<Pick<Game<Board>, "name" | "title" | "description" | "players" | "options" | "turnSeconds" | "screen">>): Game<Board>;
/**
 * What `boardgame.io/internal` exports, of which this needs three functions.
 */
export type Library = {
    ProcessGameConfig: (game: any) => any;
    InitializeGame: (options: any) => any;
    CreateGameReducer: (options: any) => (state: any, action: any) => any;
};
/**
 * The state of a match, and with `playerView` applied, a player's view.
 */
export type Board = {
    G: any;
    ctx: any;
    plugins: Record<string, {
        data?: any;
    }>;
};
import type { Game } from "./game.js";
