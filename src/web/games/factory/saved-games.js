// A session's named saves, as the home screen lists them.

import { call } from "../../lib/api.js";
import { el } from "../../lib/dom.js";
import { HOST, Table } from "../../lib/table.js";
import { showProblem } from "../../lib/toast.js";
import { HUB } from "./model/geometry.js";
import { askToLoad, factsOf, listed } from "./saves.js";

/** @import {Listed} from "./saves.js" */

/**
 * @param {string} id
 * @param {import("../../lib/seats.js").Seat} seat
 */
export async function listSaves(id, { token, playerName }) {
  const path = `/v1/sessions/${id}`;
  const [state, { closed }, me] = await Promise.all([
    call(`${path}/factory`, { token, params: HUB }),
    call(path, { token }),
    playerName ? call(`${path}/me`, { token }).catch(() => null) : null,
  ]);
  const mayLoad = me?.player === HOST && !closed;
  const rows = listed(state).map((save) => {
    const onclick = () => loadSave(id, save).catch(showProblem);
    return el(
      "div",
      { class: "row" },
      el("div", { class: "grow titled" }, save.name, el("small", {}, factsOf(save))),
      mayLoad && el("button", { class: "small", "aria-label": `Load ${save.name}`, onclick }, "Load"),
    );
  });
  return rows.length > 0 ? rows : [el("small", {}, "No named saves. Play itself is always kept.")];
}

/**
 * @param {string} id
 * @param {Listed} save
 */
async function loadSave(id, save) {
  const command = await askToLoad(save);
  if (!command) return;
  const table = await Table.open(id);
  await table.send(command, { quiet: true }).finally(() => table.leave());
  location.hash = `#/play/${id}/factory`;
}
