// Building with the mouse and the keys. What the server ends up with is the judge.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Board, CIRCLE_LINE, MANUAL, SANDBOX, eventually, machinesOf, sendAll } from "./factory-board.js";
import { useSite } from "./harness.js";

const site = useSite();
const place = (kind, x, y, facing = "north") => ({ type: "place_machine", kind, x, y, facing });

/** A board on a new game in which `commands` have been played, and a wait for exactly these machines. */
async function start(commands = [], options = SANDBOX) {
  const { host } = await site.newGame(options);
  await sendAll(host, commands);
  const holds = (...machines) => eventually(async () => assert.deepEqual((await machinesOf(host)).sort(), machines.sort()));
  return { board: await Board.open(site, host), host, holds };
}

test("a dragged belt fills skipped tiles, bends, shortens on the way back, and is one edit", async () => {
  const { board, host, holds } = await start();
  await board.press("1");
  await board.drag([[2, -5], [4, -5], [4, -2], [4, -3]]);
  await holds("belt 2,-5 east", "belt 3,-5 east", "belt 4,-5 south", "belt 4,-4 south", "belt 4,-3 south");
  assert.equal((await host.get("factory")).edits, 1);
});

test("Shift lays two straight runs, however the mouse wanders", async () => {
  const { board, holds } = await start();
  await board.press("1");
  await board.drag([[2, -5], [3, -5], [3, -3], [4, -4]], { holding: "Shift" });
  await holds("belt 2,-5 east", "belt 3,-5 east", "belt 4,-5 south", "belt 4,-4 south");
});

test("a drag across a belt tunnels under it, unless that is declined", async () => {
  const { board, holds } = await start([place("belt", 3, -5), place("belt", 3, -3)]);
  await board.press("1");
  await board.drag([[2, -5], [4, -5]]);
  await board.point([2, -3]);
  await board.page.mouse.down();
  await board.point([4, -3]);
  await board.sees("A tunnel will go under it");
  await board.press("t");
  await board.page.mouse.up();
  await holds("tunnel_in 2,-5 east", "belt 3,-5 north", "tunnel_out 4,-5 east", "belt 2,-3 east", "belt 3,-3 east", "belt 4,-3 east");
});

test("a lone belt turns to its neighbours, unless Ctrl is held", async () => {
  const { board, holds } = await start();
  await board.press("1");
  await board.drag([[-1, -2]], { holding: "Control" });
  await board.drag([[2, 1]]);
  await holds("belt -1,-2 east", "belt 2,1 west");
});

test("a ghost shows before the click, and says why it could not be built", async () => {
  const { board, holds } = await start([], MANUAL);
  const bare = await board.picture([[3, -3]]);
  await board.press("4");
  await board.point([3, -3]);
  await board.sees("✕ A miner must stand on a deposit");
  await eventually(async () => assert.notEqual(await board.picture([[3, -3]]), bare));
  await board.drag([[3, -3]]);
  await board.press("5");
  await board.wasTold("Cutter is unlocked by finishing chapter 1");
  await board.drag([[7, -1]]);
  await holds("miner 7,-1 east");
});

test("keys turn, configure and pick a machine, and a problem is told in words", async () => {
  const { board, holds } = await start([place("tunnel_in", -3, -3)]);
  await board.finds("Tunnel", [-3, -3]);
  await board.sees("No other end within reach");
  await board.point([3, -3]);
  await board.press("6", "ArrowDown", "t");
  await board.drag([[3, -3]]);
  await holds("tunnel_in -3,-3 north", "rotator 3,-3 south ccw");
  await board.press("Escape");
  await board.finds("Rotator", [3, -3]);
  await board.press("q");
  await board.drag([[5, -3]]);
  await board.press("Escape");
  await board.finds("Rotator", [3, -3]);
  await board.press("Shift+R");
  await holds("tunnel_in -3,-3 north", "rotator 3,-3 east ccw", "rotator 5,-3 south ccw");
});

