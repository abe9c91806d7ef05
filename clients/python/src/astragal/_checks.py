"""Checks receipts and whole logs, with nothing but the server's public key."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias, cast

from ._core import call, to_json
from ._errors import CouldNotCheckError, UsageError
from ._results import Report, Told, Verified

CHUNK_BYTES = 1 << 20

Source: TypeAlias = str | bytes | bytearray | memoryview | os.PathLike[str] | Iterable[bytes] | Iterable[str]
"""A file's text; its bytes, which may be gzipped or UTF-16; its `Path`; or the open file, or any other stream of it."""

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


def read(source: object, what: str, on_progress: Callable[[int, int | None], object] | None = None) -> Iterator[bytes]:
    """The source as an input of the core. Nothing is opened until the core asks."""
    if not isinstance(source, os.PathLike | Iterable):
        raise UsageError(f"{what} must be text, bytes, a Path or an open file, not {type(source).__name__}")
    bytes_read = 0
    for chunk, size in sized_chunks(source, what):
        yield chunk
        bytes_read += len(chunk)
        if on_progress:
            on_progress(bytes_read, size)


def sized_chunks(source: Any, what: str) -> Iterator[tuple[bytes, int | None]]:
    """Each chunk, with the size of them all if that is known."""
    try:
        if isinstance(source, os.PathLike):
            with open(source, "rb") as file:
                # A pipe says that its size is 0.
                size = os.fstat(file.fileno()).st_size or None
                while chunk := file.read(CHUNK_BYTES):
                    yield chunk, size
        elif isinstance(source, str | bytes | bytearray | memoryview | Mapping):
            whole = as_bytes(to_json(dict(source)) if isinstance(source, Mapping) else source)
            for start in range(0, len(whole), CHUNK_BYTES):
                yield whole[start : start + CHUNK_BYTES], len(whole)
        elif hasattr(source, "read"):
            while chunk := source.read(CHUNK_BYTES):
                yield as_bytes(chunk), None
        else:
            for chunk in source:
                yield as_bytes(chunk), None
    # A stream can fail in ways of its own, and none of them is a verdict.
    except Exception as error:
        raise CouldNotCheckError(f"{what} cannot be read: {error}") from error


def as_bytes(chunk: object) -> bytes:
    if isinstance(chunk, str):
        return chunk.encode()
    if isinstance(chunk, bytes | bytearray | memoryview):
        return bytes(chunk)
    raise TypeError(f"its parts must be text or bytes, not {type(chunk).__name__}")
