"""What a player brings to a request: the command, and the key that signs it."""

from __future__ import annotations

import json
import secrets
from dataclasses import dataclass, field
from typing import Any

from ._core import call, to_json
from ._errors import UsageError
from .schemas import CommandBody


class Command:
    """One thing to do, at most once.

    Sending the same `Command` again is a retry: it has the same idempotency key and client seed, so a server gains
    nothing by pretending to fail. A `key` is 1 to 255 printable ASCII characters that name this action for ever.
    """

    def __init__(self, body: CommandBody, *, key: str | None = None) -> None:
        if not isinstance(key, str | None):
            raise UsageError("an idempotency key must be text")
        # The command as the core takes it.
        self._parts: dict[str, Any] = {
            # A copy, since a retry must not change with the caller's dict.
            "body": json.loads(to_json(body)),
            "key": secrets.token_hex(16) if key is None else key.strip(),
            "key_was_given": key is not None,
            "entropy": secrets.token_hex(16),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        # One that was stored may have been sent since, so its key may have been used.
        self._parts = state["_parts"]
        self._parts["key_was_given"] = True

    @property
    def key(self) -> str:
        """Its idempotency key."""
        return str(self._parts["key"])


@dataclass(frozen=True)
class PlayerKey:
    """A player's own Ed25519 key, which keeps the operator from acting in their name. Use `random` or `parse`."""

    secret: str = field(repr=False)
    """The one line of a key file."""
    public_key: str
    """In hex, for other players to compare."""

    @classmethod
    def random(cls) -> PlayerKey:
        return cls.parse(f"PRIVATE+PLAYER+KEY+{secrets.token_hex(32)}")

    @classmethod
    def parse(cls, secret: str) -> PlayerKey:
        """Reads what `secret` gave, or the text of a file from `astragal keygen`."""
        return cls(**call("player_key", {"secret": secret}))
