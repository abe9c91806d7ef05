// The pictures of custom faces. Fetching one tells its host who is looking, so none is fetched until the viewer agrees.

import { el } from "../../lib/dom.js";
import { onOptions, options, setOptions } from "../../lib/options.js";

/** @typedef {import("./record.js").Face} Face */

/**
 * The host that a face's picture is on. Null unless the face names one by an https address.
 * @param {Face} face
 */
function hostOf({ image }) {
  const address = image && URL.canParse(image) ? new URL(image) : null;
  return address?.protocol === "https:" && !address.username && !address.password ? address.host : null;
}

/**
 * Lays a face's picture over its drawing, if the viewer allows that. One that fails to load leaves the drawing.
 * @param {Face} face
 */
export function pictureOf(face) {
  const isAllowed = face.image?.startsWith("data:image/") || options.pictureHosts.includes(hostOf(face) ?? "");
  if (!isAllowed) return null;
  const onload = () => picture.classList.add("loaded");
  const picture = el("img", { class: "face-picture", alt: "", referrerpolicy: "no-referrer", onload, src: face.image });
  return picture;
}

/**
 * A button for the first host of these faces' pictures that the viewer has not agreed to.
 * @param {Face[]} faces
 */
export function askForPictures(faces) {
  const hosts = [...new Set(faces.flatMap((face) => hostOf(face) ?? []))].filter((host) => !options.pictureHosts.includes(host));
  return hosts.slice(0, 1).map((host) => {
    const onclick = () => setOptions({ pictureHosts: [...options.pictureHosts, host] });
    const button = el("button", { class: "small", onclick }, `Show pictures from ${host}`);
    return el("div", { class: "row ask-pictures" }, button, el("small", {}, "That site then sees your address, and when you look."));
  });
}

/**
 * Calls `redraw` whenever the viewer agrees to a host or takes that back, while `element` is in the page.
 * @param {Element} element
 * @param {() => void} redraw
 */
export function onPictureHosts(element, redraw) {
  let hosts = options.pictureHosts;
  const stop = onOptions(() => {
    if (!element.isConnected) return stop();
    if (hosts !== options.pictureHosts) redraw();
    hosts = options.pictureHosts;
  });
}
