"""A seat at a table. The core decides what to send and what to believe, and this file does the HTTP."""

from __future__ import annotations

import contextlib
import itertools
import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, cast

from typing_extensions import TypedDict, Unpack

from . import schemas
from ._command import Command
from ._core import call
from ._errors import AstragalError, DiceError, InvalidError, RefusedError, UnavailableError
from ._results import Secret, Verified
from ._transport import Transport, parse_reply, pause_seconds

if TYPE_CHECKING:
    from ._session import Session

# After a silence this long, the server may have been taken back in time without the player noticing.
LONG_SILENCE_SECONDS = 10
CHECKPOINT_TIMEOUT_SECONDS = 10


@dataclass(frozen=True, kw_only=True)
class Sent:
    """A command that is in the log."""

    receipt: str = field(repr=False)
    """The proof, to keep or to show. It holds no secret that the command issued."""
    verified: Verified
    """What it proves."""
    reply: schemas.CommandReceipt = field(repr=False)
    """The server's whole answer. Nothing signs its `notices`, its `post`, or the host in its `url`."""
    repeated: bool
    """The key had been used before, so this is that first event, and nothing new was logged."""
    warnings: list[schemas.Notice]
    """`nonce-moved`, `chain-replaced`, `seed-unchecked`, `reading-unchecked`, `required-changed`, `witness-missed`."""
    token: str | None = field(repr=False)
    """The new secret after `replace_token`. If it is this player's own, it is in use already."""
    invite: str | None = field(repr=False)
    """The new secret after `replace_invite` or `remove_player`."""
    read_token: str | None = field(repr=False)
    """The new secret after either of those, in a private session."""


@dataclass(frozen=True, kw_only=True)
class Rolled(Sent):
    roll: schemas.Roll


@dataclass(frozen=True, kw_only=True)
class Sealed(Sent):
    secret: Secret = field(repr=False)
    roll: schemas.RolledDice = field(repr=False)
    notices: list[schemas.Notice]
    """How `seal` read the expression."""


class RollFields(TypedDict, total=False):
    """The fields of `schemas.RollRequest` that a caller has reason to set."""

    label: str | None
    account: str | None
    source: str | None
    notation: str | None
    rounding: schemas.Rounding | None
    strict: bool | None
    client_seed: str | None
    expect_size: int | None


