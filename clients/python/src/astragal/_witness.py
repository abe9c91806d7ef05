"""A second party to a session's draws. The core decides what to answer; this file stores its memory and does HTTP."""

from __future__ import annotations

import contextlib
import logging
import os
import secrets
import socket
import sqlite3
import threading
from collections.abc import Callable, Iterator
from http.client import HTTPResponse
from pathlib import Path
from typing import Any

from ._core import call, to_json
from ._errors import AlarmError, CouldNotCheckError, RefusedError, UnavailableError
from ._feed import read_messages
from ._player import Player
from ._results import WitnessReport
from ._transport import Transport, pause_seconds

# A pledge that was settled in another history looks like one that stays open.
LONGEST_OPEN_SECONDS = 60
# How often one piece of news is fetched again, because others with the same folder moved the memory.
MOST_FETCHES = 16


class Witness:
    """The witness that is kept in a folder, or a new one.

    Threads and processes may share it. Never copy the folder, or restore it from a backup: a witness that has
    forgotten a draw can be asked for it twice.
    """

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        # The key and the memory are in one file, so that neither can outlast the other.
        self._file = Path(folder).absolute() / "witness.sqlite"
        with self._transaction(create=True) as database:
            database.execute("CREATE TABLE IF NOT EXISTS kept (name TEXT PRIMARY KEY, text TEXT NOT NULL)")
            fresh = f"PRIVATE+WITNESS+KEY+{secrets.token_hex(32)}"
            database.execute("INSERT OR IGNORE INTO kept VALUES ('secret', ?)", [fresh])
            self._secret = kept(database, "secret")
        self.public_key: str = call("witness_key", {"secret": self._secret})["public_key"]
        """In hex, for the host to require and for players to compare."""

    def attend(
        self,
        player: Player,
        *,
        on_report: Callable[[WitnessReport], object] = lambda _: None,
        allow_restores: bool = False,
    ) -> Attendance:
        """Witnesses the draws of a player's session on a thread of its own, through any number of lost connections.

        It returns once the witness is present. Until it ends, the player's own commands ask for this witness.

        Args:
            on_report: Hears what the witness learns. Tell its user of all but `witnessed`. It hears of a restore before
                the next answer, which it can stop by raising.
            allow_restores: Goes on past a restore that the log admits, with a report.
        """
        # A wrong address fails here, where a stream would try it for ever.
        player.session.view("/witnesses")
        return Attendance(self, player, on_report, allow_restores)

    @contextlib.contextmanager
    def _transaction(self, *, create: bool = False) -> Iterator[sqlite3.Connection]:
        """Keeps every other user of the file waiting, and is on disk when it ends."""
        try:
            if create:
                self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.touch(mode=0o600)
            address = f"{self._file.as_uri()}?mode=rw"
            with contextlib.closing(sqlite3.connect(address, uri=True, timeout=60, isolation_level=None)) as database:
                for statement in ("PRAGMA synchronous = EXTRA", "PRAGMA fullfsync = ON", "BEGIN IMMEDIATE"):
                    database.execute(statement)
                yield database
                database.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            raise CouldNotCheckError(f"the witness's file {self._file} cannot be used: {error}") from error


def kept(database: sqlite3.Connection, name: str) -> str | None:
    return next((str(text) for (text,) in database.execute("SELECT text FROM kept WHERE name = ?", [name])), None)


