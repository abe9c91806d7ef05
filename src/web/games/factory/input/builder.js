// What the player holds, points at and drags, and the edits that come of it.

import { showProblem, toast } from "../../../lib/toast.js";
import { blueprintOf } from "../model/blueprint.js";
import { boundsOf, isSame, turned } from "../model/geometry.js";
import { KINDS, NO_MERGING, nextSetting } from "../model/kinds.js";
import { autoFacing, withBuilt } from "../model/orient.js";
import { cornered, extended, planPath, planTunnel, swept } from "../model/path.js";
import { entryOf, faultOf, planMachine, planPaste } from "../model/plan.js";
import { EFFECTS } from "../sound.js";

/** @import {Table} from "../../../lib/table.js" */
/** @import {Feed} from "../feed.js" */
/** @import {Edits} from "./edits.js" */
/** @import {Direction, Point, Rect} from "../model/geometry.js" */
/** @import {Kind, Placement} from "../model/kinds.js" */
/** @import {Ghost, Plan} from "../model/plan.js" */
/** @import {Held} from "../model/wire.js" */

/**
 * @typedef {Kind | "paste" | "erase" | "select"} Tool
 * @typedef {{tool: Tool, path: Point[], tunnels: boolean}} Drag
 */

/** A sent ghost stays about as long as the frame with the real machine takes to follow the receipt. */
const GHOST_LINGER_MS = 150;
/** @type {Plan} */
const NOTHING = { ghosts: [] };

/** @param {Tool | undefined} tool @returns {tool is Kind} */
const isKind = (tool) => tool !== undefined && tool in KINDS;

export class Builder {
  /** @type {Tool | undefined} */
  tool;
  /** @type {Point | undefined} */
  hover;
  /** @type {Drag | undefined} */
  drag;
  /** @type {Rect | undefined} */
  selection;
  /** The blueprint last copied. @type {Placement[] | undefined} */
  clipboard;
  /** Sent, and not yet built. @type {Set<Ghost[]>} */
  pending = new Set();
  /** The keys held: Shift and Ctrl. */
  held = { straight: false, manual: false };
  /** Whether the latest press was a finger's, which cannot hover. */
  isTouch = matchMedia("(pointer: coarse)").matches;
  /** A tile in plain sight, where a finger's blueprint first appears. @type {Point} */
  middle = { x: 0, y: 0 };
  /** @type {Direction} */
  #facing = "east";
  /** @type {Direction} */
  #pasteFacing = "north";
  /** Whether the player turned the ghost on this tile, which overrules automatic orientation. */
  #isTurned = false;
  /** @type {Partial<Record<Kind, string>>} */
  #settings = {};
  /** @type {Plan | undefined} */
  #plan;
  #edits;
  #table;
  #feed;
  #onChange;

  /** @param {Table} table @param {Feed} feed @param {Edits} edits @param {() => void} onChange */
  constructor(table, feed, edits, onChange) {
    this.#table = table;
    this.#edits = edits;
    this.#feed = feed;
    this.#onChange = onChange;
  }

  get mayEdit() {
    return this.#table.canPlay;
  }

