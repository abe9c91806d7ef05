// Shows the screen that the address names. Addresses keep everything after "#", which no server is sent:
//
//   #/play/SESSION/TAB          a game
//   #/join/SESSION/INVITE/TAB   an invitation
//   #/seat/SESSION/TOKEN/KEY    a personal link, with a key if the seat signs
//   #/seat/SESSION/TOKEN/TAB    a private game's link for spectators

import { GAMES } from "./games/index.js";
import { showHome } from "./home/home.js";
import { acceptInvite, takeSeat } from "./home/links.js";
import { onOptions, options } from "./lib/options.js";
import { addRefusals } from "./lib/refusals.js";
import { Frame } from "./session/frame.js";
import { refusals as sessionRefusals } from "./session/refusals.js";

const app = /** @type {HTMLElement} */ (document.getElementById("app"));
/** @type {Frame | null} */
let frame = null;

function route() {
  const [, place, id, rest = "", last] = location.hash.match(/^#\/(play|join|seat)\/([0-9a-f]{32})(?:\/(\w*)(?:\/(\w+))?)?/) ?? [];
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (place !== "play" || frame?.id !== id) {
    frame?.leave();
    frame = null;
  }
  if (place === "play") {
    frame ??= new Frame(app, id);
    frame.show(rest);
    return;
  }
  // The secret leaves the address bar at once, so that it is not shared or bookmarked by mistake.
  if (place === "seat") history.replaceState(null, "", "/");
  showHome(app);
  if (place === "join") acceptInvite(id, rest, last);
  if (place === "seat") takeSeat(id, rest, last);
}

function applyOptions() {
  document.documentElement.classList.toggle("reduced-motion", options.reducedMotion);
}

for (const { name, refusals = {} } of GAMES) addRefusals(name, refusals);
addRefusals("session", sessionRefusals);
applyOptions();
onOptions(applyOptions);
addEventListener("hashchange", route);
route();
