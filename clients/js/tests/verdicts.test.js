import assert from "node:assert/strict";
import { createReadStream, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { CouldNotCheckError, InvalidError, UsageError, audit, verify } from "astragal";
import { required } from "./server.js";

const cases = JSON.parse(readFileSync(join(required("ASTRAGAL_CORPUS"), "cases.json"), "utf8"));
const frozen = (name) => join(required("ASTRAGAL_CHECKOUT"), "tests/frozen/0.1", name);
const [key, receipt, log] = ["backup/server.pub", "receipts/rolled.json", "export.jsonl"].map((name) =>
  readFileSync(frozen(name), "utf8"),
);

/** Two machines' logarithms may differ in their last bit, and so may a test of fit. */
const rounded = (value) =>
  JSON.parse(JSON.stringify(value, (name, it) => (name === "p_value" ? Number(it.toPrecision(9)) : it)));

test(`each of ${cases.length} verdicts is the native one`, async () => {
  for (const { name, check, file, key, kept, allow_restores, witness, verdict, native } of cases) {
    const options = { kept: kept.map((path) => readFileSync(path)), allowRestores: allow_restores, witness };
    const found = await { verify, audit }[check](readFileSync(file), key && readFileSync(key), options).catch((error) => error);
    const kind = found instanceof InvalidError ? "invalid" : found instanceof CouldNotCheckError ? "unchecked" : "valid";
    assert.equal(kind, verdict, `${name}: ${found.message}`);
    if (verdict === "unchecked") continue;
    const fields = Object.keys(native).filter((field) => field !== "ok");
    const pick = (answer) => rounded(fields.map((field) => [field, answer[field]]));
    assert.deepEqual(pick(found), pick(native), name);
  }
});

test("a file gives the same result in any form", async () => {
  const expected = await audit(log, key);
  const bytes = Buffer.from(log);
  const forms = [
    bytes,
    new Uint8Array(bytes).buffer,
    new Blob([bytes]),
    new Blob([bytes]).stream(),
    [bytes.subarray(0, 1), new Uint8Array(), bytes.subarray(1)],
    pathToFileURL(frozen("export.jsonl")),
    createReadStream(frozen("export.jsonl")),
  ];
  for (const form of forms) assert.deepEqual(await audit(form, { key }), expected);
  assert.deepEqual(await verify(JSON.parse(receipt), JSON.stringify({ key })), await verify(receipt, key));
});

test("an audit tells its progress and its story, up to a fault", async () => {
  const [progress, story] = [[], []];
  const onStory = (told) => story.push(told);
  const { events } = await audit(log, key, { onProgress: (...bytes) => progress.push(bytes), onStory });
  assert.deepEqual(progress.at(-1), [Buffer.byteLength(log), Buffer.byteLength(log)]);
  assert.deepEqual(story.map(({ seq }) => seq), [...Array(events).keys()]);
  assert.match(story[0].lines[0], /^the server opens/);

  story.length = 0;
  await assert.rejects(audit(log.replace('{"seq":9,', '{"seq":8,'), key, { onStory }), { name: "InvalidError", seq: 9 });
  assert.equal(story.length, 9);
});

test("a field that was not checked is no part of what is proved", async () => {
  const { event, warnings } = await verify(receipt.replace('"seq":', '"total":20,"seq":'), key);
  assert.equal(event.total, undefined);
  assert.match(warnings[0], /event\.total/);
});

test("a mistake or a failed read is never a verdict, and the next call works", async () => {
  await assert.rejects(verify(receipt), UsageError);
  await assert.rejects(verify(undefined, key), UsageError);
  await assert.rejects(audit(log, key, { kept: receipt }), UsageError);
  await assert.rejects(audit(pathToFileURL(frozen("missing")), key), { name: "CouldNotCheckError", message: /ENOENT/ });
  await assert.rejects(audit(log.split("\n"), key), { name: "CouldNotCheckError", message: /must be bytes/ });
  await assert.rejects(verify("saved/receipt.json", key), { name: "CouldNotCheckError", message: /receipt is only a file's name/ });
  await assert.rejects(audit(log, "server.pub"), { name: "CouldNotCheckError", message: /key is only a file's name/ });
  const onStory = () => assert.fail("from the callback");
  await assert.rejects(audit(log, key, { onStory }), /from the callback/);
  const all = await Promise.all([1, 2, 3].map(() => verify(receipt, key)));
  assert.ok(all.every(({ roll }) => roll.faces.length === 4));
});
