#!/usr/bin/env python3
"""Measures the server beside its peers, with 64 clients on loopback, idempotency keys and full durability.

    cargo build --release && benches/server/run.py [throughput] [keys] [long_log] [large_store] [neighbour]

It needs Linux, wrk, PostgreSQL, Redis, jq and GNU time. TMPDIR chooses the disk.
"""

import base64
import resource
import socket
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from peers import Astragal, Load, Seat, output, pgbench, postgres, redis_xadd

BINARY = Path(__file__).resolve().parents[2] / "target/release/astragal"
SECONDS = 4
ROUNDS = 5


def alternate(**runs: Callable[[], Load]) -> list[Load]:
    """Takes turns, so that a noisy moment hits all alike, and gives the median of each."""
    rounds = [[run() for run in runs.values()] for _ in range(ROUNDS)]
    medians = [Load(median(x.per_second for x in loads), median(x.p99_ms for x in loads)) for loads in zip(*rounds)]
    for name, load in zip(runs, medians):
        print(f"  {name}: {load.per_second:,.0f} a second, p99 {load.p99_ms:.1f} ms")
    return medians


def throughput(folder: Path) -> None:
    with Astragal(BINARY, folder / "data") as server, postgres(folder / "postgres") as port:
        seats = [server.open() for _ in range(200)]
        insert, spread, busy, xadd = alternate(
            pgbench_insert=lambda: pgbench(port, folder, SECONDS),
            over_200_sessions=lambda: server.roll(seats, SECONDS),
            in_one_session=lambda: server.roll(seats[:1], SECONDS),
            redis_xadd=lambda: redis_xadd(folder / "redis", 100_000),
        )
    print(f"200 sessions against pgbench: {spread.per_second / insert.per_second:.2f} times (goal 1.4)")
    print(f"its p99 against pgbench's: {spread.p99_ms / insert.p99_ms:.2f} times (goal 1.0 at most)")
    print(f"one session against pgbench: {busy.per_second / insert.per_second:.2f} times (goal 2.0)")
    print(f"one session against Redis: {busy.per_second / xadd.per_second:.2f} times")


def keys(folder: Path) -> None:
    """What it costs to give each roll an idempotency key, in sessions old enough to keep their keys on disk."""
    with Astragal(BINARY, folder / "data") as server:
        seats = [server.open() for _ in range(200)]
        while server.size(seats[-1]) < 1100:
            server.roll(seats, SECONDS)
        for name, chosen in {"200 sessions": seats, "one session": seats[:1]}.items():
            plain, keyed = alternate(plain=lambda: server.roll(chosen, SECONDS, keyed=False), keyed=lambda: server.roll(chosen, SECONDS))
            print(f"{name} with keys against without: {keyed.per_second / plain.per_second:.2f} times (goal 0.95)")


def long_log(folder: Path) -> None:
    export = folder / "export.jsonl"
    with Astragal(BINARY, folder / "data") as server:
        short, long = server.open(), server.open()
        server.fill([short], 100_000)
        server.fill([long], 1_000_000)
        cold_start(server, short, long)
        urllib.request.urlretrieve(f"http://127.0.0.1:{server.port}/v1/sessions/{long.session}/export", export)
    audit(export)


def cold_start(server: Astragal, *seats: Seat) -> None:
    waits: list[list[float]] = [[] for _ in seats]
    # The wait depends on how far a log is past its snapshot, so each round moves both on.
    for _ in range(8):
        server.stop()
        server.start()
        server.open()
        for seat, seen in zip(seats, waits):
            started = time.perf_counter()
            server.send(seat, type="roll", expr="4d6kh3")
            seen.append(time.perf_counter() - started)
            for _ in range(127):
                server.send(seat, type="roll", expr="4d6kh3")
    for seat, seen in zip(seats, waits):
        print(f"  {server.size(seat):,} events: {mean(seen) * 1000:.1f} ms")
    print(f"a cold session ten times as long: {mean(waits[1]) / mean(waits[0]):.2f} times (goal 2 at most)")


def audit(export: Path) -> None:
    def timed(*command: object) -> list[float]:
        figures = export.with_suffix(".time")
        output("time", "--output", figures, "--format", "%e %M", *command, export)
        return [float(figure) for figure in figures.read_text().split()]

    parsing, _, auditing, kibibytes = zip(*(timed("jq", "empty") + timed(BINARY, "audit") for _ in range(ROUNDS)))
    print(f"  {export.stat().st_size / 1e6:.0f} MB; jq empty: {median(parsing):.1f} s; astragal audit: {median(auditing):.1f} s")
    print(f"an audit against jq: {median(parsing) / median(auditing):.2f} times as fast (goal 3)")
    print(f"its memory at its peak: {max(kibibytes) * 1024 / 1e6:.0f} MB (goal 100 at most)")


