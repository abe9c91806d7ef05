// The dialog that makes a custom die.

import { openForm } from "../../lib/dialog.js";
import { el, field, fill } from "../../lib/dom.js";
import { SHAPES, facePicture } from "./die.js";

/** @typedef {import("./record.js").Face} Face */

/** What new faces look like, in turn. */
const STARTERS = [
  ["star", "#d9961c"],
  ["crescent", "#4a6fc0"],
  ["heart", "#c4403c"],
  ["triangle", "#2f8a56"],
  ["diamond", "#8552b8"],
  ["cross", "#2a1d12"],
];

/** @param {import("../../lib/table.js").Table} table */
export function openDieMaker(table) {
  const list = el("ol", { class: "plain faces" });
  /** @type {Set<ReturnType<typeof faceRow>>} */
  const rows = new Set();
  const addFace = () => {
    const row = faceRow(STARTERS[rows.size % STARTERS.length], () => {
      rows.delete(row);
      row.element.remove();
      adder.focus();
    });
    rows.add(row);
    // Whoever types a label again means the same face.
    row.label.addEventListener("change", () => {
      const twin = [...rows].find((other) => other !== row && other.read().label === row.read().label);
      if (twin) row.copy(twin.read());
    });
    list.append(row.element);
    row.element.querySelector("input")?.focus();
  };
  const adder = el("button", { type: "button", class: "small", onclick: addFace }, "Add a face");
  addFace();
  addFace();
  const name = el("input", { name: "name", required: true, maxlength: 32, autocomplete: "off", autocapitalize: "off" });
  const fields = [
    field("Name", name, "A die called sky is rolled as 3d{sky}, by anyone here. It can never be changed."),
    list,
    el("div", { class: "row spread" }, adder, el("small", {}, "Give every face a value to add them up, or none.")),
  ];
  const define = () => {
    const faces = withIds([...rows].map((row) => row.read()));
    return table.send({ type: "define_die", name: name.value.trim(), faces }, { quiet: true });
  };
  openForm("New custom die", fields, "Make the die", define).classList.add("wide", "dice-dialog");
}

/**
 * @param {string[]} starter
 * @param {() => void} remove
 */
function faceRow([firstShape, firstColour], remove) {
  const label = el("input", { "aria-label": "Face's label", placeholder: "Label", required: true, maxlength: 100, autocomplete: "off" });
  const shapes = Object.keys(SHAPES).map((name) => el("option", { selected: name === firstShape }, name));
  const shape = el("select", { "aria-label": "Face's shape" }, shapes);
  const colour = el("input", { "aria-label": "Face's colour", type: "color", value: firstColour });
  const value = el("input", { "aria-label": "Face's value", placeholder: "Value", type: "number", min: -1e9, max: 1e9 });
  const address = { type: "url", pattern: "https://.*", title: "An https address", maxlength: 300, autocomplete: "off" };
  const image = el("input", { ...address, "aria-label": "Face's picture", placeholder: "Picture's https address (optional)" });
  const read = () => ({
    id: "",
    label: label.value.trim(),
    shape: shape.value,
    colour: colour.value,
    image: image.value || undefined,
    value: value.value ? value.valueAsNumber : undefined,
  });
  const sample = el("span", { class: "die" }, facePicture(read()));
  const remover = el("button", { type: "button", class: "quiet", "aria-label": "Remove this face", onclick: remove }, "✕");
  const element = el("li", { oninput: () => fill(sample, facePicture(read())) }, sample, label, shape, colour, value, remover, image);
  /** @param {ReturnType<typeof read>} twin */
  const copy = (twin) => {
    [shape.value, colour.value] = [twin.shape, twin.colour];
    value.value ||= String(twin.value ?? "");
    image.value ||= twin.image ?? "";
    fill(sample, facePicture(read()));
  };
  return { element, label, read, copy };
}

/**
 * Faces that are alike share an id, so that a roll's tally counts them together.
 * @param {Face[]} faces
 */
function withIds(faces) {
  const looks = faces.map((face) => JSON.stringify(face));
  return faces.map((face, index) => {
    const stem = face.label.toLowerCase().replace(/[^a-z0-9]+/g, "").slice(0, 24) || "face";
    return { ...face, id: `${stem}-${looks.indexOf(looks[index]) + 1}` };
  });
}
