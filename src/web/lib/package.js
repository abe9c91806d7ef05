// The `astragal` package, which sends every command and checks its receipt. Its errors become the client's Problems.

import { AstragalError, InvalidError, RefusedError, Server, UnavailableError } from "/assets/astragal/src/index.js";
import { Problem, UNREACHABLE } from "./api.js";

/**
 * This page's own server.
 * @param {ConstructorParameters<typeof Server>[1]} [options]
 */
export function ownServer(options) {
  return new Server(location.origin, options);
}

/**
 * @param {unknown} error What a call of the package rejected with.
 * @returns {never}
 */
export function throwAsProblem(error) {
  if (!(error instanceof AstragalError)) throw error;
  if (error instanceof RefusedError) throw new Problem(error.problem);
  if (error instanceof UnavailableError) {
    const problem = error.problem ?? UNREACHABLE;
    const inDoubt = problem.code !== "witness_away" && Boolean(error.command || error.secret);
    throw new Problem({ ...problem, inDoubt });
  }
  if (error instanceof InvalidError) {
    const detail = `the server's receipt is false, so do not trust this result: ${error.reason}`;
    throw new Problem({ status: 0, code: "false_receipt", detail });
  }
  // An error with a code is about what was typed, and the server would have refused that in the same words.
  throw new Problem({ code: "unchecked", ...error, status: "code" in error ? 422 : 0, detail: error.message });
}