def large_store(folder: Path) -> None:
    with Astragal(BINARY, folder / "large") as large, Astragal(BINARY, folder / "small") as small:
        seats = [large.open() for _ in range(10_000)]
        large.fill(seats, 2_000_000)
        footprint(large, seats)
        few, many = ([server.open() for _ in range(200)] for server in (small, large))
        small.fill(few, 200_000)
        # Short runs, since each one adds to what is stored.
        young, old = alternate(from_200_000=lambda: small.roll(few, 2), from_2_000_000=lambda: large.roll(many, 2))
    print(f"2,000,000 events against 200,000: {old.per_second / young.per_second:.2f} times (goal 0.8)")


def footprint(server: Astragal, seats: list[Seat]) -> None:
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    # Each feed reads its session from the start, and then follows two more seconds of rolls.
    feeds = []
    # A server refuses more than 2,048 requests at once.
    for start in range(0, 5000, 1000):
        feeds += [open_feed(server, seat) for seat in seats[start : start + 1000]]
        statuses = {feed.recv(12) for feed in feeds[start:]}
        assert statuses == {b"HTTP/1.1 200"}, statuses
    server.roll(seats, 2)
    print(f"memory at its peak: {server.peak_megabytes():.0f} MB (goal 400 at most)")

    pages = [server.call(f"/v1/sessions/{seat.session}/events?limit=1000")["events"] for seat in seats[::100]]
    print(f"  {100 * sum(map(len, pages)):,} events, reckoned from every hundredth session")
    own = 100 * sum(len(base64.b64decode(event["raw"])) for page in pages for event in page)
    disk = sum(file.stat().st_blocks * 512 for file in server.folder.rglob("*") if file.is_file())
    print(f"disk against the events' own {own / 1e6:.0f} MB: {disk / own:.2f} times (goal 4 at most)")
    for feed in feeds:
        feed.close()


def open_feed(server: Astragal, seat: Seat) -> socket.socket:
    feed = socket.create_connection(("127.0.0.1", server.port))
    feed.sendall(f"GET /v1/sessions/{seat.session}/events HTTP/1.1\r\nHost: x\r\nAccept: text/event-stream\r\n\r\n".encode())
    return feed


def neighbour(folder: Path) -> None:
    with Astragal(BINARY, folder / "data") as server:
        seats, factory, advances = [server.open() for _ in range(200)], build_factory(server), []
        longest = server.call(f"/v1/sessions/{factory.session}/factory?x1=0&y1=0&x2=0&y2=0")["max_advance"]

        def advance_until(stop: threading.Event) -> None:
            while not stop.is_set():
                # Emptying the storages keeps the factory from settling into cycles, which cost nothing.
                server.send(factory, type="clear_items", x1=-512, y1=-512, x2=512, y2=512)
                started = time.perf_counter()
                server.send(factory, type="advance", ticks=longest)
                advances.append(time.perf_counter() - started)

        def roll_beside_advances() -> Load:
            stop = threading.Event()
            worker = threading.Thread(target=advance_until, args=[stop])
            worker.start()
            try:
                return server.roll(seats, SECONDS)
            finally:
                stop.set()
                worker.join()

        usual, beside = alternate(usual=lambda: server.roll(seats, SECONDS), beside_advances=roll_beside_advances)
    print(f"p99 beside advances of {median(advances):.1f} s: {beside.p99_ms / usual.p99_ms:.2f} times (goal 3 at most)")


def build_factory(server: Astragal) -> Seat:
    """A miner, a long line of rotators and three storages on each deposit of shapes that has room."""
    seat = server.open(factory={"map": "procedural", "mode": "sandbox", "clock": "manual"})
    deposits = server.call(f"/v1/sessions/{seat.session}/factory/deposits")["deposits"]
    column = [("miner", 0), *(("rotator", step) for step in range(1, 61)), *(("storage", step) for step in (62, 64, 66))]
    machines, taken = [], set()
    for deposit in deposits:
        x, y = deposit["x"], deposit["y"]
        tiles = {(x + right, y - step) for right in (0, 1) for step in range(68)}
        if len(deposit["item"]) == 8 and 32 < abs(x) < 500 and y > -440 and taken.isdisjoint(tiles):
            taken |= tiles
            machines += [{"kind": kind, "x": x, "y": y - step, "facing": "north"} for kind, step in column]
    for start in range(0, len(machines), 4096):
        server.send(seat, type="paste_blueprint", x=0, y=0, machines=machines[start : start + 4096])
    return seat


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (throughput, keys, long_log, large_store, neighbour)}
    if not set(sys.argv[1:]) <= set(measures):
        sys.exit(__doc__)
    for name in sys.argv[1:] or measures:
        with tempfile.TemporaryDirectory() as scratch:
            # PostgreSQL's own user must be able to reach its folder.
            Path(scratch).chmod(0o755)
            measures[name](Path(scratch))
