import contextlib
import json
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from astragal import (
    AlarmError,
    Attendance,
    Command,
    CouldNotCheckError,
    InvalidError,
    Player,
    Sent,
    Server,
    UnavailableError,
    Witness,
    audit,
    verify,
)


@pytest.fixture
def players(server) -> tuple[Player, Player]:
    table = Server(server.url).open(host="ana")
    return table.host, table.host.session.join("bo", table.invite)


def witnesses_of(sent: Sent) -> set[str]:
    return {witness["key"] for witness in sent.verified["event"].get("witnessed", {"by": []})["by"]}


def test_two_players_witness_each_other_and_a_check_can_demand_it(players, tmp_path: Path) -> None:
    (host, bo), (ana, other), reports = players, (Witness(tmp_path / name) for name in ("ana", "bo é#?")), []
    plain, key = host.roll("1d20"), host.session.server.key()
    with ana.attend(host), other.attend(bo, on_report=reports.append):
        rolled, sealed = host.roll("1d20"), bo.seal("20d20")
        assert witnesses_of(rolled) == witnesses_of(sealed) == {ana.public_key, other.public_key}
        assert bo.reveal(sealed.secret).verified["roll"]["faces"] == sealed.roll["faces"]
    assert {report["type"] for report in reports} == {"witnessed"}
    assert witnesses_of(host.roll("1d20")) == set()

    assert verify(rolled.receipt, key, witness=other.public_key) == rolled.verified
    with pytest.raises(InvalidError):
        verify(plain.receipt, key, witness=other.public_key)
    with pytest.raises(InvalidError):
        audit(host.session.export(), key, witness=other.public_key)


def test_a_roll_waits_out_a_required_witness_which_outlasts_a_restart(players, server, tmp_path: Path) -> None:
    (host, bo), public_key = players, Witness(tmp_path).public_key
    host.send({"type": "require_witnesses", "keys": [public_key]})
    command, host.witness_wait = Command({"type": "roll", "expr": "1d6"}), 0
    with pytest.raises(UnavailableError) as away:
        host.send(command)
    assert away.value.awaits_witness

    host.witness_wait = 120
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(host.send, command)
        with Witness(tmp_path).attend(bo), Witness(tmp_path).attend(bo):
            assert witnesses_of(waiting.result()) == {public_key}
            server.restart()
            assert all(witnesses_of(host.roll("1d6")) == {public_key} for _ in range(4))
    audit(host.session.export(), host.session.server.key(), witness=public_key)
    assert (tmp_path / "witness.sqlite").stat().st_mode & 0o077 == 0
    while host.session.view("/witnesses")["present"]:
        time.sleep(0.05)


def test_a_retry_asks_for_the_witness_that_the_first_try_asked_for(server, tmp_path: Path) -> None:
    host, command = Server(server.url, retries=0).open().host, Command({"type": "roll", "expr": "1d6"})
    server.stop()
    with pytest.raises(UnavailableError):
        host.send(command)
    server.start(server.url.removeprefix("http://"))
    with Witness(tmp_path).attend(host):
        assert witnesses_of(host.send(command)) == set()


def test_a_log_that_went_back_raises_an_alarm_with_evidence(server, binary: Path, tmp_path: Path, request) -> None:
    data, backup, restored = (tmp_path / name for name in ("data", "backup", "restored"))
    server = type(server)(binary, data)
    request.addfinalizer(server.stop)
    bo, witness = Server(server.url).open().host, Witness(tmp_path / "witness")
    subprocess.run([binary, "backup", backup, "--data", data], check=True)
    with witness.attend(bo):
        bo.roll("1d6")
    subprocess.run([binary, "restore", backup, "--data", restored, "--key-file", data / "key"], check=True)
    server.command += ["--key-file", data / "key"]
    server.command[server.command.index(data)] = restored
    server.restart()

    with pytest.raises(AlarmError) as alarm:
        witness.attend(bo)
    assert json.loads(alarm.value.evidence)["alarm"]["code"] == alarm.value.code
    assert "PRIVATE" not in alarm.value.evidence
    reports = []
    with witness.attend(bo, on_report=reports.append, allow_restores=True):
        assert [report["type"] for report in reports] == ["restored"]


def test_a_report_of_a_restore_can_stop_the_answer(players, tmp_path: Path, monkeypatch) -> None:
    step = {"reports": [{"type": "restored"}], "evidence": "{}", "answer": {"shares": []}, "fetch": None, "open": None}
    answers = []
    monkeypatch.setattr(Attendance, "_consider", lambda *_: step)
    monkeypatch.setattr(Attendance, "_send", lambda _, answer: answers.append(answer))

    def refuse(report) -> None:
        raise RuntimeError(report["type"])

    with pytest.raises(RuntimeError, match="restored"):
        Witness(tmp_path).attend(players[1], on_report=refuse, allow_restores=True)
    assert answers == []


def test_a_damaged_or_missing_file_is_never_taken_for_a_blank_memory(players, tmp_path: Path) -> None:
    bo, witness, file = players[1], Witness(tmp_path), tmp_path / "witness.sqlite"
    with witness.attend(bo):
        pass
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE kept SET text = '{' WHERE name != 'secret'")
    with pytest.raises(CouldNotCheckError, match="memory is damaged"):
        witness.attend(bo)
    file.unlink()
    with pytest.raises(CouldNotCheckError, match="cannot be used"):
        witness.attend(bo)
    assert Witness(tmp_path).public_key != witness.public_key
    with pytest.raises(CouldNotCheckError, match="another key"):
        witness.attend(bo)
