"""The live feed: server-sent events, resumed where they broke off."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from http.client import HTTPResponse
from typing import Any

from ._core import call
from ._errors import CouldNotCheckError, UnavailableError
from ._transport import Query, Transport, parse_reply, pause_seconds
from .schemas import Event

# The server sends something every 15 seconds, so a longer silence is a dead connection.
SILENCE_SECONDS = 40
MAX_LINE_BYTES = 500_000_000


def follow(transport: Transport, seq: int, stop: threading.Event) -> Generator[Event, None, None]:
    failures = 0
    while not stop.is_set():
        asked_seconds = None
        try:
            with closing(read_lines(transport, "/events", {"from": seq})) as lines:
                for line in lines:
                    if stop.is_set():
                        return
                    failures = 0
                    # An event's JSON is always one line.
                    if line.startswith(b"data:"):
                        data = line.removeprefix(b"data:")
                        call("event", {"event": 1, "seq": seq}, [data])
                        seq += 1
                        yield parse_reply(data)
        except UnavailableError as error:
            asked_seconds = error.retry_after
        stop.wait(pause_seconds(failures, asked_seconds))
        failures += 1


def read_messages(
    transport: Transport, path: str, on_open: Callable[[HTTPResponse], object]
) -> Generator[tuple[str, Any], None, None]:
    """The name and the JSON of each message of one connection."""
    fields: dict[bytes, bytes] = {}
    with closing(read_lines(transport, path, {}, on_open)) as lines:
        for line in lines:
            name, _, value = line.strip().partition(b":")
            fields[name] = value.strip()
            if not line.strip():
                if b"data" in fields:
                    yield fields.get(b"event", b"").decode(errors="replace"), parse_reply(fields[b"data"])
                fields = {}


def read_lines(
    transport: Transport, path: str, query: Query, on_open: Callable[[HTTPResponse], object] = lambda _: None
) -> Generator[bytes, None, None]:
    """The whole lines of one connection."""
    headers = {"Accept": "text/event-stream"}
    with transport.open(path, query, headers=headers, timeout_seconds=SILENCE_SECONDS) as response:
        if response.headers.get_content_type() != "text/event-stream":
            raise CouldNotCheckError("the server's answer is not a feed; is the address right?")
        on_open(response)
        while (line := response.readline(MAX_LINE_BYTES)).endswith(b"\n"):
            yield line
        if len(line) == MAX_LINE_BYTES:
            raise CouldNotCheckError("the feed holds a line far larger than any event")
