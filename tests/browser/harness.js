// The real server and a real Chromium, for one file of tests.
//
//   const site = useSite();
//   test("…", async () => {
//     const game = await site.newGame();
//     const page = await site.open(game.host, "dice");
//   });
//
// After each test its pages are closed, and any error in their consoles fails it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, linkSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, afterEach, before } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const BINARY = process.env.ASTRAGAL_BINARY ?? fileURLToPath(new URL("../../target/debug/astragal", import.meta.url));
export const PATIENCE_MS = 60_000;

/** A name for loopback that the browser does not count as secure, so it behaves as on a home network. */
export const PLAIN_HOST = "astragal.test";
export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
/** A small phone, each way up. */
export const PHONES = { upright: PHONE, sideways: { ...PHONE, viewport: { width: 640, height: 360 } } };

/** Chromium logs every refusal and lost connection of the API, which the client handles. */
function isHandled(message) {
  // It also fetches the tab's icon whenever it likes, which may be while a test has stopped the server.
  if (message.text().includes("net::ERR_") && message.location().url.endsWith("/knucklebone.svg")) return true;
  return message.text().startsWith("Failed to load resource") && message.location().url.includes("/v1/");
}

/** Text that would leave an element behind, and an error in the console, if it were ever read as markup. */
export const MARKUP = "<img src=x id=injected>";

export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** Fails if the page, or any box in it, can be scrolled sideways. */
export async function assertFits(page) {
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("html, body *:not(input, select, textarea)")]
      .filter((box) => box === document.documentElement || /auto|scroll/.test(getComputedStyle(box).overflowX))
      .filter((box) => box.scrollWidth > box.clientWidth)
      .map((box) => `${box.tagName}.${box.className}`),
  );
  assert.deepEqual(overflowing, [], "these scroll sideways");
}

/** The path in that environment variable, or else of the first of these programs that is installed. */
export function findProgram(variable, ...names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env[variable] ?? onPath.find(existsSync) ?? assert.fail(`install ${names[0]}, or give its path in ${variable}`);
}

export function launchChromium() {
  const executablePath = findProgram("CHROMIUM", "chromium");
  const args = ["--disable-gpu", "--no-proxy-server", `--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`];
  return chromium.launch({ executablePath, args });
}

export class Site {
  url = "";
  #folder = mkdtempSync(join(tmpdir(), "astragal-browser-"));
  #flags;
  #server;
  #browser;
  #errors = [];

  constructor(flags = []) {
    this.#flags = flags;
  }

  async start() {
    await this.startServer();
    this.#browser = await launchChromium();
  }

