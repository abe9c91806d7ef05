// Everything that a key or a button can do, by the names that the options give their keys.

import { toast } from "../../../lib/toast.js";
import { openLibrary } from "../hud/library.js";
import { openMenu } from "../hud/menu.js";
import { openSaves } from "../hud/saves.js";
import { openStatistics } from "../hud/statistics.js";
import { SLOTS, slotOf } from "../hud/toolbar.js";
import { openUpgrades } from "../hud/upgrades.js";

/** @import {Game} from "../screen.js" */

const ZOOM_STEP = 1.25;

/** @param {Game} game @returns {Record<string, () => void>} */
export function actionsOf(game) {
  const { table, feed, builder, edits, surface } = game;
  const { camera } = surface;
  const looking = (/** @type {() => void} */ move) => () => {
    move();
    game.pointers.repoint();
  };
  const tools = SLOTS.map(({ action, kind }) => {
    return [action, () => builder.hold(slotOf(builder.tool) === kind ? undefined : kind)];
  });
  return {
    ...Object.fromEntries(tools),
    next_tool() {
      const open = SLOTS.map(({ kind }) => kind).filter((kind) => feed.unlocked.includes(kind));
      builder.hold(open[(open.findIndex((kind) => kind === slotOf(builder.tool)) + 1) % open.length]);
    },
    go_to_hub: looking(() => Object.assign(camera, { x: 0, y: 0 })),
    zoom_in: looking(() => camera.zoomBy(ZOOM_STEP)),
    zoom_out: looking(() => camera.zoomBy(1 / ZOOM_STEP)),
    rotate: () => builder.turn(1),
    next_setting: () => builder.alternate(),
    pick: () => builder.pick(),
    copy: () => builder.copy({ cuts: false }),
    cut: () => builder.copy({ cuts: true }),
    remove: () => builder.actOnSelection("remove_area"),
    clear_items: () => builder.actOnSelection("clear_items"),
    paste: () => builder.hold("paste"),
    place: () => builder.place(),
    cancel: () => builder.cancel(),
    undo: () => edits.retrace("undo"),
    redo: () => edits.retrace("redo"),
    pause() {
      if (feed.state.clock === "manual") return toast("This game's clock moves only when you advance it.");
      void table.send({ type: feed.state.paused ? "resume" : "pause" });
    },
    upgrades: () => openUpgrades(game),
    statistics: () => openStatistics(game),
    blueprints: () => openLibrary(game),
    saves: () => openSaves(game),
    menu: () => openMenu(game),
    escape: () => builder.cancel() || openMenu(game),
  };
}