  /** What a release of the mouse would build. */
  get plan() {
    return (this.#plan ??= this.#makePlan());
  }

  /** A finger scrolls under a blueprint. A tap moves it, and only `place` builds it. */
  get isPlacingByTouch() {
    return this.isTouch && this.tool === "paste";
  }

  /** What other players are shown. @returns {Held | undefined} */
  get holds() {
    const tool = this.drag?.tool ?? this.tool;
    if (!isKind(tool)) return tool && { tool };
    return { tool: "build", kind: tool, facing: this.plan.ghosts.at(-1)?.facing ?? this.#facing };
  }

  /** The rectangle being dragged out, or else the selection. */
  get marquee() {
    return this.drag?.tool === "select" ? boundsOf(this.drag.path) : this.selection;
  }

  /** The machines that the eraser has passed over. */
  get doomed() {
    const path = this.drag?.tool === "erase" ? this.drag.path : [];
    return [...new Set(path.flatMap((tile) => this.#feed.world.at(tile) ?? []))];
  }

  /** The machine that keys act on when no tool is held: the only one selected, or the one pointed at. */
  get target() {
    const selected = this.selection ? this.#feed.world.within(this.selection) : [];
    return selected.length === 1 ? selected[0] : this.hover && this.#feed.world.at(this.hover);
  }

  /** The kind and setting of the held machine, or else of the target. */
  get subject() {
    const { tool } = this;
    if (!isKind(tool)) return tool ? undefined : this.target;
    return { kind: tool, setting: this.#settings[tool] ?? KINDS[tool].settings?.[0] };
  }

  /** Call it after anything that a plan depends on has changed. */
  changed() {
    this.#plan = undefined;
    this.#onChange();
  }

  /** @param {Tool | undefined} tool */
  hold(tool) {
    if (tool && tool !== "select" && !this.mayEdit) return toast("You are watching, and cannot build here.");
    if (isKind(tool) && !this.#feed.unlocked.includes(tool)) {
      return showProblem(`${KINDS[tool].name} is unlocked by finishing chapter ${KINDS[tool].chapter}.`);
    }
    if (tool === "paste" && !this.clipboard) return toast("Nothing to paste yet. Select machines and copy them.");
    this.tool = tool;
    this.drag = this.selection = undefined;
    if (this.isTouch) this.hover = tool === "paste" ? this.middle : undefined;
    EFFECTS.pick();
    this.changed();
  }

  /** @param {Placement[]} blueprint */
  holdBlueprint(blueprint) {
    [this.clipboard, this.#pasteFacing] = [blueprint, "north"];
    this.hold("paste");
  }

  /** Takes up a machine like the one pointed at, or a miner on a bare deposit. */
  pick() {
    const machine = this.hover && this.#feed.world.at(this.hover);
    if (!machine) return this.hold(this.hover && this.#feed.deposits.itemAt(this.hover) ? "miner" : undefined);
    [this.#facing, this.#settings[machine.kind]] = [machine.facing, machine.setting];
    this.hold(machine.kind);
  }

  /** @param {number | Direction} how so many quarters clockwise, or to a direction */
  turn(how) {
    const from = (/** @type {Direction} */ facing) => (typeof how === "number" ? turned(facing, how) : how);
    if (this.tool === "paste") {
      this.#pasteFacing = from(this.#pasteFacing);
    } else if (isKind(this.tool)) {
      this.#facing = from(this.plan.ghosts.at(-1)?.facing ?? this.#facing);
      this.#isTurned = true;
    } else if (this.target) {
      const { x, y, facing } = this.target;
      if (from(facing) !== facing) void this.#edits.send({ type: "rotate_machine", x, y, facing: from(facing) });
    }
    this.changed();
  }

  /** Switches whatever there is to switch: a drag's tunnels, a tunnel's end or a machine's setting. */
  alternate() {
    const { drag, tool, subject } = this;
    if (drag) drag.tunnels = !drag.tunnels;
    else if (isTunnel(tool)) this.tool = otherEnd(tool);
    else if (subject?.setting) this.configure(nextSetting(subject.kind, subject.setting));
    this.changed();
  }

  /** @param {string | undefined} setting for the subject */
  configure(setting) {
    const { tool, target } = this;
    if (isKind(tool)) this.#settings[tool] = setting;
    else if (target) void this.#edits.send({ type: "configure_machine", x: target.x, y: target.y, setting });
    this.changed();
  }

  /** @param {Point | undefined} tile */
  point(tile) {
    if (tile && this.hover && isSame(tile, this.hover)) return;
    // A finger turns the machine before it touches any tile.
    if (this.hover && !this.drag) this.#isTurned = false;
    this.hover = tile;
    if (this.drag && tile) this.drag.path = this.#draggedTo(this.drag, tile);
    if (this.drag?.tool === "belt") EFFECTS.extend();
    this.changed();
  }

  /** Starts a drag on the tile pointed at. @param {Tool} tool */
  press(tool) {
    if (!this.hover || (tool !== "select" && !this.mayEdit)) return;
    this.drag = { tool, path: [this.hover], tunnels: true };
    this.selection = undefined;
    this.changed();
  }

  release() {
    const { drag, plan, marquee, doomed } = this;
    this.drag = undefined;
    if (drag?.tool === "select") [this.selection, this.tool] = [marquee, undefined];
    else if (drag?.tool === "erase") this.#erase(doomed);
    else if (drag) this.#build(plan, drag);
    this.changed();
  }

  /** Builds the blueprint where a finger has put it. */
  place() {
    if (this.#build(this.plan)) this.point(undefined);
  }

  /** Selects the machine pointed at, or nothing. */
  selectPointed() {
    this.selection = this.hover && this.#feed.world.at(this.hover)?.bounds;
    this.changed();
  }

  /** Lets go of the drag, or else of the tool and the selection. @returns {boolean} whether there was any */
  cancel() {
    const wasBusy = Boolean(this.drag ?? this.tool ?? this.selection);
    if (!this.drag) this.tool = this.selection = undefined;
    if (this.isTouch) this.hover = undefined;
    this.drag = undefined;
    this.changed();
    return wasBusy;
  }

  /** Reads the selection from the server, since part of it may be out of sight. */
  async selectedBlueprint() {
    return blueprintOf(this.selection ? (await this.#table.get("factory", this.selection)).machines : []);
  }

  /** @param {{cuts: boolean}} manner */
  async copy({ cuts }) {
    const { selection } = this;
    const blueprint = await this.selectedBlueprint().catch(showProblem);
    if (!blueprint) return;
    if (cuts) await this.#edits.send({ type: "remove_area", ...selection }, "remove");
    this.holdBlueprint(blueprint);
  }

  /** @param {"remove_area" | "clear_items"} type */
  actOnSelection(type) {
    const rect = this.selection ?? this.target?.bounds;
    if (rect) void this.#edits.send({ type, ...rect }, "remove");
    if (type === "remove_area") this.selection = undefined;
    this.changed();
  }

  /** @param {Drag} drag @param {Point} tile */
  #draggedTo({ tool, path }, tile) {
    if (tool === "select" || tool === "paste" || isTunnel(tool)) return [path[0], tile];
    if (tool === "erase" && !this.held.straight) return swept(path, tile);
    return this.held.straight ? cornered(path, tile) : extended(path, tile);
  }

  /** @param {Point[]} machines */
  #erase(machines) {
    if (machines.length > 0) void this.#edits.send({ type: "rebuild", remove: machines.map(({ x, y }) => [x, y]), machines: [] }, "remove");
  }

  /** @param {Plan} plan @param {Drag} [drag] @returns {boolean} whether anything was sent */
  #build({ ghosts, command, joinsBelts }, drag) {
    const fault = ghosts.find((ghost) => ghost.fault)?.fault;
    if (fault) showProblem(`${fault}.`);
    if (fault || !command) return false;
    if (joinsBelts) toast(`${NO_MERGING}.`);
    this.pending.add(ghosts);
    const settle = () => this.pending.delete(ghosts) && this.#onChange();
    void this.#edits.send(command).then(() => setTimeout(settle, GHOST_LINGER_MS));
    if (isKind(this.tool)) this.#facing = ghosts.at(-1)?.facing ?? this.#facing;
    if (isTunnel(this.tool)) this.tool = drag && hasMoved(drag) ? "tunnel_in" : otherEnd(this.tool);
    return true;
  }

  /** @returns {Plan} */
  #makePlan() {
    const { hover, drag, clipboard } = this;
    const tool = drag?.tool ?? this.tool;
    if (hover && tool === "paste" && clipboard) return planPaste(this.#feed, clipboard, hover, this.#pasteFacing);
    if (!hover || !isKind(tool)) return NOTHING;
    const path = drag?.path ?? [hover];
    if (drag && tool === "belt" && path.length > 1) {
      return planPath(this.#feed, path, { tunnels: drag.tunnels, orients: !this.held.manual });
    }
    if (drag && isTunnel(tool) && hasMoved(drag)) return planTunnel(this.#feed, path[0], path[1]);
    const row = path.length > 1 ? this.#row(tool, path) : [];
    if (row.length > 1) return planPaste(this.#feed, row, { x: 0, y: 0 }, "north");
    return planMachine(this.#feed, row[0] ?? this.#machineAt(tool, path[0]));
  }

  /** As many machines as fit along a drag. @param {Kind} kind @param {Point[]} path */
  #row(kind, path) {
    const { world, deposits, unlocked } = this.#feed;
    /** @type {Placement[]} */
    const row = [];
    for (const machine of path.map((tile) => this.#machineAt(kind, tile))) {
      if (!faultOf({ world: withBuilt(world, row), deposits, unlocked }, machine)) row.push(machine);
    }
    return row;
  }

  /** @param {Kind} kind @param {Point} tile */
  #machineAt(kind, tile) {
    const machine = entryOf({ ...tile, kind, facing: this.#facing, setting: this.#settings[kind] });
    if (this.#isTurned || this.held.manual) return machine;
    const there = this.#feed.world.at(tile);
    return { ...machine, facing: there?.kind === kind ? there.facing : autoFacing(this.#feed.world, machine) };
  }
}

/** @param {Drag} drag */
const hasMoved = ({ path }) => !isSame(path[0], path[path.length - 1]);

/** @param {Tool | undefined} tool @returns {tool is "tunnel_in" | "tunnel_out"} */
const isTunnel = (tool) => tool === "tunnel_in" || tool === "tunnel_out";

/** @param {"tunnel_in" | "tunnel_out"} end */
const otherEnd = (end) => (end === "tunnel_in" ? "tunnel_out" : "tunnel_in");
