import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { required, startServer } from "./server.js";

const { url } = await startServer();
const inCheckout = (name) => join(required("ASTRAGAL_CHECKOUT"), name);
const node = (...args) => execFileSync(process.execPath, args, { encoding: "utf8" });

const readme = readFileSync("node_modules/astragal/README.md", "utf8");
const examples = [...readme.matchAll(/```js\n(.*?)```/gs)].map(([, code], place) => {
  writeFileSync(`readme-${place}.js`, code.replace("http://127.0.0.1:7070", url));
  return `readme-${place}.js`;
});

test("every example runs", () => {
  const files = { "server.pub": "backup/server.pub", "receipt.json": "receipts/rolled.json", "export.jsonl": "export.jsonl" };
  for (const [name, path] of Object.entries(files)) copyFileSync(inCheckout(`tests/frozen/0.1/${path}`), name);
  const expected = [/553\/40/, /\/events\/\d+/, /rolls/, /only I can see[^]*reveal/, /witnessed by [0-9a-f]{64}/, /finished \{ winner: [01] \}/];
  assert.equal(examples.length, expected.length);
  examples.forEach((example, place) => assert.match(node(example), expected[place]));

  copyFileSync(inCheckout("examples/roll.js"), "roll.js");
  assert.match(node("roll.js", url, "4d6kh3"), /events follow the rules/);
});

test("the types accept the examples, and refuse mistakes", () => {
  writeFileSync(
    "typed.ts",
    `import { type Sent, Session, verify } from "astragal";
     import type { CommandBody } from "astragal/schemas";
     const [player, body] = [await Session.at("").attach(), { type: "end_turn" } satisfies CommandBody];
     const sent: Sent = await player.send(body);
     const { command } = sent.verified.event;
     if (command.type === "roll") command.canonical satisfies string;
     (await player.session.view("/me")).nonce satisfies number;
     // @ts-expect-error
     await player.send({ type: "roll" });
     // @ts-expect-error
     await verify(sent.receipt);`,
  );
  const flags = "--noEmit --strict --allowJs --checkJs --module nodenext --target es2022".split(" ");
  const withoutNode = examples.filter((name) => !readFileSync(name, "utf8").includes("node:"));
  try {
    node(inCheckout("node_modules/typescript/bin/tsc"), ...flags, "typed.ts", ...withoutNode);
  } catch (error) {
    assert.fail(error.stdout);
  }
});
