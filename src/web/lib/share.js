// Getting text and files out of the page, also on plain http, where there is no clipboard API.

import { el, topLayer } from "./dom.js";
import { toast } from "./toast.js";

/** @param {string} text */
export async function copyText(text) {
  const copied = (await navigator.clipboard?.writeText(text).then(() => true, () => false)) || copyBySelecting(text);
  toast(copied ? "Copied." : "The browser refused to copy. Select the text instead.", copied ? "good" : "bad");
}

/** @param {string} text */
function copyBySelecting(text) {
  const focused = document.activeElement;
  const box = el("textarea", { class: "unseen", readonly: true }, text);
  topLayer().append(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  if (focused instanceof HTMLElement) focused.focus();
  return copied;
}

/**
 * Saves a file to the player's downloads.
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
