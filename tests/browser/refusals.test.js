// Every refusal that the server has is put in a player's words.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { useSite } from "./harness.js";

const site = useSite();
const SOURCE = new URL("../../src/", import.meta.url);
/** Nobody is left to read it. */
const NEVER_SHOWN = ["caller_left"];
const REQUEST_WORDS = /`|\w_\w|undefined|NaN|\[object|\b(seq|token|nonce|field|idempotency)\b/i;

const snakeCase = (name) => name.replace(/(?<=.)[A-Z]/g, "_$&").toLowerCase();
/** A text must be a kind of machine for the refusals that name one. */
const sampleOf = (type) => (/Vec/.test(type) ? [2] : /^([iu]\d+|usize|Actor)/.test(type) ? 2 : "miner");

/** Each refusal in the Rust source, with the server's own words and a made-up value for each of its facts. */
function refusalsInSource() {
  const paths = readdirSync(SOURCE, { recursive: true }).filter((path) => path.endsWith(".rs") && !/^(cli|bots|client)|toy|test/.test(path));
  return paths.flatMap((path) => {
    const text = readFileSync(new URL(path, SOURCE), "utf8").split("#[cfg(test)]\nmod tests {")[0];
    const plain = [...text.matchAll(/(?:Problem|Self)::new\(\s*\d{3},\s*"(\w+)"/g)].map(([, code]) => ({ code, detail: "`api_words`" }));
    const enums = [...text.matchAll(/^#\[serde\(tag = "code"[^]*?^\}/gm)].map(([body]) => body);
    const variants = enums.flatMap((body) => [...body.matchAll(/#\[error\(\s*"((?:[^"\\]|\\[^])*)"[^]*?\)\]\s*(?:#\[serde\(rename = "(\w+)"\)\]\s*)?(\w+)\s*(\{[^}]*\})?/g)]);
    const reasons = variants.map(([, words, renamed, name, fields = ""]) => {
      const facts = [...fields.matchAll(/(\w+): ([^,}\n]+)/g)].map(([, fact, type]) => [fact, sampleOf(type)]);
      return { ...Object.fromEntries(facts), code: renamed ?? snakeCase(name), detail: words.replace(/\\\n\s*/g, "").replace(/\{.*?\}/g, "2") };
    });
    return [...plain, ...reasons].map((refusal) => ({ owner: path.match(/^games\/(\w+)/)?.[1], refusal }));
  });
}

test("every refusal in the server's source has a text, which names no field", async () => {
  const found = refusalsInSource().filter(({ refusal }) => !NEVER_SHOWN.includes(refusal.code));
  assert(found.length > 80, `only ${found.length} were found`);
  const page = await site.newPage();
  await page.goto("/");
  const texts = await page.evaluate(async (all) => {
    const { preferRefusals, wordsFor } = await import("/assets/lib/refusals.js");
    return all.map(({ owner = "", refusal: { code, detail, ...facts } }) => {
      preferRefusals(owner);
      return [code, wordsFor(code, detail, facts) ?? null];
    });
  }, found);
  assert.deepEqual(texts.filter(([, text]) => text === null || REQUEST_WORDS.test(text)).map((pair) => pair.join(": ")), []);
});

test("what a form can get wrong is refused in a player's words", async () => {
  const game = await site.newGame();
  const page = await site.open(game.host, "players");
  const messages = await page.evaluate(async ({ id, invite, token }) => {
    const { call } = await import("/assets/lib/api.js");
    const refused = (path, body, bearer) => call(`/v1/sessions${path}`, { body, token: bearer }).catch((problem) => problem.message);
    return Promise.all([
      refused("", { name: "a\u200b" }),
      refused(`/${id}/players`, { name: " ", invite }),
      refused(`/${id}/commands`, { type: "roll", expr: "d6", label: "a\u202e" }, token),
      refused(`/${id}/commands`, { type: "roll", expr: "d6" }),
    ]);
  }, { id: game.id, invite: game.invite, token: game.token });
  assert.deepEqual(messages, [
    "The game's name must not hold invisible characters, or have a space at either end.",
    "A player's name must have 1 to 64 characters.",
    "The label must be one line of up to 200 characters.",
    "Your link to this game no longer works. The host can give you a new one.",
  ]);
});
