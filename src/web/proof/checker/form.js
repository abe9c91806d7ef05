// What to check, and what to hold it to.

import { el, field } from "../../lib/dom.js";

export class CheckForm {
  #pasted = el("textarea", { rows: 3, spellcheck: "false", placeholder: '{"event": …', "aria-label": "Paste a receipt" });
  #file = el("input", { type: "file" });
  #key = el("input", { spellcheck: "false", autocomplete: "off", autocapitalize: "off", placeholder: "dice.example+5624f309+Aep…" });
  #keyFile = el("input", { type: "file" });
  #kept = el("input", { type: "file", multiple: true });
  #witness = el("input", { name: "witness", spellcheck: "false", autocomplete: "off", autocapitalize: "off", placeholder: "64 hex digits" });
  #allowRestores = el("input", { type: "checkbox" });
  #onJob;

  /** @param {(job: import("./worker.js").Job | null) => void} onJob Hears null once the form no longer matches the last job. */
  constructor(onJob) {
    this.#onJob = onJob;
    for (const [text, file] of [[this.#pasted, this.#file], [this.#key, this.#keyFile]]) {
      text.addEventListener("input", () => (file.value = ""));
      file.addEventListener("change", () => (text.value = ""));
    }
    const source = el(
      "div",
      { class: "felt stack drop" },
      el("h2", {}, "Paste a receipt, or drop a file here"),
      this.#pasted,
      field("A receipt or an export", this.#file),
    );
    const terms = el(
      "div",
      { class: "panel stack" },
      el("h2", {}, "What you kept from earlier ", el("small", {}, "(optional)")),
      field("The server's key", this.#key, "From its /v1/key. Without it, a check cannot tell who wrote the data."),
      el("div", { class: "files" }, field("Or the key's file", this.#keyFile), field("Receipts, for an export to match", this.#kept)),
      field("A witness's key", this.#witness, "One that you trust. A draw is then invalid if it lacks that share, or is marked missed."),
      el("label", { class: "check" }, this.#allowRestores, "Accept a log that was restored from a backup"),
    );
    /** @param {Event} event */
    const onsubmit = (event) => {
      event.preventDefault();
      this.#submit();
    };
    this.element = el("form", { class: "stack", onsubmit, oninput: () => onJob(null) }, source, terms, el("button", { class: "primary" }, "Check"));
    this.#file.addEventListener("change", () => this.#file.value && this.#submit());
    this.#takeDrops(source);
  }

  /** @param {HTMLElement} zone It lights up, but a drop counts anywhere, since a near miss would leave the page. */
  #takeDrops(zone) {
    /** @param {DragEvent} event */
    const isOurs = ({ dataTransfer, target }) => dataTransfer?.types.includes("Files") && target !== this.#keyFile && target !== this.#kept;
    addEventListener("dragover", (event) => zone.classList.toggle("over", Boolean(isOurs(event))) && event.preventDefault());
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
    const data = file ?? this.#pasted.value;
    const refusal = more.length > 0 ? "Drop one file at a time." : !file && !this.#pasted.value.trim() && "Paste a receipt, or choose a file.";
    if (refusal) {
      this.#onJob(null);
      this.#pasted.setCustomValidity(refusal);
      this.#pasted.reportValidity();
      return this.#pasted.setCustomValidity("");
    }
    this.#onJob({
      kind: !file || /\.json$/i.test(file.name) ? "receipt" : "export",
      data,
      key: this.#keyFile.files?.[0] ?? (this.#key.value.trim() || null),
      kept: [...(this.#kept.files ?? [])],
      allowRestores: this.#allowRestores.checked,
      witness: this.#witness.value.replace(/\s/g, "") || undefined,
    });
  }
}
