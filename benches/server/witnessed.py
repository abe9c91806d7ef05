#!/usr/bin/env python3
"""Measures rolls with one required witness against rolls with none, taking turns, on loopback.

    cargo build --release && benches/server/witnessed.py [BINARY]

It needs Linux and wrk. TMPDIR chooses the disk, which the server and the witness share.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from peers import CLIENTS, Astragal, Seat, output

BINARY = Path(__file__).resolve().parents[2] / "target/release/astragal"
SECONDS = 3
ROUNDS = 5
MILLISECONDS = {"us": 0.001, "ms": 1.0, "s": 1000.0}


@contextmanager
def required_witness(server: Astragal, seat: Seat, folder: Path) -> Iterator[int]:
    """Runs `astragal witness` for the session, and requires it. Gives its process's id."""
    path = f"/v1/sessions/{seat.session}"
    command = [str(server.binary), "witness", f"http://127.0.0.1:{server.port}{path}", "--data", str(folder)]
    environment = os.environ | {"ASTRAGAL_TOKEN": seat.token}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as witness:
        try:
            assert witness.stdout is not None
            server.send(seat, type="require_witnesses", keys=[witness.stdout.readline().strip()])
            while not server.call(f"{path}/witnesses")["present"]:
                assert witness.poll() is None, "the witness has ended"
                time.sleep(0.05)
            assert server.send(seat, type="roll", expr="1d6")["witnessed"]["by"]
            yield witness.pid
        finally:
            witness.terminate()


def median_ms(server: Astragal, seat: Seat) -> float:
    """The median time of a roll from one client."""
    listing = server.folder.with_suffix(".sessions")
    listing.write_text(f"{seat.session} {seat.token}\n")
    script, url = Path(__file__).resolve().with_name("rolls.lua"), f"http://127.0.0.1:{server.port}"
    report = output("wrk", "-t1", "-c1", f"-d{SECONDS}s", "--latency", "-s", script, url, "--", listing)
    half = re.search(r"50%\s+([\d.]+)(\w+)", report)
    assert half and report.split()[-1] == "0", report
    return float(half[1]) * MILLISECONDS[half[2]]


def processor_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def busy(server: Astragal, seat: Seat, witness: int) -> tuple[float, float, float]:
    """Rolls a second from many clients, and the microseconds of processor for each in the server and the witness."""
    before = processor_seconds(server.process.pid), processor_seconds(witness)
    rate = server.roll([seat], SECONDS).per_second
    scale = 1e6 / (rate * SECONDS)
    return (
        rate,
        (processor_seconds(server.process.pid) - before[0]) * scale,
        (processor_seconds(witness) - before[1]) * scale,
    )


def measure(binary: Path, folder: Path) -> None:
    with Astragal(binary, folder / "server") as server:
        plain, witnessed = server.open(), server.open()
        with required_witness(server, witnessed, folder / "witness") as witness:
            times = [(median_ms(server, witnessed), median_ms(server, plain)) for _ in range(ROUNDS)]
            loads = [(busy(server, witnessed, witness), busy(server, plain, witness)) for _ in range(ROUNDS)]

    one, none = (median(column) for column in zip(*times, strict=True))
    ratio = median(one / none for one, none in times)
    print(f"one client: the median roll takes {one:.2f} ms with a witness, and {none:.2f} without; {ratio:.2f} times")
    rate, in_server, in_witness = (median(load[column] for load, _ in loads) for column in range(3))
    plain_rate, in_plain = (median(load[column] for _, load in loads) for column in range(2))
    ratio = median(one[0] / none[0] for one, none in loads)
    print(f"{CLIENTS} clients: {rate:,.0f} a second with a witness, and {plain_rate:,.0f} without; {ratio:.3f} times")
    print(f"one roll takes {in_server:.0f} µs in the server, {in_witness:.0f} in the witness; {in_plain:.0f} without")


if __name__ == "__main__":
    if len(sys.argv) > 2 or sys.argv[1:] == ["--help"]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(sys.argv[1]).resolve() if sys.argv[1:] else BINARY, Path(scratch))
