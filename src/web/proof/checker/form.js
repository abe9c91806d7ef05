// What to check, and what to hold it to.

import { el, field } from "../../lib/dom.js";

const VERBATIM = { spellcheck: "false", autocomplete: "off", autocapitalize: "off" };
const KEY_HINT = "From its /v1/key. Without it, a check cannot tell who wrote the data.";
const WITNESS_HINT = "One that you trust. A draw is then invalid if it lacks that share, or is marked missed.";

export class CheckForm {
  #pasted = el("textarea", {
    rows: 3,
    spellcheck: "false",
    placeholder: '{"event": …',
    "aria-label": "Paste a receipt",
  });
  #file = el("input", { type: "file" });
  #key = el("input", { ...VERBATIM, placeholder: "dice.example+5624f309+Aep…" });
  #keyFile = el("input", { type: "file" });
  #kept = el("input", { type: "file", multiple: true });
  #witness = el("input", { ...VERBATIM, name: "witness", placeholder: "64 hex digits" });
  #allowRestores = el("input", { type: "checkbox" });
  #onJob;

  /** @param {(job: import("./worker.js").Job | null) => void} onJob Hears null once the form no longer matches the last job. */
  constructor(onJob) {
    this.#onJob = onJob;
    keepOnlyOne(this.#pasted, this.#file);
    keepOnlyOne(this.#key, this.#keyFile);
    const source = el(
      "div",
      { class: "felt stack drop" },
      el("h2", {}, "Paste a receipt, or drop a file here"),
      this.#pasted,
      field("A receipt or an export", this.#file),
    );
    const files = [field("Or the key's file", this.#keyFile), field("Receipts, for an export to match", this.#kept)];
    const terms = el(
      "div",
      { class: "panel stack" },
      el("h2", {}, "What you kept from earlier ", el("small", {}, "(optional)")),
      field("The server's key", this.#key, KEY_HINT),
      el("div", { class: "files" }, files),
      field("A witness's key", this.#witness, WITNESS_HINT),
      el("label", { class: "check" }, this.#allowRestores, "Accept a log that was restored from a backup"),
    );
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    const button = el("button", { class: "primary" }, "Check");
    this.element = el("form", { class: "stack", onsubmit, oninput: () => onJob(null) }, source, terms, button);
    this.#file.addEventListener("change", () => this.#file.value && this.#submit());
    this.#takeDrops(source);
  }

  /** @param {HTMLElement} zone It lights up, but a drop counts anywhere, since a near miss would leave the page. */
  #takeDrops(zone) {
    /** @param {DragEvent} event */
    const isOurs = ({ dataTransfer, target }) =>
      Boolean(dataTransfer?.types.includes("Files")) && target !== this.#keyFile && target !== this.#kept;
    addEventListener("dragover", (event) => {
      zone.classList.toggle("over", isOurs(event));
      if (isOurs(event)) event.preventDefault();
    });
    addEventListener("dragleave", () => zone.classList.remove("over"));
    addEventListener("drop", (event) => {
      zone.classList.remove("over");
      if (!isOurs(event) || !event.dataTransfer) return;
      event.preventDefault();
      this.#file.files = event.dataTransfer.files;
      this.#pasted.value = "";
      this.#submit();
    });
  }

  #submit() {
    const [file, ...more] = this.#file.files ?? [];
    if (more.length > 0) return this.#refuse("Drop one file at a time.");
    if (!file && !this.#pasted.value.trim()) return this.#refuse("Paste a receipt, or choose a file.");
    this.#onJob({
      kind: !file || /\.json$/i.test(file.name) ? "receipt" : "export",
      data: file ?? this.#pasted.value,
      key: this.#keyFile.files?.[0] ?? (this.#key.value.trim() || null),
      kept: [...(this.#kept.files ?? [])],
      allowRestores: this.#allowRestores.checked,
      witness: this.#witness.value.replace(/\s/g, "") || undefined,
    });
  }

  /** @param {string} reason */
  #refuse(reason) {
    this.#onJob(null);
    this.#pasted.setCustomValidity(reason);
    this.#pasted.reportValidity();
    this.#pasted.setCustomValidity("");
  }
}

/**
 * Filling in either empties the other.
 * @param {HTMLInputElement | HTMLTextAreaElement} text
 * @param {HTMLInputElement} file
 */
function keepOnlyOne(text, file) {
  text.addEventListener("input", () => (file.value = ""));
  file.addEventListener("change", () => (text.value = ""));
}
