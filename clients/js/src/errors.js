// Why a call failed, sorted by what the caller should do next.

/** Every error of this package is one of this class's subclasses. */
export class AstragalError extends Error {
  name = "AstragalError";
}

/** A receipt, a log or a server's answer was checked, and it is false. */
export class InvalidError extends AstragalError {
  name = "InvalidError";

  /**
   * @param {string} message
   * @param {{seq: number | null, reason: string, expected?: string, found?: string, signed: boolean}} fault
   */
  constructor(message, { seq, reason, expected, found, signed }) {
    super(message);
    /** The event at fault, if it is one event. */
    this.seq = seq;
    /** What is wrong. It may quote the data, so show it as text. */
    this.reason = reason;
    /** What the rules or the signed bytes give. */
    this.expected = expected;
    /** What the data says instead. */
    this.found = found;
    /** The server's key signed what is wrong, so damage to the file cannot explain it. */
    this.signed = signed;
  }
}

/** A witness has caught the server out, and has stopped answering. Keep the `evidence`. */
export class AlarmError extends InvalidError {
  name = "AlarmError";

  /**
   * @param {{code: string, reason: string, message: string}} alarm
   * @param {string} evidence
   */
  constructor({ code, reason, message }, evidence) {
    super(message, { seq: null, reason, signed: code !== "bad_news" });
    /** `fork`, `rollback`, `unsettled`, `repeated_draw` or `bad_news`. */
    this.code = code;
    /** JSON, with what the server signed before and what it signs now. It holds no secret of the witness. */
    this.evidence = evidence;
  }
}

/** The data is of another kind, is from a newer release, or could not be read. Nothing is known of its truth. */
export class CouldNotCheckError extends AstragalError {
  name = "CouldNotCheckError";
}

/** An expression cannot be read, rolled or given odds. */
export class DiceError extends AstragalError {
  name = "DiceError";

  /**
   * @param {string} message
   * @param {{code: string, position?: number, suggestion?: string}} facts
   */
  constructor(message, { code, position, suggestion }) {
    super(message);
    /** Such as `invalid`, `ambiguous`, `limit`, `roll` or `unsupported`. */
    this.code = code;
    /** The place of the fault, in code points from 0. */
    this.position = position;
    /** A whole expression that probably says what was meant. */
    this.suggestion = suggestion;
  }
}

/** An argument cannot be used, and nothing was sent. */
export class UsageError extends AstragalError {
  name = "UsageError";
}

/** The server refused, and logged nothing. The same request would be refused again. */
export class RefusedError extends AstragalError {
  name = "RefusedError";

  /** @param {import("../types/schemas.js").Problem} problem */
  constructor(problem) {
    super(`${problem.detail} (${problem.code})`);
    this.status = problem.status;
    /** A stable name for the cause, such as `tile_occupied`. */
    this.code = problem.code;
    this.detail = problem.detail;
    /** The whole problem document, with what this cause adds. */
    this.problem = problem;
  }
}

/** The server could not be reached, or could not answer for now. A command may or may not have been logged. */
export class UnavailableError extends AstragalError {
  name = "UnavailableError";
  /**
   * The command that was on its way. Send this again, never a new one.
   * @type {import("./command.js").Command | undefined}
   */
  command;
  /**
   * The sealed roll that was on its way. Finish it with `sendSeal`.
   * @type {import("./seals.js").Secret | undefined}
   */
  secret;

  /**
   * @param {string} reason
   * @param {{cause?: unknown, retryAfter?: number, problem?: import("../types/schemas.js").Problem}} [facts]
   */
  constructor(reason, { cause, retryAfter, problem } = {}) {
    super(`the server is unavailable: ${reason}`, cause === undefined ? {} : { cause });
    /** For how many seconds the server asked to be left alone. */
    this.retryAfter = retryAfter;
    this.problem = problem;
  }

  /** Whether the server is well, and waits for a witness. */
  get awaitsWitness() {
    return ["witness_away", "awaiting_witness"].includes(this.problem?.code ?? "");
  }
}

/**
 * The roll is logged and its dice are sound, but the server reads its text as another release would. Do not use the
 * result, and do not send the command again.
 */
export class ReadDifferentlyError extends AstragalError {
  name = "ReadDifferentlyError";

  /**
   * @param {string} message
   * @param {{seq: number, expected: string, logged: string}} facts
   */
  constructor(message, { seq, expected, logged }) {
    super(message);
    this.seq = seq;
    /** The canonical form that this release gives. */
    this.expected = expected;
    /** The canonical form that was rolled. */
    this.logged = logged;
  }
}
