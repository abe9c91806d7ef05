// The two servers, each with the lightest client that its protocol allows, so that the clients' cost decides nothing.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { io } from "socket.io-client";

/** @param {string} path */
const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const BINARY = process.env.ASTRAGAL_BINARY ?? here("../../target/release/astragal");

/**
 * A player who is connected, and moves whenever the server says that it is their turn.
 * @typedef {(mayMove: () => boolean) => () => void} Player It gives what hangs up.
 * @typedef {{openMatch: () => Promise<Player[]>, megabytes: () => number, stop: () => Promise<unknown>}} Server
 */

/**
 * @param {string} program
 * @param {string[]} flags
 */
async function start(program, flags) {
  const env = { ...process.env, NODE_ENV: "production", ASTRAGAL_LOG: "error" };
  const child = spawn(program, flags, { env, stdio: ["ignore", "pipe", "inherit"] });
  process.on("exit", () => child.kill());
  const [line] = await once(createInterface({ input: child.stdout }), "line");
  const url = new URL(/http:\/\/\S+/.exec(line)[0]);
  return {
    url,
    /** @type {(path: string, body: object, token?: string) => Promise<any>} */
    async post(path, body, token) {
      const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
      const response = await fetch(new URL(path, url), { method: "POST", headers, body: JSON.stringify(body) });
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    },
    megabytes: () => (Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) * 1024) / 1e6,
    stop: () => (child.kill(), once(child, "exit")),
  };
}

/** @param {string} folder */
export async function astragal(folder) {
  mkdirSync(join(folder, "games"), { recursive: true });
  copyFileSync(here("game.js"), join(folder, "games/pile.js"));
  const flags = ["--listen", "127.0.0.1:0", "--rate-limit", "0", "--idle-seconds", "3600"];
  const server = await start(BINARY, ["serve", ...flags, "--data", join(folder, "data"), "--games", join(folder, "games")]);
  const dial = () => connect({ port: Number(server.url.port), host: "127.0.0.1", noDelay: true }).setEncoding("latin1");

  /**
   * One connection for a member's commands, each with its own idempotency key and client seed.
   * @param {{path: string, token: string}} member
   * @param {(status: number) => void} onReply
   */
  function sender({ path, token }, onReply) {
    const socket = dial().on("data", (text) => {
      for (const [, status] of text.matchAll(/^HTTP\/1.1 (\d+)/gm)) onReply(Number(status));
    });
    /** @param {object} command */
    const send = (command) => {
      const body = JSON.stringify({ ...command, client_seed: crypto.randomUUID() });
      const headers = `Authorization: Bearer ${token}\r\nIdempotency-Key: ${crypto.randomUUID()}\r\nContent-Length: ${body.length}`;
      socket.write(`POST ${path}/commands HTTP/1.1\r\nHost: localhost\r\n${headers}\r\n\r\n${body}`);
    };
    return { send, close: () => socket.destroy() };
  }

  async function beginMatch() {
    const { session, invite, token } = await server.post("/v1/sessions", {});
    const path = `/v1/sessions/${session}`;
    const guest = (await server.post(`${path}/players`, { name: "bo", invite })).token;
    await server.post(`${path}/commands`, { type: "open_match", game: "pile" }, token);
    for (const player of [token, guest]) await server.post(`${path}/commands`, { type: "join_match" }, player);
    await server.post(`${path}/commands`, { type: "begin_match", client_seed: crypto.randomUUID() }, token);
    return [token, guest].map((token) => ({ path, token }));
  }

  /** @type {(member: {path: string, token: string}) => Player} */
  const player = (member) => (mayMove) => {
    const commands = sender(member, (status) => {
      if (status !== 200) throw new Error(`a move got ${status}`);
    });
    const stream = dial();
    stream.write(`GET ${member.path}/match/live HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${member.token}\r\n\r\n`);
    let answered = 0;
    createInterface({ input: stream }).on("line", (line) => {
      if (!line.startsWith("data: ")) return;
      const { steps, seat, waiting_for, view } = JSON.parse(line.slice(6));
      if (steps === answered || waiting_for[0] !== seat || !mayMove()) return;
      answered = steps;
      commands.send({ type: "play", move: "play", args: { index: view.hand[0] % 5 } });
    });
    return () => [commands.close(), stream.destroy()];
  };

  return { ...server, sender, beginMatch, openMatch: async () => (await beginMatch()).map(player) };
}

/** @param {string} [folder] For its file store. */
export async function boardgameIo(folder) {
  const server = await start(process.execPath, [here("rival.js"), ...(folder ? [folder] : [])]);

  /** @type {(matchID: string, playerID: string, credentials: string) => Player} */
  const player = (matchID, playerID, credentials) => (mayMove) => {
    const socket = io(new URL("/pile", server.url).href, { transports: ["websocket"], forceNew: true });
    let answered = -1;
    /** @param {any} state */
    const consider = ({ G, ctx, _stateID }) => {
      if (_stateID === answered || ctx.currentPlayer !== playerID || !mayMove()) return;
      answered = _stateID;
      const action = { type: "MAKE_MOVE", payload: { type: "play", args: [G.hand[0] % 5], playerID, credentials } };
      socket.emit("update", action, _stateID, matchID, playerID);
    };
    socket.on("sync", (_, { state }) => consider(state)).on("update", (_, state) => consider(state));
    socket.emit("sync", matchID, playerID, credentials, 2);
    return () => socket.close();
  };

  async function openMatch() {
    const { matchID } = await server.post("/games/pile/create", { numPlayers: 2 });
    const players = [];
    for (const playerID of ["0", "1"]) {
      const joined = await server.post(`/games/pile/${matchID}/join`, { playerID, playerName: playerID });
      players.push(player(matchID, playerID, joined.playerCredentials));
    }
    return players;
  }
  return { ...server, openMatch };
}
