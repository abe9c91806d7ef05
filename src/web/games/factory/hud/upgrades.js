// The upgrade shop.

import { openDialog } from "../../../lib/dialog.js";
import { el } from "../../../lib/dom.js";
import { TRACKS } from "../model/kinds.js";
import { enabledWhen, live } from "./live.js";
import { kindPicture, meter } from "./parts.js";
import { shapeButton } from "./shape.js";

/** @import {Upgrade} from "../model/wire.js" */
/** @import {Game} from "../screen.js" */

/** @param {Upgrade} upgrade */
export const isAffordable = ({ next }) => next !== null && next.open && next.have >= next.need;

/** A track's unit is 10 ticks at tier 1, and 2 fewer at each tier after it. @param {number} tier */
const speedOf = (tier) => `×${Number((10 / (12 - 2 * tier)).toFixed(2))}`;

/** @param {Game} game */
export function openUpgrades(game) {
  const rows = Object.keys(TRACKS).map((track) => {
    const read = () => game.feed.state.upgrades[track];
    return live(el("li", { class: "factory-card" }), () => [read().tier, read().next?.open], () => row(game, track, read));
  });
  const isFree = game.feed.state.mode === "sandbox";
  const words = isFree ? "Upgrades are free in a sandbox." : "The hub collects each price from the shapes that no goal needs.";
  const note = el("p", { class: "muted" }, words);
  openDialog("Upgrades", [note, el("ul", { class: "plain stack" }, rows)], { wide: true });
}

/** @param {Game} game @param {string} track @param {() => Upgrade} read */
function row({ table, builder }, track, read) {
  const { name, speeds, kind } = TRACKS[track];
  const { tier, next } = read();
  const gain = next ? `${speedOf(tier)} → ${speedOf(tier + 1)}` : speedOf(tier);
  const title = el("h3", {}, `${name} `, el("span", { class: "badge brass" }, `Tier ${tier}`));
  const words = [title, el("div", {}, `Speed ${gain}`), el("small", {}, speeds)];
  const about = [kindPicture(kind), el("div", { class: "grow" }, words)];
  if (!next) return [...about, el("span", { class: "badge good" }, "Top speed")];
  if (!next.open) return [...about, shapeButton([next.shape]), el("small", {}, `Opens after chapter ${tier + 5}`)];
  const onclick = () => table.send({ type: "buy_upgrade", track });
  const buy = el("button", { class: "primary", "aria-label": `Upgrade ${name}`, onclick }, "Upgrade");
  const price = next.need > 0 ? [shapeButton([next.shape]), meter(`${name} price`, () => read().next ?? next)] : [];
  return [...about, ...price, enabledWhen(buy, () => builder.mayEdit && isAffordable(read()))];
}
