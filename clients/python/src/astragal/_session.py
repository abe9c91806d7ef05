"""A server, and one of its sessions as a reader sees it."""

from __future__ import annotations

import re
import threading
from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, cast, overload
from urllib.parse import urlsplit
from urllib.request import OpenerDirector

from . import schemas
from ._checks import Key, read_key
from ._command import PlayerKey
from ._core import call
from ._errors import UsageError
from ._feed import follow
from ._player import Player
from ._results import Verified
from ._transport import Query, Transport

# A private session's event pages stand below their tokens.
SESSION_URL = re.compile(r"(?P<server>.*?)(?:/shared/(?P<token>[^/]+)|/v1)?/sessions/(?P<id>[^/?#]*)(?P<rest>.*)")


@dataclass(frozen=True)
class Opened:
    host: Player
    invite: str = field(repr=False)
    read_token: str | None = field(repr=False)
    """Only a private session has one."""


@dataclass(frozen=True)
class Fetched:
    receipt: str = field(repr=False)
    verified: Verified


class Server:
    def __init__(
        self,
        url: str,
        *,
        key: Key | None = None,
        creation_token: str | None = None,
        retries: int = 3,
        opener: OpenerDirector | None = None,
    ) -> None:
        """Nothing is sent yet.

        Args:
            url: Such as `https://dice.example`.
            key: Pins the server's key. Otherwise the first one that it names is trusted from then on.
            creation_token: The operator's, which `open` needs unless the server lets anyone in.
            retries: How often a call that is safe to repeat is tried again.
            opener: From `urllib.request.build_opener`, for a proxy or a private certificate authority.
        """
        self.url = checked_url(url)
        self._transport = Transport(self.url, creation_token, retries, opener)
        self._key = None if key is None else read_key(key)

    def key(self) -> str:
        """The key that every answer is checked with."""
        self._key = self._key or read_key(self._transport.get_bytes("/v1/key"))
        return self._key

    def open(
        self,
        *,
        name: str | None = None,
        host: str | None = None,
        visibility: schemas.Visibility | None = None,
        factory: schemas.FactoryOptions | None = None,
        player_key: PlayerKey | None = None,
    ) -> Opened:
        """Opens a session. With a `player_key`, the host signs every command, for ever."""
        options = {"name": name, "host": host, "visibility": visibility, "factory": factory}
        created, player = self._enter(self._transport, "/v1/sessions", options, player_key)
        return Opened(player, created["invite"], created.get("read_token"))

    def session(self, id: str, *, token: str | None = None) -> Session:
        """The `token` is a member's, or a private session's read-only one."""
        if not re.fullmatch("[0-9a-fA-F]{32}", id):
            raise UsageError("a session's id is 32 hex digits")
        retries, opener = self._transport.retries, self._transport.opener
        return Session(self, id, Transport(f"{self.url}/v1/sessions/{id}", token, retries, opener))

    def _enter(
        self, transport: Transport, path: str, body: dict[str, Any], player_key: PlayerKey | None, id: str | None = None
    ) -> tuple[Any, Player]:
        """Opens or joins, and gives the reply with its new player."""
        # The token is shown only once, so nothing may be left to fetch after it.
        self.key()
        reply = transport.enter(path, {**body, "public_key": player_key and player_key.public_key})
        session = self.session(id or reply["session"], token=reply["token"])
        return reply, session._seat({**reply, "nonce": 1, "commitments": [reply["commitment"]]}, player_key)


