// Starts the checker's worker from the page's own text, and gives it one job at a time.

/** @typedef {import("./worker.js").Job} Job */
/** @typedef {import("./worker.js").Outcome} Outcome */

export class Runner {
  #script = URL.createObjectURL(new Blob([embedded("worker")], { type: "text/javascript" }));
  /** @type {Worker | undefined} */
  #worker;
  #isBusy = false;

  /**
   * Stops any job before it, whose handlers hear no more.
   * @param {Job} job
   * @param {(fraction: number) => void} onProgress
   * @param {(outcome: Outcome) => void} onOutcome
   */
  run(job, onProgress, onOutcome) {
    this.stop();
    const worker = (this.#worker ??= this.#start());
    this.#isBusy = true;
    worker.onmessage = ({ data }) => {
      if (!data.outcome) return onProgress(data.progress);
      this.#isBusy = false;
      onOutcome(data.outcome);
    };
    worker.onerror = ({ message }) => {
      this.stop();
      const obstacle = `the checker stopped: ${message ?? "this browser cannot run it"}`;
      onOutcome({ kind: job.kind, story: [], obstacle });
    };
    worker.postMessage({ job });
  }

  /** A check never yields, so only the end of its worker stops it. */
  stop() {
    if (!this.#isBusy) return;
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#isBusy = false;
  }

  #start() {
    const worker = new Worker(this.#script);
    worker.postMessage({ module: embedded("module") });
    return worker;
  }
}

/** @param {string} id */
function embedded(id) {
  return document.getElementById(id)?.textContent ?? "";
}
