// Gathers receipts and logs, true and false, with the native verdict on each. The suites of the JavaScript package,
// the Python package and the browser all require the same verdicts.
//
//   node tests/corpus/make.js target/debug/astragal DIR [flags for cargo test]
//
// DIR/cases.json lists the cases. They are every frozen file, every forgery that the audit's own tests make, a few
// files as people save or break them, and a witnessed game's.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { witnessedSamples } from "./witnessed.js";

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {"verify" | "audit"} check
 * @property {string} file Like all the paths, absolute.
 * @property {string | null} key
 * @property {string[]} kept
 * @property {boolean} allow_restores
 * @property {string | null} witness The key whose share is demanded.
 * @property {"valid" | "invalid" | "unchecked"} [verdict]
 * @property {object} [native] What the command prints with `--json`.
 */

if (process.argv.length < 4) throw new Error("give the astragal binary, and a folder for the corpus");
const [binary, folder] = process.argv.slice(2, 4).map((path) => resolve(path));
const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const FROZEN = join(ROOT, "tests/frozen");

/** @param {string} path */
const filesIn = (path) => (existsSync(path) ? readdirSync(path).sort() : []).map((name) => join(path, name));

/** @type {(name: string, check: Case["check"], file: string, key: string | null, terms?: Partial<Case>) => Case} */
const newCase = (name, check, file, key, terms) => ({ name, check, file, key, kept: [], allow_restores: false, witness: null, ...terms });

function* frozen() {
  for (const release of filesIn(FROZEN).filter((path) => existsSync(join(path, "export.jsonl")))) {
    const [key, log] = ["backup/server.pub", "export.jsonl"].map((name) => join(release, name));
    const receipts = filesIn(join(release, "receipts"));
    for (const file of receipts) yield newCase(relative(FROZEN, file), "verify", file, key);
    for (const file of filesIn(join(release, "backup")).filter((path) => path.endsWith(".jsonl"))) {
      yield newCase(relative(FROZEN, file), "audit", file, key, { allow_restores: true });
    }
    yield newCase(relative(FROZEN, log), "audit", log, key, { kept: receipts, allow_restores: true });
  }
}

function* fromTheAuditsTests() {
  const saved = join(folder, "saved");
  const command = ["test", "--locked", "--quiet", ...process.argv.slice(4), "--lib", "audit::tests::", "--", "--skip", "sizes::"];
  execFileSync("cargo", command, { cwd: ROOT, env: { ...process.env, ASTRAGAL_CORPUS: saved }, stdio: "inherit" });
  for (const path of filesIn(saved)) {
    const file = (/** @type {string} */ name) => (existsSync(join(path, name)) ? join(path, name) : null);
    const kept = filesIn(path).filter((name) => /kept-\d+$/.test(name));
    const [check, data] = file("receipt") ? ["verify", file("receipt")] : ["audit", file("export")];
    yield newCase(relative(saved, path), check, data, file("key"), { kept, allow_restores: file("allow-restores") !== null });
  }
}

/**
 * @param {string} name
 * @param {string | Buffer} bytes
 */
function write(name, bytes) {
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function witnessed() {
  const { key, samples } = await witnessedSamples(binary, join(folder, "witnessed"));
  return samples.map(({ name, check, text, witness, expected }) => {
    const one = judged(newCase(name, check, write(name, text), write("witnessed-key", key), { witness }));
    if (one.verdict !== expected) throw new Error(`${name} is ${one.verdict}: ${JSON.stringify(one.native)}`);
    return one;
  });
}

function* savedOrBroken() {
  const utf16 = (/** @type {string} */ text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const [rolled, key] = ["0.1/receipts/rolled.json", "0.1/backup/server.pub"].map((name) => join(FROZEN, name));
  const [text, keyText] = [rolled, key].map((path) => readFileSync(path, "utf8"));
  const changed = (/** @type {(receipt: any) => unknown} */ change) => {
    const receipt = JSON.parse(text);
    change(receipt);
    return JSON.stringify(receipt);
  };
  const receipts = {
    indented: JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n"),
    marked: `\ufeff${text}`,
    "utf-16": utf16(text),
    gzipped: gzipSync(text),
    "forged-total": changed((receipt) => (receipt.roll.totals[0] += 1)),
    "forged-text": changed((receipt) => (receipt.roll.text += "0")),
    "forged-face": changed((receipt) => (receipt.event.outcomes[0].faces[0] += 1)),
    "forged-output": changed((receipt) => (receipt.event.outcomes[0].outputs[0] += 1)),
    "forged-seed": changed((receipt) => (receipt.event.draw.client_seed = "")),
    "forged-seq": changed((receipt) => (receipt.event.seq += 2 ** 32)),
    "forged-proof": changed((receipt) => receipt.proof.reverse()),
    "forged-checkpoint": changed((receipt) => (receipt.checkpoint = `x${receipt.checkpoint}`)),
    cut: text.slice(0, 500),
  };
  for (const [name, bytes] of Object.entries(receipts)) yield newCase(`receipt-${name}`, "verify", write(`receipt-${name}`, bytes), key);

  const keys = { reply: JSON.stringify({ name: "dice.example", key: keyText.trim() }), "utf-16": utf16(keyText), cut: keyText.slice(0, 40) };
  for (const [name, bytes] of Object.entries(keys)) yield newCase(`key-${name}`, "verify", rolled, write(`key-${name}`, bytes));
  yield newCase("key-not-pinned", "verify", rolled, null);
}

/**
 * @param {Case} one
 * @returns {Case}
 */
function judged(one) {
  const flags = [...(one.key ? ["--key", one.key] : []), ...one.kept.flatMap((path) => ["--checkpoint", path])];
  if (one.allow_restores) flags.push("--allow-restores");
  if (one.witness) flags.push("--witness", one.witness);
  const env = { ...process.env, ASTRAGAL_SERVER_KEY: undefined };
  const { status, stdout, stderr, error } = spawnSync(binary, [one.check, one.file, "--json", ...flags], { env, encoding: "utf8" });
  if (!stdout) throw new Error(`${one.name} has no verdict: ${error ?? stderr}`);
  return { ...one, verdict: ["valid", "invalid", "unchecked"][status], native: JSON.parse(stdout) };
}

mkdirSync(folder, { recursive: true });
const cases = [...frozen(), ...fromTheAuditsTests(), ...savedOrBroken()].map(judged).concat(await witnessed());
writeFileSync(join(folder, "cases.json"), JSON.stringify(cases, null, 1));

for (const check of ["verify", "audit"]) {
  for (const verdict of ["valid", "invalid", "unchecked"]) {
    const count = cases.filter((one) => one.check === check && one.verdict === verdict).length;
    if (count === 0) throw new Error(`no case of ${check} is ${verdict}`);
    console.log(`${check}: ${count} ${verdict}`);
  }
}