class Session:
    """Use `Session.at` or `Server.session`."""

    def __init__(self, server: Server, id: str, transport: Transport) -> None:
        self.server, self.id, self.url, self._transport = server, id, transport.base, transport

    @staticmethod
    def at(
        url: str,
        *,
        token: str | None = None,
        key: Key | None = None,
        retries: int = 3,
        opener: OpenerDirector | None = None,
    ) -> Session:
        """The session at `…/v1/sessions/ID`, or at any address below that, such as a receipt's. Nothing is sent yet."""
        if not (found := SESSION_URL.fullmatch(url.strip())):
            raise UsageError("a session's address is the server's, then /v1/sessions/ and its id")
        in_query = re.search("[?&#]token=([^&#]*)", found["rest"])
        server = Server(found["server"], key=key, retries=retries, opener=opener)
        return server.session(found["id"], token=token or (in_query[1] if in_query else found["token"]))

    def join(self, name: str, invite: str, *, player_key: PlayerKey | None = None) -> Player:
        """Takes a new seat. With a `player_key`, the player signs every command, for ever."""
        return self.server._enter(self._transport, "/players", {"name": name, "invite": invite}, player_key, self.id)[1]

    def attach(self, *, player_key: PlayerKey | None = None) -> Player:
        """Returns to the seat of this session's token, with the key that the player joined with, if any."""
        return self._seat(self.view("/me"), player_key)

    @overload
    def view(self, path: Literal[""] = "", query: Query | None = None) -> schemas.SessionInfo: ...
    @overload
    def view(self, path: Literal["/me"], query: Query | None = None) -> schemas.Me: ...
    @overload
    def view(self, path: Literal["/witnesses"], query: Query | None = None) -> schemas.Witnesses: ...
    @overload
    def view(self, path: Literal["/state"], query: Query | None = None) -> schemas.State: ...
    @overload
    def view(self, path: Literal["/rolls"], query: Query | None = None) -> schemas.RollPage: ...
    @overload
    def view(self, path: Literal["/dice"], query: Query | None = None) -> schemas.LiveDiceView: ...
    @overload
    def view(self, path: Literal["/factory"], query: Query | None = None) -> schemas.LiveFactoryView: ...
    @overload
    def view(self, path: Literal["/factory/deposits"], query: Query | None = None) -> schemas.Deposits: ...
    @overload
    def view(self, path: Literal["/arena"], query: Query | None = None) -> schemas.LiveArenaView: ...
    @overload
    def view(self, path: Literal["/arena/preview"], query: Query | None = None) -> schemas.LiveArenaPreview: ...
    @overload
    def view(self, path: Literal["/arena/spellbook"], query: Query | None = None) -> schemas.Spellbook: ...
    @overload
    def view(self, path: Literal["/match"], query: Query | None = None) -> schemas.LiveMatchView: ...
    @overload
    def view(self, path: Literal["/match/replay"], query: Query | None = None) -> schemas.MatchStep: ...
    @overload
    def view(self, path: str, query: Query | None = None) -> Any: ...
    def view(self, path: str = "", query: Query | None = None) -> Any:
        """Any view below the session's address, such as `"/state"`. Views are not signed."""
        if path and not path.startswith("/"):
            raise UsageError(f"a view's path begins with a slash, as in '/{path}'")
        return self._transport.get(path, query)

    def events(self, start: int = 0) -> schemas.EventPage:
        """Up to 1,000 events. Only a receipt or an audit proves that one is in the log."""
        return cast(schemas.EventPage, self._transport.get("/events", {"from": start, "limit": 1000}))

    def feed(self, start: int = 0, *, stop: threading.Event | None = None) -> Generator[schemas.Event, None, None]:
        """Every event from number `start` on, as it happens, with no gap or repeat.

        It reconnects for as long as it takes. Leave the loop to end it. From another thread, set `stop`, which is
        noticed when the server next sends anything, as it does every 15 seconds.
        """
        return follow(self._transport, start, stop or threading.Event())

    def receipt(self, seq: int) -> Fetched:
        """One event's receipt, verified."""
        receipt, key = self._transport.get_bytes(f"/events/{seq}"), self.server.key().encode()
        verified = call("verify", {"receipt": 1, "key": 2, "session": self.id, "seq": seq}, [receipt], [key])
        return Fetched(receipt.decode(errors="replace"), verified)

    def checkpoint(self) -> str:
        """The log's latest checkpoint, verified. It is a signed note, to keep as it is."""
        note = self._transport.get_bytes("/checkpoint").decode(errors="replace")
        self._call("checkpoint", note=note)
        return note

    def show_checkpoint(self, checkpoint: str) -> bool:
        """Shows the server a checkpoint that it signed, and says whether its log still holds that history.

        A `Player` does this by itself. Call it with a checkpoint that you kept from an earlier run.
        """
        found = self._transport.retrying(lambda: self._transport.post("/checkpoint", {"checkpoint": checkpoint}))
        return bool(found["in_log"])

    def check_consistency(self, one: str, other: str) -> None:
        """Has the server prove that the longer of two checkpoints extends the shorter."""
        shorter, longer = sorted(self._call("checkpoint", note=note)["size"] for note in (one, other))
        proof = [] if shorter == longer else self.view("/consistency", {"from": shorter, "to": longer})["proof"]
        self._call("consistency", notes=[one, other], proof=proof)

    def export(self) -> bytes:
        """The whole log, for `audit`."""
        return self._transport.get_bytes("/export")

    def _seat(self, me: Mapping[str, Any], player_key: PlayerKey | None) -> Player:
        fields = {name: me.get(name) for name in ("player", "nonce", "commitments", "required")}
        seat = self._call("seat", **fields, player_key=player_key and player_key.secret)
        return Player(self, self._transport, me["player"], seat)

    def _call(self, operation: str, **arguments: object) -> Any:
        """Runs one of the core's operations that check what this session's server signed."""
        return call(operation, {"key": self.server.key(), "session": self.id, **arguments})


def checked_url(url: str) -> str:
    url = url.strip().rstrip("/")
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("it must begin http:// or https://")
        if re.search(r"[\s?#]", url) or "@" in parts.netloc or not parts.path.isascii() or parts.port == 0:
            raise ValueError("it may hold only a host, a port and a path")
        parts.hostname.encode("idna")
    except ValueError as error:
        raise UsageError(f"{url!r} is not a server's address: {error}") from None
    return url