test("a right drag erases even if it turns back, and quick undos and redos each take back another edit", async () => {
  const { board, holds } = await start([place("splitter", 2, -4), place("trash", 4, -4), place("trash", 5, -3), place("trash", 3, -3)]);
  await board.drag([[1, -4], [4, -4], [1, -4]], { button: "right" });
  await board.drag([[5, -5], [5, -3], [6, -3], [6, -2]], { button: "right" });
  await holds("trash 3,-3 north");
  await board.press("Control+z", "Control+z");
  await holds("splitter 2,-4 north", "trash 4,-4 north", "trash 5,-3 north", "trash 3,-3 north");
  await board.press("Control+y", "Control+y", "Control+y");
  await board.wasTold("Nothing to redo");
  await holds("trash 3,-3 north");
});

test("a drag that turns a miner, digs a tunnel and overshoots the hub ends there, and is one undo", async () => {
  const { board, holds } = await start([place("miner", -8, 0), place("trash", -5, 0)]);
  await board.finds("Miner", [-8, 0]);
  await board.press("1");
  await board.drag([[-8, 0], [3, 0]]);
  await holds("miner -8,0 east", "belt -7,0 east", "tunnel_in -6,0 east", "trash -5,0 north", "tunnel_out -4,0 east", "belt -3,0 east", "belt -2,0 east");
  await board.point([0, 0]);
  await board.page.locator(".factory-place").getByText(/^0, 0$/).waitFor();
  assert.equal(await board.page.locator(".factory-hint .fault").count(), 0);
  await board.press("Control+z");
  await holds("miner -8,0 north", "trash -5,0 north");
});

test("undo goes around what another player has changed, and on to earlier edits", async () => {
  const game = await site.newGame(SANDBOX);
  await sendAll(game.host, [place("trash", 5, -5), { type: "lay_belt", path: [[2, -3], [3, -3], [4, -3]] }, place("belt", 7, -3)]);
  await sendAll(await game.join("Ben"), [3, 7].map((x) => ({ type: "rotate_machine", x, y: -3, facing: "south" })));
  const board = await Board.open(site, game.host);
  await board.press("Control+z", "Control+z", "Control+z");
  await board.wasTold("has changed all of that since");
  await board.wasTold("Undone, except where another player has changed it");
  await eventually(async () => assert.deepEqual(await machinesOf(game.host), ["belt 3,-3 south", "belt 7,-3 south"]));
});

test("belts that would have to merge point to the splitter, as they are laid and where the line stops", async () => {
  const { board, host } = await start([...CIRCLE_LINE, place("miner", -6, -1, "east")]);
  await board.finds("Miner", [-6, -1]);
  await board.press("1");
  await board.drag([[-5, -1], [-4, -1], [-4, 0]]);
  await board.wasTold("Belts do not merge: join them with a splitter");
  await board.press("Escape");
  await eventually(async () => assert.equal((await machinesOf(host)).length, 8));
  await host.send({ type: "advance", ticks: 600 });
  await board.finds("Miner", [-6, -1]);
  await board.page.locator(".factory-hint .fault", { hasText: "join them with a splitter" }).waitFor();
});

test("a dragged tunnel has both ends, the clipboard's keys work, and the hint strip takes its own clicks", async () => {
  const { board, holds } = await start();
  await board.press("3");
  await board.drag([[-3, -4], [4, -4]]);
  const tunnels = ["tunnel_in -3,-4 east", "tunnel_out 2,-4 east", "tunnel_in 3,-4 east", "tunnel_out 4,-4 east"];
  await holds(...tunnels);
  await board.page.locator(".factory-hint strong").click();
  await board.press("Escape");
  await board.finds("Tunnel exit", [4, -4]);
  await board.drag([[4, -4]]);
  await board.press("Control+c");
  await board.finds("Blueprint", [4, -2]);
  await board.press("Escape", "Control+v");
  await board.drag([[4, -2]]);
  await holds(...tunnels, "tunnel_out 4,-2 east");
});