class Attendance:
    """One witness at one seat. Use `Witness.attend`. Leaving a `with` block stops it."""

    def __init__(
        self, witness: Witness, player: Player, on_report: Callable[[WitnessReport], object], allow_restores: bool
    ) -> None:
        self._witness, self._player, self._on_report = witness, player, on_report
        signer = {"key": player.session.server.key(), "session": player.session.id}
        self._name = call("memory_name", signer)
        self._terms = {**signer, "player": player.number, "secret": witness._secret, "allow_restores": allow_restores}
        self._challenge = ""
        self._open: tuple[int, threading.Timer] | None = None
        self._failure: Exception | None = None
        self._connection: socket.socket | None = None
        self._arrived, self._stopping = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._run, name="astragal witness", daemon=True)
        self._thread.start()
        try:
            self._arrived.wait()
        except KeyboardInterrupt:
            self.stop()
            raise
        if self._failure:
            raise self._failure

    def stop(self) -> None:
        """Ends it, and closes its connection so that nobody waits for it."""
        self._stopping.set()
        if connection := self._connection:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)

    def wait(self) -> None:
        """Blocks until it ends. Raises `AlarmError` if the server is caught out, or `RefusedError` if the seat goes."""
        self._thread.join()
        if self._failure:
            raise self._failure

    def __enter__(self) -> Attendance:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.wait()

    def _run(self) -> None:
        try:
            self._serve()
        except Exception as error:
            self._failure = error
            if self._arrived.is_set():
                logging.getLogger("astragal").error("the witness has stopped: %s", error)
        self._watch_open(None)
        if self._player.witness == self._witness.public_key:
            self._player.witness = None
        self._arrived.set()

    def _serve(self) -> None:
        transport, failures = self._player._transport, 0
        while not self._stopping.is_set():
            token, asked_seconds = transport.token, None
            try:
                with contextlib.closing(read_messages(transport, "/witnesses", self._hold)) as messages:
                    for name, data in messages:
                        if name == "challenge":
                            self._greet(data.get("challenge"))
                        elif name == "news":
                            self._follow(to_json(data))
                            self._player.witness, failures = self._witness.public_key, 0
                            self._arrived.set()
            except UnavailableError as error:
                asked_seconds = error.retry_after
            except RefusedError as refusal:
                if refusal.code != "no_challenge" and token == transport.token:
                    raise
            finally:
                if self._connection:
                    self._connection.close()
            self._stopping.wait(pause_seconds(failures, asked_seconds))
            failures += 1

    def _hold(self, response: HTTPResponse) -> None:
        """Keeps a second handle on the stream's socket, with which another thread can end a read."""
        self._connection = socket.fromfd(response.fileno(), socket.AF_INET, socket.SOCK_STREAM)
        if self._stopping.is_set():
            self.stop()

    def _greet(self, challenge: str) -> None:
        with self._witness._transaction() as database:
            hello = call("hello", {"witness": self._recall(database), "challenge": challenge})
        self._player._transport.post("/witnesses", hello)
        self._challenge = challenge

    def _follow(self, news: bytes) -> None:
        for _ in range(MOST_FETCHES):
            step = self._consider(news)
            try:
                for report in step["reports"]:
                    if report["type"] == "restored":
                        report["evidence"] = step["evidence"]
                        self._on_report(report)
                if step["answer"]:
                    self._send(step["answer"])
            finally:
                for report in step["reports"]:
                    if report["type"] != "restored":
                        self._on_report(report)
            if not step["fetch"]:
                return self._watch_open(step["open"])
            query = {"key": self._witness.public_key, **step["fetch"]}
            news = self._player._transport.get_bytes("/witnesses/news", query)
        raise UnavailableError("the server's news never starts where the witness's memory stands")

    def _consider(self, news: bytes) -> Any:
        """The core's step, once its memory is on disk."""
        with self._witness._transaction() as database:
            step = call("consider", {"witness": self._recall(database), "news": 1}, [news])
            if alarm := step.get("alarm"):
                facts = {"code": alarm["code"], "reason": alarm["reason"], "evidence": step["evidence"]}
                raise AlarmError(alarm["message"], signed=alarm["code"] != "bad_news", **facts)
            database.execute("REPLACE INTO kept VALUES (?, ?)", [self._name, step["memory"]])
        return step

    def _recall(self, database: sqlite3.Connection) -> dict[str, object]:
        if kept(database, "secret") != self._witness._secret:
            raise CouldNotCheckError("the witness's file holds another key now")
        return {**self._terms, "memory": kept(database, self._name)}

    def _send(self, answer: object) -> None:
        """Its signature is the credential, so it goes with no token."""
        own = self._player._transport
        transport = Transport(own.base, None, own.retries, own.opener)
        query, body = {"challenge": self._challenge}, to_json(answer)
        # A refusal means that the draws go without this share, which the next news reports.
        with contextlib.suppress(RefusedError):
            transport.retrying(lambda: transport.read("/witnesses/answers", query, body=body))

    def _watch_open(self, pledge: int | None) -> None:
        """Starts the clock on the pledge that was answered, and has not been seen settled."""
        if self._open:
            if self._open[0] == pledge:
                return
            self._open[1].cancel()
            self._open = None
        if pledge is not None:
            message = f"the pledge at event {pledge} was answered a minute ago, and its draws have not been shown"
            report: WitnessReport = {"type": "unsettled", "pledge": pledge, "message": message}
            self._open = pledge, threading.Timer(LONGEST_OPEN_SECONDS, self._on_report, [report])
            self._open[1].daemon = True
            self._open[1].start()
