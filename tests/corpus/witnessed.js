// Witnessed receipts and logs for the corpus: played on a real server, and then damaged.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Server, Witness } from "../../clients/js/src/index.js";

/** @typedef {{name: string, check: "verify" | "audit", text: string, witness: string | null, expected: string}} Sample */

/**
 * @param {string} url
 * @param {string} folder
 */
async function play(url, folder) {
  const server = new Server(url);
  const { host, invite } = await server.open({ host: "ana" });
  const bo = await host.session.join("bo", invite);
  const [own, required, absent] = await Promise.all(["own", "required", "absent"].map((name) => Witness.open(join(folder, name))));
  const exported = async () => new TextDecoder().decode(await host.session.export());
  const plain = await host.roll("4d6");
  const attendance = await required.attend(bo);
  await host.send({ type: "require_witnesses", keys: [required.publicKey] });
  const [rolled, sealed] = [await host.roll("4d6"), await host.seal("4d6")];
  await host.reveal(sealed.secret);
  const log = await exported();
  host.witness = own.publicKey;
  const missed = await host.roll("4d6");
  attendance.stop();
  await attendance.ended;
  const keys = { key: await server.key(), required: required.publicKey, absent: absent.publicKey };
  return { ...keys, plain: plain.receipt, rolled: rolled.receipt, sealed: sealed.receipt, missed: missed.receipt, log, logWithMiss: await exported() };
}

/**
 * @param {string} text
 * @param {(value: any) => unknown} change
 */
function changed(text, change) {
  const value = JSON.parse(text);
  change(value);
  return JSON.stringify(value);
}

/**
 * @param {Awaited<ReturnType<typeof play>>} played
 * @returns {Sample[]}
 */
function samplesOf({ required, absent, plain, rolled, sealed, missed, log, logWithMiss }) {
  /** @type {(receipt: string, change: (witnessed: any) => unknown) => string} */
  const inBoth = (receipt, change) => changed(receipt, ({ witnessed, event }) => [witnessed, event.witnessed].forEach(change));
  const flipped = (/** @type {string} */ raw) => Buffer.from(raw, "base64").map((byte, place, all) => byte ^ Number(place === all.length - 9)).toString("base64");
  const lines = log.split("\n");
  /** @type {[string, Sample["check"], string, string | null, string][]} */
  const rows = [
    ["roll", "verify", rolled, null, "valid"],
    ["roll-demanded", "verify", rolled, required, "valid"],
    ["roll-another-demanded", "verify", rolled, absent, "invalid"],
    ["seal-demanded", "verify", sealed, required, "valid"],
    ["plain-demanded", "verify", plain, required, "invalid"],
    ["missed", "verify", missed, null, "valid"],
    ["missed-demanded", "verify", missed, required, "invalid"],
    ["mark-removed", "verify", inBoth(missed, (witnessed) => (witnessed.missed = [])), null, "invalid"],
    ["key-swapped", "verify", inBoth(rolled, ({ by }) => (by[0].key = absent)), null, "invalid"],
    ["seat-swapped", "verify", changed(rolled, ({ witnessed }) => (witnessed.by[0].player = 1)), null, "invalid"],
    ["link-swapped", "verify", inBoth(rolled, (witnessed) => (witnessed.link = absent)), null, "invalid"],
    ["invented", "verify", changed(plain, (receipt) => (receipt.witnessed = receipt.event.witnessed = JSON.parse(rolled).witnessed)), null, "invalid"],
    ["bit-flipped", "verify", changed(rolled, ({ event }) => (event.raw = flipped(event.raw))), null, "invalid"],
    ["log-demanded", "audit", log, required, "valid"],
    ["log-another-demanded", "audit", log, absent, "invalid"],
    ["log-with-miss", "audit", logWithMiss, null, "valid"],
    ["log-with-miss-demanded", "audit", logWithMiss, required, "invalid"],
    ["log-mark-removed", "audit", logWithMiss.replace(/"missed":\[[^\]]+\]/, '"missed":[]'), null, "invalid"],
    ["log-without-pledges", "audit", lines.filter((line) => !line.includes('"type":"pledge"')).join("\n"), null, "invalid"],
  ];
  return rows.map(([name, check, text, witness, expected]) => ({ name: `witnessed-${name}`, check, text, witness, expected }));
}

/**
 * @param {string} binary
 * @param {string} folder For the server's and the witnesses' own files.
 */
export async function witnessedSamples(binary, folder) {
  const flags = ["serve", "--listen", "127.0.0.1:0", "--data", join(folder, "data")];
  const server = spawn(binary, flags, { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const [line] = await once(createInterface({ input: server.stdout }), "line");
    const played = await play(line.split(" ").at(-1), folder);
    return { key: played.key, samples: samplesOf(played) };
  } finally {
    server.kill();
  }
}
