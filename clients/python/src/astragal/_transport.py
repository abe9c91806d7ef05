"""HTTP itself: requests, retries, and the sorting of failures."""

import functools
import itertools
import json
import random
import re
import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from http.client import HTTPException, HTTPResponse
from typing import Any, TypeAlias, TypeVar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPRedirectHandler, OpenerDirector, Request, build_opener

from ._core import to_json
from ._errors import AstragalError, CouldNotCheckError, RefusedError, UnavailableError, UsageError

# A long `advance`, or the first load of a long session, can take this long.
ANSWER_TIMEOUT_SECONDS = 120
FIRST_PAUSE_SECONDS = 0.25
# A server that asks for more patience than this is reported as unavailable at once.
LONGEST_PAUSE_SECONDS = 10

Query: TypeAlias = Mapping[str, str | int | bool | None]
T = TypeVar("T")


class Transport:
    def __init__(self, base: str, token: str | None, retries: int, opener: OpenerDirector | None) -> None:
        self.base, self.retries, self.opener = base, retries, opener or default_opener()
        self.token = token and token.strip()
        if self.token and re.search("[^!-~]", self.token):
            raise UsageError("the token holds a character that no token has")

    @contextmanager
    def open(
        self,
        path: str,
        query: Query | None = None,
        body: bytes | None = None,
        headers: Mapping[str, str] | None = None,
        timeout_seconds: float = ANSWER_TIMEOUT_SECONDS,
    ) -> Iterator[HTTPResponse]:
        """Sends once, as a POST if there is a body. Only the caller knows whether sending again is safe."""
        if re.search("[^!-~]", path):
            raise UsageError(f"{path!r} holds a character that no route has")
        request = Request(self.base + path + query_text(query or {}), body, {"User-Agent": "astragal-python"})
        for name, value in (headers or {}).items():
            request.add_header(name, value)
        if body is not None:
            request.add_header("Content-Type", "application/json")
        if self.token:
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with self.opener.open(request, timeout=timeout_seconds) as response:
                yield response
        except HTTPError as refusal:
            with refusal:
                raise failure_of(refusal) from None
        except (OSError, HTTPException) as error:
            raise UnavailableError(f"the server is unavailable: {getattr(error, 'reason', error)}") from error

    def read(self, path: str, query: Query | None = None, **request: Any) -> bytes:
        """Like `open`, for the whole answer."""
        with self.open(path, query, **request) as response:
            return response.read()

    def get_bytes(self, path: str, query: Query | None = None) -> bytes:
        return self.retrying(lambda: self.read(path, query))

    def get(self, path: str, query: Query | None = None) -> Any:
        return parse_reply(self.get_bytes(path, query))

    def post(self, path: str, body: object, timeout_seconds: float = ANSWER_TIMEOUT_SECONDS) -> Any:
        """Sends once."""
        return parse_reply(self.read(path, body=to_json(body), timeout_seconds=timeout_seconds))

    def enter(self, path: str, body: object) -> Any:
        """Opens or joins a session, with a secret idempotency key so that a lost answer can be asked for again."""
        headers = {"Idempotency-Key": secrets.token_hex(16)}
        return parse_reply(self.retrying(lambda: self.read(path, body=to_json(body), headers=headers)))

    def retrying(self, attempt: Callable[[], T]) -> T:
        """Calls `attempt` until it has an answer, or the retries are spent."""
        for failures in itertools.count():
            try:
                return attempt()
            except UnavailableError as error:
                if error.awaits_witness or failures >= self.retries or (error.retry_after or 0) > LONGEST_PAUSE_SECONDS:
                    raise
                time.sleep(pause_seconds(failures, error.retry_after))
        raise AssertionError("the count has no end")


def pause_seconds(failures: int, asked_seconds: int | None) -> float:
    """Longer after each failure, as long as the server asked, and never in step with other clients."""
    growing = min(FIRST_PAUSE_SECONDS * (1 << min(failures, 16)), LONGEST_PAUSE_SECONDS)
    # The shared generator is left alone, since a game may have seeded it.
    return max(asked_seconds or 0, growing) * random.SystemRandom().uniform(1, 1.25)


def query_text(query: Query) -> str:
    given = {name: value for name, value in query.items() if value is not None}
    text = urlencode({name: str(value).lower() if isinstance(value, bool) else value for name, value in given.items()})
    return text and f"?{text}"


def parse_reply(text: bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise CouldNotCheckError("the server's answer is not JSON; is the address right?") from error


def failure_of(response: HTTPError) -> AstragalError:
    status, problem = response.code, problem_in(response)
    if status >= 500 or status in (408, 429):
        reason = f"{problem['detail']} ({problem['code']})" if problem else f"status {status}"
        asked = re.fullmatch("[0-9]{1,9}", response.headers.get("Retry-After", ""))
        seconds = int(asked[0]) if asked else None
        return UnavailableError(f"the server is unavailable: {reason}", retry_after=seconds, problem=problem)
    if problem:
        return RefusedError.of(problem)
    if location := response.headers.get("Location"):
        return CouldNotCheckError(f"the answer redirects to {location}; give the server's own address")
    return CouldNotCheckError(f"the answer is status {status}, with no problem document; is the address right?")


def problem_in(response: HTTPError) -> Any:
    try:
        document = parse_reply(response.read())
    except (CouldNotCheckError, OSError, HTTPException):
        return None
    match document:
        case {"status": int(), "code": str(), "detail": str()}:
            return document
    return None


class NoRedirects(HTTPRedirectHandler):
    """`urllib` would follow a redirected POST with a GET, and so drop the command."""

    def redirect_request(self, *_: object, **__: object) -> None:
        return None


@functools.cache
def default_opener() -> OpenerDirector:
    return build_opener(NoRedirects)