test("a selection is cut, turned and pasted, then kept in the library for another day", async () => {
  const { board, holds } = await start([place("belt", 3, -3), place("trash", 3, -4)]);
  await board.drag([[2, -5], [4, -2]], { holding: "Control" });
  await board.sees("2 machines");
  await board.press("x");
  await board.finds("Blueprint", [-4, -4]);
  await board.press("r");
  await board.drag([[-4, -4]]);
  await holds("belt -5,-4 east", "trash -4,-4 east");

  await board.button("Blueprints").click();
  await board.button("Keep the last copy").click();
  await board.page.getByLabel("Name", { exact: true }).fill("Bin");
  await board.button("Keep").click();
  await board.button("Place Bin").waitFor();
  await board.page.reload();
  await board.button("Blueprints").click();
  await board.button("Place Bin").click();
  await board.drag([[4, 3]]);
  await holds("belt -5,-4 east", "trash -4,-4 east", "trash 4,3 north", "belt 4,4 north");
});

test("an imported blueprint with a fault is refused, with its place", async () => {
  const { board } = await start();
  await board.button("Blueprints").click();
  await board.button("Import").click();
  await board.page.getByLabel("Name", { exact: true }).fill("Odd");
  await board.page.getByLabel("Machines").fill('[{"kind":"belt","x":0,"y":0,"facing":"east"},{"kind":"oven"}]');
  await board.button("Import").last().click();
  await board.sees("Machine 2 has no known kind.");
});

test("the view scrolls, zooms about the cursor, shows far machines, and is remembered", async () => {
  const { board } = await start([place("trash", 40, 0), place("splitter", 80, 0)]);
  const pointsAt = (tile) => board.page.locator(".factory-place").getByText(tile).waitFor();
  for (let pulls = 0; pulls < 2; pulls++) await board.drag([[10, 3], [-10, 3]]);
  await board.finds("Trash", [0, 0]);
  await board.page.reload();
  await board.finds("Trash", [0, 0]);

  // This gives the overview, at 8 pixels a tile.
  await board.point([5, 0]);
  await board.page.mouse.wheel(0, 1006);
  await board.finds("Splitter", [12, 0]);
  await board.point([5, 0]);
  await pointsAt(/^45, 0$/);
  await board.press("Space");
  await pointsAt(/^25, 0$/);
  await board.page.keyboard.down("s");
  await pointsAt(/^25, [1-9]/);
});

test("zoomed out, other players' edits and loads appear, and the map is read only once", async () => {
  const { board, host } = await start([place("splitter", 40, 0), { type: "save_game", name: "first" }]);
  const reads = [];
  board.page.on("request", (request) => request.method() === "GET" && reads.push(new URL(request.url()).pathname));
  const isEmpty = async (tile) => {
    await board.point(tile);
    await board.page.locator(".factory-hint strong").waitFor({ state: "detached" });
  };
  // At 8 pixels a tile, each of the board's tiles is five of the map's.
  await board.point([0, 0]);
  await board.page.mouse.wheel(0, 1006);
  await board.finds("Splitter", [8, 0]);

  await sendAll(host, [place("trash", -40, 10), { type: "remove_machine", x: 40, y: 0 }]);
  await board.finds("Trash", [-8, 2]);
  await isEmpty([8, 0]);
  await host.send({ type: "load_game", name: "first" });
  await board.finds("Splitter", [8, 0]);
  await isEmpty([-8, 2]);
  const ofFactory = reads.filter((path) => /^\/v1\/.*\/factory/.test(path)).map((path) => path.split("/").at(-1));
  assert.deepEqual(ofFactory, ["overview"]);

  await board.point([0, 0]);
  await board.page.mouse.wheel(0, -1006);
  await host.send(place("storage", 4, 2));
  await board.finds("Storage", [4, 2]);
});
