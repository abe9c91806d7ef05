"""The server under test and its peers, each on loopback with full durability, in a folder of its own."""

import glob
import http.client
import json
import os
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CLIENTS = 64


@dataclass
class Load:
    """What one run of a load generator saw."""

    per_second: float
    p99_ms: float


@dataclass
class Seat:
    """A session, and its host's token."""

    session: str
    token: str


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def output(*command: object) -> str:
    ran = subprocess.run([str(part) for part in command], capture_output=True, text=True, cwd="/")
    assert ran.returncode == 0, f"{command[0]}: {ran.stderr}"
    return ran.stdout


class Astragal:
    def __init__(self, binary: Path, folder: Path, *flags: str) -> None:
        self.binary, self.folder, self.flags = binary, folder, flags
        self.start()

    def start(self) -> None:
        flags = ["--listen", "127.0.0.1:0", "--rate-limit", "0", "--idle-seconds", "3600", "--data", self.folder]
        quiet = os.environ | {"ASTRAGAL_LOG": "warn"}
        self.process = subprocess.Popen([self.binary, "serve", *flags, *self.flags], stdout=subprocess.PIPE, text=True, env=quiet)
        self.port = int(self.process.stdout.readline().rsplit(":", 1)[1])

    def stop(self) -> None:
        self.process.terminate()
        self.process.wait()

    def __enter__(self) -> "Astragal":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def call(self, path: str, body: object = None, token: str = "") -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        method, text = ("GET", None) if body is None else ("POST", json.dumps(body))
        connection.request(method, path, text, {"Authorization": f"Bearer {token}"})
        reply = connection.getresponse()
        answer = json.load(reply)
        connection.close()
        assert reply.status < 300, answer
        return answer

    def open(self, **options: object) -> Seat:
        created = self.call("/v1/sessions", options)
        return Seat(created["session"], created["token"])

    def send(self, seat: Seat, **command: object) -> Any:
        return self.call(f"/v1/sessions/{seat.session}/commands", command, seat.token)

    def size(self, seat: Seat) -> int:
        return self.call(f"/v1/sessions/{seat.session}")["size"]

    def roll(self, seats: list[Seat], seconds: int, keyed: bool = True) -> Load:
        listing = self.folder.with_suffix(".sessions")
        listing.write_text("".join(f"{seat.session} {seat.token}\n" for seat in seats))
        script, url = Path(__file__).resolve().with_name("rolls.lua"), f"http://127.0.0.1:{self.port}"
        arguments = [listing, os.urandom(12).hex()] if keyed else [listing]
        report = output("wrk", "-t1", f"-c{CLIENTS}", f"-d{seconds}s", "--timeout=30s", "-s", script, url, "--", *arguments)
        requests, microseconds, p99, failed = map(int, report.split("RESULT")[1].split())
        assert failed == 0, report
        return Load(requests / microseconds * 1e6, p99 / 1000)

    def fill(self, seats: list[Seat], events: float, keyed: bool = True) -> None:
        """Rolls until about that many more events are stored."""
        rate = float("inf")
        while events > 0:
            # The first second is slow, since it loads the sessions, so one long run would overshoot.
            seconds = min(max(1, int(0.8 * events / rate)), 15)
            rate = self.roll(seats, seconds, keyed).per_second
            events -= rate * seconds

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 / 1e6


@contextmanager
def postgres(folder: Path) -> Iterator[int]:
    """A new cluster with the default, durable settings. It gives its port."""
    programs, port = Path(max(glob.glob("/usr/lib/postgresql/*/bin"))), free_port()
    folder.mkdir()
    # PostgreSQL refuses to run as root.
    user = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
    if user:
        shutil.chown(folder, "postgres")
    output(*user, programs / "initdb", "-U", "postgres", "-A", "trust", folder)
    options = f"-p {port} -k {folder} -c listen_addresses=127.0.0.1"
    output(*user, programs / "pg_ctl", "-D", folder, "-l", folder / "log", "-o", options, "start")
    try:
        table = "CREATE TABLE events (session int, seq bigserial, raw bytea, PRIMARY KEY (session, seq))"
        output("psql", "-h", "127.0.0.1", "-p", port, "-U", "postgres", "-c", table)
        yield port
    finally:
        output(*user, programs / "pg_ctl", "-D", folder, "-m", "immediate", "stop")


def pgbench(port: int, folder: Path, seconds: int) -> Load:
    """One prepared, committed INSERT of an event's size for each transaction."""
    script = folder / "insert.sql"
    script.write_text(f"\\set s random(1, 200)\nINSERT INTO events (session, raw) VALUES (:s, '\\x{'ab' * 130}');\n")
    flags = ["-n", "-M", "prepared", f"-c{CLIENTS}", f"-T{seconds}", "-l", f"--log-prefix={folder}/latency"]
    report = output("pgbench", "-h", "127.0.0.1", "-p", port, "-U", "postgres", "-f", script, *flags, "postgres")
    (log,) = folder.glob("latency.*")
    latencies = sorted(int(line.split()[2]) for line in log.read_text().splitlines())
    log.unlink()
    return Load(float(re.search(r"tps = ([\d.]+)", report)[1]), latencies[len(latencies) * 99 // 100] / 1000)


def redis_xadd(folder: Path, requests: int) -> Load:
    folder.mkdir(exist_ok=True)
    port = str(free_port())
    durable = ["--appendonly", "yes", "--appendfsync", "always", "--save", ""]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder, *durable]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:
        try:
            time.sleep(1)
            entry = ["XADD", "events", "*", "raw", "a" * 130]
            report = output("redis-benchmark", "-p", port, "-c", CLIENTS, "-n", requests, "--csv", *entry)
        finally:
            server.terminate()
    row = [field.strip('"') for field in report.splitlines()[-1].split(",")]
    return Load(float(row[1]), float(row[6]))
