"""Checks receipts and whole logs, with nothing but the server's public key."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeAlias, cast

from ._core import call
from ._errors import UsageError
from ._results import Report, Told, Verified
from ._sources import Source, read

Key: TypeAlias = Source | Mapping[str, object]
"""The server's verifier key, or the reply of `/v1/key`."""


def verify(receipt: Source | Mapping[str, object], key: Key | None, *, witness: str | None = None) -> Verified:
    """Checks one receipt, and rolls its dice again. Raises `InvalidError` or `CouldNotCheckError`.

    With None for `key`, the receipt's own is used, which proves nothing about who wrote the receipt. With
    the key of a `witness`, a draw is invalid if it lacks that share or is marked missed.
    """
    arguments = {"receipt": 1, "key": None if key is None else 2, "witness": witness}
    return cast(Verified, call("verify", arguments, read(receipt, "the receipt"), read(key, "the key")))


def audit(
    log: Source,
    key: Key | None,
    *,
    kept: Sequence[Source | Mapping[str, object]] = (),
    allow_restores: bool = False,
    witness: str | None = None,
    on_progress: Callable[[int, int | None], object] | None = None,
    on_story: Callable[[Told], object] | None = None,
) -> Report:
    """Replays a whole export, checking every signature, draw and rule. Raises `InvalidError` or `CouldNotCheckError`.

    With None for `key`, the log's own is used, which proves nothing about who wrote the log.

    Args:
        kept: Checkpoints, receipts and commitments from earlier, which the log must agree with.
        allow_restores: Accepts, with a warning, a log that was restored from a backup.
        witness: A key whose share every draw must hold, with none marked missed, once the host has required it.
        on_progress: Hears how many bytes were read, and of how many, if that is known.
        on_story: Hears of each event that passes. Only the verdict says that they are signed.
    """
    if isinstance(kept, str | bytes | Mapping) or not isinstance(kept, Iterable):
        raise UsageError("`kept` must be a list of checkpoints, receipts or commitments")
    kept_files = [read(source, "a kept file") for source in kept]
    arguments = {
        "log": 1,
        "key": None if key is None else 2,
        "kept": list(range(3, 3 + len(kept_files))),
        "allow_restores": allow_restores,
        "witness": witness,
        "story": on_story is not None,
    }

    def tell(batch: list[Told]) -> None:
        for told in batch:
            if on_story:
                on_story(told)

    inputs = [read(log, "the log", on_progress), read(key, "the key"), *kept_files]
    return cast(Report, call("audit", arguments, *inputs, on_item=tell))


def read_key(key: Key) -> str:
    """The verifier key as text."""
    return cast(str, call("server_key", {"key": 1}, read(key, "the key")))
