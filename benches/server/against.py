#!/usr/bin/env python3
"""Measures this build against another, taking turns, with 64 clients on loopback.

    cargo build --release && benches/server/against.py OTHER_BINARY [rolls] [start]

It needs Linux and wrk. TMPDIR chooses the disk.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from peers import Astragal

BINARY = Path(__file__).resolve().parents[2] / "target/release/astragal"
SECONDS = 3
ROUNDS = 7


def rolls(folder: Path, other_binary: Path) -> None:
    with Astragal(BINARY, folder / "this") as this, Astragal(other_binary, folder / "other") as other:
        servers = [(server, [server.open() for _ in range(200)]) for server in (this, other)]
        for name, sessions in {"200 sessions": 200, "one session": 1}.items():
            for keyed in (True, False):
                rates = [
                    [server.roll(seats[:sessions], SECONDS, keyed).per_second for server, seats in servers]
                    for _ in range(ROUNDS)
                ]
                ours, theirs = (median(column) for column in zip(*rates, strict=True))
                ratio = median(ours / theirs for ours, theirs in rates)
                keys = "with keys" if keyed else "without keys"
                print(f"{name} {keys}: {ours:,.0f} a second against {theirs:,.0f}; {ratio:.2f} times", flush=True)


def seconds_to_start(server: Astragal) -> float:
    server.stop()
    started = time.perf_counter()
    server.start()
    server.open()
    return time.perf_counter() - started


def disk_ratio(server: Astragal) -> float:
    """The folder's size against the events' own bytes."""
    listing = subprocess.check_output([server.binary, "admin", "list", "--json", "--data", server.folder])
    own: int = sum(json.loads(line)["bytes"] for line in listing.splitlines())
    disk: int = sum(file.stat().st_blocks * 512 for file in server.folder.rglob("*") if file.is_file())
    return disk / own


def start(folder: Path, other_binary: Path) -> None:
    with Astragal(BINARY, folder / "this") as this, Astragal(other_binary, folder / "other") as other:
        for server in (this, other):
            server.fill([server.open() for _ in range(10_000)], 2_000_000)
        print(f"disk against the events' own bytes: {disk_ratio(this):.2f} times, the other {disk_ratio(other):.2f}")
        times = [[seconds_to_start(server) for server in (this, other)] for _ in range(ROUNDS)]
    ours, theirs = (median(column) for column in zip(*times, strict=True))
    print(f"a clean start on 2,000,000 events: {ours:.2f} s against {theirs:.2f} s; {ours / theirs:.2f} times")


if __name__ == "__main__":
    measures = {measure.__name__: measure for measure in (rolls, start)}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(measures):
        sys.exit(__doc__)
    for name in sys.argv[2:] or measures:
        with tempfile.TemporaryDirectory() as scratch:
            measures[name](Path(scratch), Path(sys.argv[1]).resolve())
