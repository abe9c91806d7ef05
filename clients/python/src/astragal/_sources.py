"""Whatever a caller gives as a file, as chunks of bytes for the core."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

from ._core import to_json
from ._errors import CouldNotCheckError, UsageError

CHUNK_BYTES = 1 << 20
# No receipt, log, key or note looks like this.
FILE_NAME = re.compile(r"[^{\n]{1,255}\.(jsonl?|gz|pub|checkpoint)")

Source: TypeAlias = str | bytes | bytearray | memoryview | os.PathLike[str] | Iterable[bytes] | Iterable[str]
"""A file's text; its bytes, which may be gzipped or UTF-16; its `Path`; or the open file, or any other stream of it."""


def read(source: object, what: str, on_progress: Callable[[int, int | None], object] | None = None) -> Iterator[bytes]:
    """The source as an input of the core. Nothing is opened until the core asks."""
    if not isinstance(source, os.PathLike | Iterable):
        raise UsageError(f"{what} must be text, bytes, a Path or an open file, not {type(source).__name__}")
    if isinstance(source, str) and FILE_NAME.fullmatch(source):
        raise CouldNotCheckError(f"{what} is only a file's name; give its text, or a Path")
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
