/** Every error of this package is one of this class's subclasses. */
export class AstragalError extends Error {
}
/** A receipt, a log or a server's answer was checked, and it is false. */
export class InvalidError extends AstragalError {
    /**
     * @param {string} message
     * @param {{seq: number | null, reason: string, expected?: string, found?: string, signed: boolean}} fault
     */
    constructor(message: string, { seq, reason, expected, found, signed }: {
        seq: number | null;
        reason: string;
        expected?: string;
        found?: string;
        signed: boolean;
    });
    /** The event at fault, if it is one event. */
    seq: number | null;
    /** What is wrong. It may quote the data, so show it as text. */
    reason: string;
    /** What the rules or the signed bytes give. */
    expected: string | undefined;
    /** What the data says instead. */
    found: string | undefined;
    /** The server's key signed what is wrong, so damage to the file cannot explain it. */
    signed: boolean;
}
/** A witness has caught the server out, and has stopped answering. Keep the `evidence`. */
export class AlarmError extends InvalidError {
    /**
     * @param {{code: string, reason: string, message: string}} alarm
     * @param {string} evidence
     */
    constructor({ code, reason, message }: {
        code: string;
        reason: string;
        message: string;
    }, evidence: string);
    /** `fork`, `rollback`, `unsettled`, `repeated_draw` or `bad_news`. */
    code: string;
    /** JSON, with what the server signed before and what it signs now. It holds no secret of the witness. */
    evidence: string;
}
/** The data is of another kind, is from a newer release, or could not be read. Nothing is known of its truth. */
export class CouldNotCheckError extends AstragalError {
}
/** An expression cannot be read, rolled or given odds. */
export class DiceError extends AstragalError {
    /**
     * @param {string} message
     * @param {{code: string, position?: number, suggestion?: string}} facts
     */
    constructor(message: string, { code, position, suggestion }: {
        code: string;
        position?: number;
        suggestion?: string;
    });
    /** Such as `invalid`, `ambiguous`, `limit`, `roll` or `unsupported`. */
    code: string;
    /** The place of the fault, in code points from 0. */
    position: number | undefined;
    /** A whole expression that probably says what was meant. */
    suggestion: string | undefined;
}
/** An argument cannot be used, and nothing was sent. */
export class UsageError extends AstragalError {
}
/** The server refused, and logged nothing. The same request would be refused again. */
export class RefusedError extends AstragalError {
    /** @param {import("../types/schemas.js").Problem} problem */
    constructor(problem: import("../types/schemas.js").Problem);
    status: number;
    /** A stable name for the cause, such as `tile_occupied`. */
    code: string;
    detail: string;
    /** The whole problem document, with what this cause adds. */
    problem: {
        code: string;
        detail: string;
        status: number;
        title: string;
        type: string;
    } & {
        [key: string]: unknown;
    };
}
/** The server could not be reached, or could not answer for now. A command may or may not have been logged. */
export class UnavailableError extends AstragalError {
    /**
     * @param {string} reason
     * @param {{cause?: unknown, retryAfter?: number, problem?: import("../types/schemas.js").Problem}} [facts]
     */
    constructor(reason: string, { cause, retryAfter, problem }?: {
        cause?: unknown;
        retryAfter?: number;
        problem?: import("../types/schemas.js").Problem;
    });
    /**
     * The command that was on its way. Send this again, never a new one.
     * @type {import("./command.js").Command | undefined}
     */
    command: import("./command.js").Command | undefined;
    /**
     * The sealed roll that was on its way. Finish it with `sendSeal`.
     * @type {import("./seals.js").Secret | undefined}
     */
    secret: import("./seals.js").Secret | undefined;
    /** For how many seconds the server asked to be left alone. */
    retryAfter: number | undefined;
    problem: ({
        code: string;
        detail: string;
        status: number;
        title: string;
        type: string;
    } & {
        [key: string]: unknown;
    }) | undefined;
    /** Whether the server is well, and waits for a witness. */
    get awaitsWitness(): boolean;
}
/**
 * The roll is logged and its dice are sound, but the server reads its text as another release would. Do not use the
 * result, and do not send the command again.
 */
export class ReadDifferentlyError extends AstragalError {
    /**
     * @param {string} message
     * @param {{seq: number, expected: string, logged: string}} facts
     */
    constructor(message: string, { seq, expected, logged }: {
        seq: number;
        expected: string;
        logged: string;
    });
    seq: number;
    /** The canonical form that this release gives. */
    expected: string;
    /** The canonical form that was rolled. */
    logged: string;
}
