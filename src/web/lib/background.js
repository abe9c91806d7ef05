// Whether this tab may keep its feed open. One in the background still witnesses draws and alerts its player.

import { load, save } from "./storage.js";

/** Over HTTP/1 a browser has six connections to a host among all its tabs, and a tab in view may use two for streams. */
const MOST_TABS_WITH_FEEDS = 3;
const [NAVIGATION] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
const ARE_CONNECTIONS_SCARCE = !["h2", "h3"].includes(NAVIGATION?.nextHopProtocol);

/**
 * Calls `handler` at once, and whenever the answer changes.
 * @param {(mayListen: boolean) => void} handler
 * @param {AbortSignal} signal Gives up this tab's place.
 */
export function whileListening(handler, signal) {
  const own = Math.random();
  /** @returns {number[]} The tabs that have a game open, the latest to be seen first. */
  const tabs = () => load("tabs", []);
  const others = () => tabs().filter((tab) => tab !== own);
  /** @type {boolean | undefined} */
  let listens;
  let isFrozen = false;

  const judge = () => {
    const hasPlace = !ARE_CONNECTIONS_SCARCE || tabs().slice(0, MOST_TABS_WITH_FEEDS).includes(own);
    const mayListen = !isFrozen && (!document.hidden || hasPlace);
    if (mayListen !== listens) handler((listens = mayListen));
  };
  const arrive = () => {
    isFrozen = false;
    // A tab that crashed never leaves, so the list has an end.
    if (!document.hidden || !tabs().includes(own)) save("tabs", [own, ...others()].slice(0, 32));
    judge();
  };
  // A frozen tab's connection stays open, and the table would wait for a witness that cannot answer.
  const leave = () => {
    isFrozen = true;
    save("tabs", others());
    judge();
  };

  addEventListener("storage", judge, { signal });
  addEventListener("pageshow", arrive, { signal });
  addEventListener("pagehide", leave, { signal });
  document.addEventListener("visibilitychange", () => (document.hidden ? judge() : arrive()), { signal });
  document.addEventListener("resume", arrive, { signal });
  document.addEventListener("freeze", leave, { signal });
  signal.addEventListener("abort", leave);
  arrive();
}