  async stop() {
    await this.#browser?.close();
    await this.stopServer();
    rmSync(this.#folder, { recursive: true });
  }

  /** Where the server and `run` work. */
  get folder() {
    return this.#folder;
  }

  /** The same server, by a name that makes it plain http. */
  get plainUrl() {
    return this.url.replace("127.0.0.1", PLAIN_HOST);
  }

  /** Starts on a free port the first time, and after that on the same one, with the same data unless `more` flags say otherwise. */
  async startServer(more = []) {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const flags = ["serve", "--listen", listen, "--rate-limit", "0", ...this.#flags, ...more];
    this.#server = spawn(BINARY, flags, { cwd: this.#folder, stdio: ["ignore", "pipe", "pipe"] });
    let log = "";
    this.#server.stderr.on("data", (text) => (log += text));
    const ended = once(this.#server, "close").then(() => [""]);
    const [line] = await Promise.race([once(createInterface(this.#server.stdout), "line"), ended]);
    this.url = line.match(/http:\S+/)?.[0] ?? assert.fail(`the server did not start: ${log}`);
  }

  /** Ends the server as a crash would. */
  async stopServer() {
    if (this.#server?.kill("SIGKILL")) await once(this.#server, "close");
  }

  /** Stops the server, and gives a function that takes its stopped folder back to now, as a disk image would. */
  async takeImage() {
    await this.stopServer();
    const [data, image, identity] = ["astragal-data", "image", "identity"].map((name) => join(this.#folder, name));
    cpSync(data, image, { recursive: true, filter: (path) => !path.endsWith("identity") });
    linkSync(join(data, "identity"), identity);
    return () => {
      for (const name of ["sled", "archive"]) rmSync(join(data, name), { recursive: true });
      cpSync(image, data, { recursive: true });
      // These two name their own inodes, which a disk image keeps and a copy does not. One is enough.
      renameSync(identity, join(data, "identity"));
      rmSync(join(data, "high-water"));
    };
  }

  /** Runs another subcommand of the binary beside the server, and resolves to what it printed. */
  async run(...words) {
    const child = spawn(BINARY, words, { cwd: this.#folder, stdio: ["ignore", "pipe", "inherit"] });
    const [printed, [status]] = await Promise.all([child.stdout.toArray(), once(child, "close")]);
    assert.equal(status, 0, printed.join(""));
    return printed.join("").trim();
  }

  /** Runs `astragal play` until the test ends, and resolves to the address that it prints. */
  async play(link, test) {
    const child = spawn(BINARY, ["play", link, "--port", "0"], { stdio: ["ignore", "pipe", "inherit"] });
    test.after(() => child.kill());
    const [line] = await once(createInterface(child.stdout), "line");
    return line.split(" ").at(-1);
  }

  /** Calls the API, with a POST if there is a body, and fails the test on a refusal. */
  async call(path, { token, body } = {}) {
    const headers = { Connection: "close", ...(token && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(this.url + path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) });
    const reply = await response.json();
    assert(response.ok, JSON.stringify(reply));
    return reply;
  }

  /** Opens a session through the API. Its `host`, and each seat that `join` gives, can `send` and `get`. */
  async newGame(options = {}) {
    const created = await this.call("/v1/sessions", { body: { name: "Friday night", host: "Ana", ...options } });
    const [id, path] = [created.session, `/v1/sessions/${created.session}`];
    const seat = ({ player, token }) => ({
      id,
      player,
      token,
      send: (body) => this.call(`${path}/commands`, { token, body }),
      get: (below) => this.call(`${path}/${below}`, { token }),
    });
    const join = async (name) => seat(await this.call(`${path}/players`, { body: { name, invite: created.invite } }));
    return { ...created, id, host: seat(created), join };
  }

  /** A blank page in a browser profile of its own. `options` are Playwright's, for a context. */
  async newPage(options = {}) {
    const context = await this.#browser.newContext({ viewport: { width: 1280, height: 800 }, baseURL: this.url, ...options });
    context.setDefaultTimeout(PATIENCE_MS);
    context.on("weberror", (error) => this.#errors.push(error.error().stack));
    context.on("console", (message) => {
      if (message.type() === "error" && !isHandled(message)) this.#errors.push(`${message.text()} ${message.location().url}`);
    });
    return context.newPage();
  }

  /** A page on one tab of a game, for a seat, or for a spectator if given only `{ id }`. */
  async open({ id, token }, tab, options) {
    const page = await this.newPage(options);
    await page.addInitScript(
      (seats) => location.protocol === "http:" && (localStorage["astragal.seats"] ??= seats),
      JSON.stringify({ [id]: { token } }),
    );
    // With the chat folded, what a game says stands in the page only once.
    await page.addInitScript(() => location.protocol === "http:" && (localStorage["astragal.chat"] ??= "false"));
    await page.goto(`/#/play/${id}/${tab}`);
    await page.locator(".stage > .screen > *").first().waitFor({ state: "attached" });
    return page;
  }

  /** Closes every page, and fails if any of them logged an error. */
  async closePages() {
    await Promise.all(this.#browser.contexts().map((context) => context.close()));
    assert.deepEqual(this.#errors.splice(0), [], "the console has errors");
  }
}

/** A site that lives as long as the calling file's tests. `flags` go to `astragal serve`. */
export function useSite(flags) {
  const site = new Site(flags);
  before(() => site.start());
  afterEach(() => site.closePages());
  after(() => site.stop());
  return site;
}