class Player:
    """A member of a session. Use `Server.open`, `Session.join` or `Session.attach`.

    Threads may share one. Its commands go one at a time, since only one draw may be in flight.
    """

    def __init__(self, session: Session, transport: Transport, number: int, seat: object) -> None:
        self.session = session
        """The session, read with this player's token."""
        self.number = number
        self.witness: str | None = None
        """The key of this player's own witness, which their commands ask for. `Witness.attend` sets it."""
        self.witness_wait: float = 60
        """For how many seconds a command waits for a witness that the host requires, before it is unavailable."""
        self._transport, self._seat, self._in_flight = transport, seat, threading.Lock()
        self._latest_checkpoint: str | None = None
        self._latest_time = 0.0

    @property
    def token(self) -> str:
        """The secret with which `Session.attach` returns to this seat."""
        return self._transport.token or ""

    def send(self, body: schemas.CommandBody | Command, *, post: schemas.Markup | None = None) -> Sent:
        """Logs a command, and verifies that its receipt is for this very command, seed and promised chain.

        With `post`, the reply also has the event as a post for a forum.
        """
        command = body if isinstance(body, Command) else Command(body)
        try:
            return self._deliver(command._parts, post)
        except UnavailableError as error:
            error.command = command
            raise

    def roll(self, expr: str, *, for_: str | None = None, **fields: Unpack[RollFields]) -> Rolled:
        """Sends a roll. One that fails on its way, as by dividing by zero, is logged all the same, and raises."""
        given = {name: value for name, value in {**fields, "for": for_}.items() if value is not None}
        sent = self.send(cast(schemas.RollRequest, {**given, "type": "roll", "expr": expr}))
        if roll := sent.verified["roll"]:
            return Rolled(**vars(sent), roll=roll)
        failure = cast(schemas.RollFailedOutcome, sent.verified["event"]["outcomes"][0])
        message = f"the roll failed: {failure['code'].replace('_', ' ')}; it is logged as event {sent.verified['seq']}"
        raise DiceError(message, code="roll", position=failure["position"])

    def dry_run(self, body: schemas.CommandBody) -> schemas.DryRun:
        """Asks what would be logged. Nothing is drawn."""
        reply, _ = self._post(call("dry_run", {"seat": self._seat, "command": Command(body)._parts}))
        return cast(schemas.DryRun, parse_reply(reply))

    def seal(
        self,
        expr: str,
        *,
        label: str | None = None,
        notation: str | None = None,
        rounding: schemas.Rounding | None = None,
        keep: Callable[[Secret], object] = lambda _: None,
    ) -> Sealed:
        """Rolls in secret. The server logs that you rolled, and learns neither what nor the result.

        `keep` saves the secret. It is called before the server hears of the roll, and again once there is a `seq`.
        """
        view = self.session.view("/dice")
        roll = {"expr": expr, "label": label, "notation": notation, "rounding": rounding, "seed": secrets.token_hex(16)}
        read = call("seal", {**roll, "session": self.session.url, "player": self.number, "view": view})
        keep(read["secret"])
        return self._send_seal(read["secret"], view, keep, read["notices"])

    def send_seal(self, secret: Secret, *, keep: Callable[[Secret], object] = lambda _: None) -> Sealed:
        """Finishes a sealed roll whose answer was lost. It never makes a second roll."""
        return self._send_seal(secret, self.session.view("/dice"), keep, [])

    def reveal(self, secret: Secret) -> Sent:
        """Opens a sealed roll, so that everyone can check it."""
        return self._deliver(call("reveal_command", {"secret": secret, "entropy": secrets.token_hex(16)}))

    def _send_seal(
        self, unsent: Secret, view: object, keep: Callable[[Secret], object], notices: list[schemas.Notice]
    ) -> Sealed:
        try:
            sent = self._deliver(call("seal_command", {"secret": unsent, "entropy": secrets.token_hex(16)}))
        except UnavailableError as error:
            error.secret = unsent
            raise
        event = sent.verified["event"]
        seq, draw, witnessed = event["seq"], event.get("draw"), event.get("witnessed")
        secret: Secret = {**unsent, "seq": seq}
        keep(secret)
        if not draw:
            reason = "the server spent no link on the roll"
            raise InvalidError(f"event {seq}: {reason}", seq=seq, reason=reason, signed=True)
        link = witnessed["link"] if witnessed else draw["link"]
        roll = call("sealed_roll", {"secret": secret, "view": view, "link": link, "nonce": draw["nonce"]})
        return Sealed(**vars(sent), secret=secret, roll=roll, notices=notices)

    def _deliver(self, command: dict[str, Any], post: schemas.Markup | None = None) -> Sent:
        with self._in_flight:
            unsent = not command.get("sent")
            # If a retry could ask otherwise, a server could drop the connection whenever it liked the other result.
            if unsent and self.witness and isinstance(command["body"], dict):
                command["body"].setdefault("witness", self.witness)
            command["sent"] = True
            request = call("send", {"seat": self._seat, "command": command, "unsent": unsent})
            # The wall clock, unlike the monotonic one, counts the time that a laptop sleeps.
            if abs(time.time() - self._latest_time) > LONG_SILENCE_SECONDS:
                self._show_latest_checkpoint()
            while True:
                try:
                    reply, replayed = self._post(request, post)
                except RefusedError as refusal:
                    if refusal.code != "stale":
                        raise
                    problem = refusal.problem
                else:
                    return self._accept(request["sending"], reply, replayed)
                self._show_latest_checkpoint()
                stale = {"sending": request["sending"], "problem": problem, "me": self.session.view("/me")}
                request = call("resend", {"seat": self._seat, **stale})
                self._seat = request["seat"]

    def _post(self, request: dict[str, Any], post: schemas.Markup | None = None) -> tuple[bytes, bool]:
        """The reply, and whether the key had been used before this request was first sent."""
        attempts, deadline = itertools.count(), time.monotonic() + self.witness_wait

        def attempt() -> tuple[bytes, bool]:
            if failures := next(attempts):
                self._show_latest_checkpoint()
            with self._transport.open("/commands", {"post": post}, request["body"].encode(), request["headers"]) as got:
                return got.read(), failures == 0 and "Idempotent-Replayed" in got.headers

        while True:
            try:
                return self._transport.retrying(attempt)
            except UnavailableError as error:
                if not error.awaits_witness or time.monotonic() >= deadline:
                    raise
                time.sleep(min(pause_seconds(0, error.retry_after), self.witness_wait))

    def _accept(self, sending: object, text: bytes, replayed: bool) -> Sent:
        accepted = call("accept", {"seat": self._seat, "sending": sending, "reply": 1}, [text])
        reply = parse_reply(text)
        self._seat, self._latest_checkpoint, self._latest_time = accepted["seat"], reply["checkpoint"], time.time()
        if accepted["own_token"]:
            self._transport.token = accepted["token"]
        if accepted["dispute"]:
            self._settle(accepted["dispute"])
        fields = {name: accepted[name] for name in ("receipt", "verified", "warnings", "token", "invite", "read_token")}
        return Sent(**fields, reply=reply, repeated=accepted["earlier"] or replayed)

    def _settle(self, dispute: dict[str, Any]) -> NoReturn:
        """The core tells another release's reading of a roll from a lie."""
        answer, server = None, Transport(self.session.server.url, None, 0, self._transport.opener)
        with contextlib.suppress(RefusedError):
            answer = server.post("/v1/dice/parse", dispute["question"])
        call("settle", {"dispute": dispute, "answer": answer})
        raise AssertionError("settling always ends in an error")

    def _show_latest_checkpoint(self) -> None:
        """Lets a server that has lost events find that out before it spends a link again."""
        if self._latest_checkpoint:
            # A failure here is left for the command itself to meet.
            with contextlib.suppress(AstragalError):
                self._transport.post("/checkpoint", {"checkpoint": self._latest_checkpoint}, CHECKPOINT_TIMEOUT_SECONDS)
