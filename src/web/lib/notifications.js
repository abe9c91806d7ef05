// The system's notifications. Browsers have them only on https and on this computer's own address.

import { options, setOptions } from "./options.js";

/** @returns {NotificationPermission} */
function permission() {
  return isSecureContext && "Notification" in window ? Notification.permission : "denied";
}

export function canAskToNotify() {
  return permission() === "default";
}

export function notifies() {
  return options.notifies && permission() === "granted";
}

/** Asks the browser if need be, and resolves to whether they are now on. */
export async function allowNotifications() {
  if (canAskToNotify()) await Notification.requestPermission();
  setOptions({ notifies: permission() === "granted" });
  return notifies();
}

/**
 * @param {string} title
 * @param {string} body
 * @param {string} tag It replaces any other with this tag, such as another tab's.
 * @param {() => void} chosen
 * @returns {(() => void) | undefined} Takes it down, if it was shown.
 */
export function notify(title, body, tag, chosen) {
  if (!notifies()) return undefined;
  try {
    const notification = new Notification(title, { body, tag, icon: "/assets/art/knucklebone.svg" });
    notification.addEventListener("click", () => {
      window.focus();
      chosen();
    });
    return () => notification.close();
  } catch {
    // Android gives permission, but then lets only a service worker use it.
    return undefined;
  }
}
