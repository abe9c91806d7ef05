// Runs the checks, away from the page's own thread. The server joins this file and its imports into one script.

import { audit, verify } from "/assets/astragal/src/checks.js";
import { messageOf, useModule } from "/assets/astragal/src/core.js";
import { InvalidError } from "/assets/astragal/src/errors.js";

/** @typedef {"receipt" | "export"} Kind */

/**
 * @typedef {object} Job
 * @property {Kind} kind A first guess.
 * @property {Blob | string} data
 * @property {Blob | string | null} key
 * @property {Blob[]} kept
 * @property {boolean} allowRestores
 * @property {string} [witness]
 */

/**
 * It has one of `verified`, `report`, `fault` and `obstacle`.
 * @typedef {object} Outcome
 * @property {Kind} kind
 * @property {Blob[]} story Pages of it, each a JSON list. A browser can keep those on disk, however long the log is.
 * @property {import("/assets/astragal/src/index.js").Verified} [verified]
 * @property {import("/assets/astragal/src/index.js").Report} [report]
 * @property {Pick<InvalidError, "seq" | "reason" | "expected" | "found" | "signed">} [fault]
 * @property {string} [obstacle] Why it could not be checked.
 */

const EVENTS_PER_PAGE = 200;

/** @param {Job} job */
async function checkEither(job) {
  const outcome = await checkAs(job.kind, job);
  const other = job.kind === "receipt" ? "export" : "receipt";
  // Each of the core's checks recognizes the other's file, and says so.
  return new RegExp(`^this is an? ${other}\\b`).test(outcome.obstacle ?? "") ? checkAs(other, job) : outcome;
}

/**
 * @param {Kind} kind
 * @param {Job} job
 * @returns {Promise<Outcome>}
 */
async function checkAs(kind, { data, key, kept, allowRestores, witness }) {
  /** @type {Blob[]} */
  const story = [];
  /** @type {unknown[]} */
  const page = [];
  const endPage = () => page.length > 0 && story.push(new Blob([JSON.stringify(page.splice(0))]));
  try {
    if (kind === "receipt") return { kind, story, verified: await verify(data, key, { witness }) };
    const report = await audit(data, key, {
      kept,
      allowRestores,
      witness,
      onProgress: (bytes, total) => postMessage({ progress: bytes / (total || 1) }),
      onStory: (told) => page.push(told) === EVENTS_PER_PAGE && endPage(),
    });
    return { kind, story, report };
  } catch (error) {
    if (!(error instanceof InvalidError)) return { kind, story, obstacle: messageOf(error) };
    const { seq, reason, expected, found, signed } = error;
    return { kind, story, fault: { seq, reason, expected, found, signed } };
  } finally {
    endPage();
  }
}

/** @param {string} packed Base64 of gzip. */
function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @type {Promise<void> | undefined} */
let loaded;

onmessage = async ({ data: { module, job } }) => {
  if (module) return void (loaded = unpack(module).then(useModule));
  try {
    await loaded;
    postMessage({ outcome: await checkEither(job) });
  } catch (error) {
    postMessage({ outcome: { kind: job.kind, story: [], obstacle: `the checker could not start: ${error}` } });
  }
};
