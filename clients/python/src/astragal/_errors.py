"""Why a call failed, sorted by what the caller should do next."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._command import Command
    from ._results import Secret
    from .schemas import Problem


class AstragalError(Exception):
    """Every error of this package is one of this class's subclasses."""

    def __init__(self, message: str, **facts: object) -> None:
        super().__init__(message)
        vars(self).update(facts)

    def __init_subclass__(cls) -> None:
        # A traceback then shows the name by which to catch it.
        if cls.__module__ == __name__:
            cls.__module__ = "astragal"


class InvalidError(AstragalError):
    """A receipt, a log or a server's answer was checked, and it is false."""

    seq: int | None = None
    """The event at fault, if it is one event."""
    reason: str
    """What is wrong. It may quote the data, so show it as text."""
    expected: str | None = None
    """What the rules or the signed bytes give."""
    found: str | None = None
    """What the data says instead."""
    signed: bool
    """The server's key signed what is wrong, so damage to the file cannot explain it."""


class AlarmError(InvalidError):
    """A witness has caught the server out, and has stopped answering. Keep the `evidence`."""

    code: str
    """`fork`, `rollback`, `unsettled`, `repeated_draw` or `bad_news`."""
    evidence: str
    """JSON, with what the server signed before and what it signs now. It holds no secret of the witness."""


class CouldNotCheckError(AstragalError):
    """The data is of another kind, is from a newer release, or could not be read. Nothing is known of its truth."""


class DiceError(AstragalError):
    """An expression cannot be read, rolled or given odds."""

    code: str
    """Such as `invalid`, `ambiguous`, `limit`, `roll` or `unsupported`."""
    position: int | None = None
    """The index of the fault in the expression."""
    suggestion: str | None = None
    """A whole expression that probably says what was meant."""


class UsageError(AstragalError):
    """An argument cannot be used, and nothing was sent."""


class RefusedError(AstragalError):
    """The server refused, and logged nothing. The same request would be refused again."""

    status: int
    code: str
    """A stable name for the cause, such as `tile_occupied`."""
    detail: str
    problem: Problem
    """The whole problem document, with what this cause adds."""

    @classmethod
    def of(cls, problem: Problem) -> RefusedError:
        code, detail = problem["code"], problem["detail"]
        return cls(f"{detail} ({code})", status=problem["status"], code=code, detail=detail, problem=problem)


class UnavailableError(AstragalError):
    """The server could not be reached, or could not answer for now. A command may or may not have been logged."""

    command: Command | None = None
    """The command that was on its way. Send this again, never a new one."""
    secret: Secret | None = None
    """The sealed roll that was on its way. Finish it with `send_seal`."""
    retry_after: int | None = None
    """For how many seconds the server asked to be left alone."""
    problem: Problem | None = None

    @property
    def awaits_witness(self) -> bool:
        """Whether the server is well, and waits for a witness."""
        return self.problem is not None and self.problem["code"] in ("witness_away", "awaiting_witness")


class ReadDifferentlyError(AstragalError):
    """The roll is logged and its dice are sound, but the server reads its text as another release would.

    Do not use the result, and do not send the command again.
    """

    seq: int
    expected: str
    """The canonical form that this release gives."""
    logged: str
    """The canonical form that was rolled."""
