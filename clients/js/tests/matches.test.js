import assert from "node:assert/strict";
import { test } from "node:test";
import { PlayerKey, Server, Session, audit, verify } from "astragal";
import { startServer } from "./server.js";

const { url } = await startServer();

test("a signing player plays a hidden match, whose log this package cannot check", async () => {
  const server = new Server(url);
  const { host, invite } = await server.open({}, { playerKey: await PlayerKey.random() });
  const bo = await Session.at(host.session.url).join("bo", invite);
  await host.send({ type: "open_match", game: "liars-dice" });
  for (const player of [host, bo]) await player.send({ type: "join_match" });
  await host.send({ type: "begin_match" });

  const [first] = (await host.session.view("/match")).waiting_for;
  const [bidder, other] = first === 0 ? [host, bo] : [bo, host];
  await assert.rejects(other.send({ type: "play", move: "call" }), { name: "RefusedError", message: /not your turn/ });
  const { receipt, reply } = await bidder.send({ type: "play", move: "bid", args: { count: 1, face: 3 } });
  await other.send({ type: "play", move: "call" });
  assert(reply.move_key && !receipt.includes(reply.move_key));
  assert((await verify(receipt, await server.key())).event.command.sealed);

  await host.send({ type: "cancel_match" });
  assert.deepEqual((await bo.session.view("/match/replay", { step: 1 })).args, { count: 1, face: 3 });
  await assert.rejects(audit(await bo.session.export(), await server.key()), { name: "CouldNotCheckError", message: /runs no game/ });
});
