#!/usr/bin/env python3
"""Counts the instructions, allocations and system calls of one roll, which do not vary with the machine's noise.

    cargo build --release && benches/server/counts.py [BINARY]

One client rolls with idempotency keys, so each roll has a commit and a signature of its own. It needs Linux, valgrind
and faketime.
"""

import glob
import http.client
import json
import os
import re
import shlex
import signal
import sys
import tempfile
from collections import Counter
from pathlib import Path

from peers import Astragal

BINARY = Path(__file__).resolve().parents[2] / "target/release/astragal"
# The difference between two runs leaves the start out, and holds one snapshot.
FEW, MANY = 100, 1124
ALLOCATOR = re.compile(r"_?mi_")
SIGNATURE = re.compile(r"aws_lc_")
# Valgrind makes these far longer than they are. It lacks the processor's SHA-256 instructions, counts each byte that
# is cleared, and reads the clock through system calls.
DISTORTED = re.compile(r"sha2::sha256::|__memset|clock_gettime|pthread_sigmask")


def launcher(binary: Path, folder: Path) -> Path:
    """A script that runs the server under callgrind. Its clock stands still, or every roll would count as costly."""
    (library,) = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
    command = [
        *("env", f"LD_PRELOAD={library}", "FAKETIME=+0 x0.000001"),
        # One thread runs at a time, so without fair turns sled can spin for ever on a lock.
        *("valgrind", "--quiet", "--fair-sched=yes", "--tool=callgrind", "--collect-systime=yes"),
        *("--compress-strings=no", f"--callgrind-out-file={folder / 'profile'}", str(binary)),
    ]
    script = folder / "launch"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
    script.chmod(0o755)
    return script


def roll(server: Astragal, times: int) -> None:
    seat, connection = server.open(), http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)
    for _ in range(times):
        body = json.dumps({"type": "roll", "expr": "4d6kh3", "client_seed": os.urandom(16).hex()}).encode()
        headers = {"Authorization": f"Bearer {seat.token}", "Idempotency-Key": os.urandom(16).hex()}
        connection.request("POST", f"/v1/sessions/{seat.session}/commands", body, headers)
        reply = connection.getresponse()
        answer = reply.read()
        assert reply.status == 200, answer


def read_profile(profile: Path) -> Counter[str]:
    """In callgrind's format, the line after `calls=` is the cost of that call, which its callee counts already."""
    counts: Counter[str] = Counter()
    function, callee, follows_call = "", "", False
    for line in profile.read_text().splitlines():
        name, _, value = line.partition("=")
        if name == "fn":
            function = value
        elif name == "cfn":
            callee = value
        elif name == "calls":
            follows_call = True
            if ALLOCATOR.match(callee) and "alloc" in callee and not ALLOCATOR.match(function):
                counts["allocations"] += int(value.split()[0])
        elif re.match(r"[\d+*-]", line):
            if not follows_call and not DISTORTED.match(function):
                instructions, system_calls, *_ = [*map(int, line.split()[1:]), 0, 0]
                counts["instructions to sign" if SIGNATURE.match(function) else "other instructions"] += instructions
                counts["system calls"] += system_calls
            follows_call = False
    return counts


def count(binary: Path, rolls: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        server = Astragal(launcher(binary, folder), folder / "data")
        try:
            roll(server, rolls)
        finally:
            # A graceful stop would wait on the clock.
            server.process.send_signal(signal.SIGUSR1)
            server.process.wait()
        return read_profile(folder / "profile")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit(__doc__)
    measured = Path(sys.argv[1]).resolve() if sys.argv[1:] else BINARY
    for what, total in sorted((count(measured, MANY) - count(measured, FEW)).items()):
        print(f"{what}: {total / (MANY - FEW):,.0f} a roll")
