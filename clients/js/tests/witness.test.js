import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AlarmError, Command, Server, Session, Witness, audit, verify } from "astragal";
import { startServer } from "./server.js";

const { url, folder, restart } = await startServer();
const newFolder = () => mkdtempSync(join(folder, "witness-"));
const keysOf = (witnesses) => witnesses.map(({ key }) => key).sort();

async function table(options) {
  const { host, invite } = await new Server(url, options).open({ host: "ana" });
  return { host, bo: await host.session.join("bo", invite) };
}

async function attending(t, player, place = newFolder(), options = {}) {
  const witness = await Witness.open(place);
  const attendance = await witness.attend(player, options);
  t.after(() => attendance.stop());
  return { key: witness.publicKey, ...attendance };
}

/** A store in memory, which calls `onReplace` before each write. */
function storeInMemory(onReplace = () => {}) {
  const store = {
    text: undefined,
    read: async () => store.text,
    async replace(old, next) {
      await onReplace();
      return store.text === old && Boolean((store.text = next));
    },
  };
  return store;
}

test("two players witness each other's rolls, sealed ones too, and a check can demand a witness", async (t) => {
  const { host, bo } = await table();
  const plain = await host.roll("1d20");
  const [ana, other] = [await attending(t, host), await attending(t, bo)];
  const { receipt, verified, warnings } = await host.roll("1d20");
  assert.deepEqual([keysOf(verified.event.witnessed.by), warnings], [[ana.key, other.key].sort(), []]);

  const sealed = await bo.seal("20d20");
  assert.equal(sealed.verified.event.witnessed.by.length, 2);
  assert.deepEqual((await bo.reveal(sealed.secret)).verified.roll.faces, sealed.roll.faces);

  const key = await host.session.server.key();
  assert.deepEqual(await verify(receipt, key, { witness: other.key }), verified);
  await assert.rejects(verify(plain.receipt, key, { witness: other.key }), { name: "InvalidError" });
  await assert.rejects(verify(receipt, key, { witness: "bo" }), { name: "UsageError" });
  await assert.rejects(audit(await host.session.export(), key, { witness: other.key }), { name: "InvalidError" });
});

test("a roll waits out a required witness, which keeps its key and goes on after a restart", async (t) => {
  let turnedAway;
  const wasTurnedAway = new Promise((resolve) => (turnedAway = resolve));
  const spy = (...request) => fetch(...request).then((response) => (response.status === 503 && turnedAway(), response));
  const [{ host, bo }, place] = [await table({ fetch: spy }), newFolder()];
  const { publicKey } = await Witness.open(place);
  await host.send({ type: "require_witnesses", keys: [publicKey] });

  const hasty = Object.assign(await Session.at(host.session.url, { token: host.token }).attach(), { witnessWait: 0 });
  await assert.rejects(hasty.roll("1d6"), { name: "UnavailableError", awaitsWitness: true });
  const waiting = host.roll("1d6");
  await wasTurnedAway;
  const { stop, ended } = await attending(t, bo, place);
  assert.deepEqual(keysOf((await waiting).verified.event.witnessed.by), [publicKey]);

  await restart();
  assert.deepEqual(keysOf((await host.roll("1d6")).verified.event.witnessed.by), [publicKey]);
  await audit(await host.session.export(), await host.session.server.key(), { witness: publicKey });
  await (stop(), ended);
  const [file, ...others] = readdirSync(place);
  assert.deepEqual([statSync(join(place, file)).mode & 0o077, others], [0, []]);
});

test("no answer leaves before the memory is stored", async (t) => {
  const steps = [];
  const spy = (address, request) => (address.includes("/answers") && steps.push("answer"), fetch(address, request));
  const { host, bo } = await table({ fetch: spy });
  let isFull = false;
  const store = storeInMemory(() => (isFull ? assert.fail("the disk is full") : steps.push("store")));
  const { ended, key } = await attending(t, bo, store);
  host.witnessWait = 0;
  await host.send({ type: "require_witnesses", keys: [key] });
  steps.length = 0;
  await host.roll("1d6");
  assert.deepEqual(steps.slice(0, 2), ["store", "answer"]);

  isFull = true;
  const failing = assert.rejects(ended, /the disk is full/);
  const unanswered = host.roll("1d6").catch(() => {});
  await failing;
  await (await host.session.attach()).send({ type: "close_session" });
  await unanswered;
  assert.equal(steps.filter((step) => step === "answer").length, 1);
});

test("witnesses that share a folder are one witness", async (t) => {
  const [{ host, bo }, place] = [await table(), newFolder()];
  const twins = await Promise.all([1, 2, 3].map(() => attending(t, bo, place)));
  assert.equal(new Set(twins.map(({ key }) => key)).size, 1);
  await host.send({ type: "require_witnesses", keys: [twins[0].key] });
  for (let turn = 0; turn < 8; turn++) assert.deepEqual((await host.roll("1d6")).verified.event.witnessed.missed, []);
  for (const { stop, ended } of twins) await (stop(), ended);
});

test("a retry asks for the witness that the first try asked for", async (t) => {
  const bodies = [];
  const spy = (address, request) => {
    if (address.endsWith("/commands") && bodies.push(request.body) === 1) return Promise.reject(new Error("cut"));
    return fetch(address, request);
  };
  const { host } = await table({ fetch: spy, retries: 0 });
  const command = new Command({ type: "roll", expr: "1d6" });
  await assert.rejects(host.send(command), { name: "UnavailableError" });
  await attending(t, host);
  assert.equal((await host.send(command)).verified.event.witnessed, undefined);
  assert.equal(bodies[1], bodies[0]);
});

test("a witness that is shown a shorter log stops, with evidence that holds no secret", async () => {
  const [{ host, bo }, store] = [await table(), storeInMemory()];
  const [witness, early] = [await Witness.open(store), await host.session.checkpoint()];
  await host.roll("1d6");
  const size = Number(early.split("\n")[1]);
  const hear = witness.listener(bo);
  const news = await bo.session.view("/witnesses/news", { key: witness.publicKey, size: 0 });
  await hear("news", news);
  const before = store.text;
  const alarm = await hear("news", { ...news, from: { size: size + 1, open: null }, checkpoint: early }).catch((error) => error);
  assert(alarm instanceof AlarmError, alarm);
  assert.deepEqual([alarm.code, JSON.parse(alarm.evidence).alarm.offered, store.text], ["rollback", early, before]);
  assert(!alarm.evidence.includes(JSON.parse(before).secret.slice(-64)));
});

test("a damaged or emptied store is refused, and never taken for a blank memory", async () => {
  const [{ bo }, place] = [await table(), newFolder()];
  const witness = await Witness.open(place);
  writeFileSync(join(place, readdirSync(place)[0]), '{"secret":');
  await assert.rejects(Witness.open(place), { name: "CouldNotCheckError", message: /damaged/ });
  rmSync(place, { recursive: true });
  await assert.rejects(witness.attend(bo), { name: "CouldNotCheckError", message: /gone/ });
  assert.notEqual((await Witness.open(place)).publicKey, witness.publicKey);
  await assert.rejects(witness.attend(bo), { message: /another key/ });
});
