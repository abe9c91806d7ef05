"""The programs in the repository's examples/."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from astragal import Server


@pytest.fixture
def run(checkout: Path):
    def run(name: str, *arguments: object, stdin: str = "", **variables: str) -> subprocess.CompletedProcess:
        command = [sys.executable, checkout / "examples" / name, *arguments]
        return subprocess.run(command, input=stdin, env=os.environ | variables, capture_output=True, text=True)

    return run


def test_play_writes_a_log_that_the_command_line_audits(run, server, binary: Path, tmp_path: Path) -> None:
    played = run("play.py", server.url)
    assert played.returncode == 0 and "The duel was won by" in played.stderr, played.stderr
    (tmp_path / "log").write_text(played.stdout, "utf-8")
    subprocess.run([binary, "audit", tmp_path / "log"], check=True)


def test_verify_roll_tells_a_true_receipt_from_a_forged_total_and_from_another_file(run, server) -> None:
    host = Server(server.url).open().host
    receipt = host.roll("4dF+2").receipt
    forged = json.loads(receipt)
    forged["roll"]["totals"][0] += 1
    for text, status in [(receipt, 0), (json.dumps(forged), 1), ("hello", 2)]:
        checked = run("verify_roll.py", "/dev/stdin", host.session.server.key(), stdin=text)
        assert checked.returncode == status
        assert (checked.stdout + checked.stderr).startswith(["valid: ", "invalid: ", "cannot tell: "][status])


def test_the_bot_rolls_each_tag_outside_a_quote_once_however_often_it_sees_the_post(run, server) -> None:
    host = Server(server.url).open().host

    def answer(expr: str) -> str:
        text = f"[quote][roll]1d4[/roll][/quote] [roll=@all]{expr}[/roll] [roll]2d[/roll]"
        post = {"url": "https://forum.example/p/7", "author": "mira", "created_at": "2026-03-01", "text": text}
        answered = run("forum_bot.py", host.session.url, "markdown", stdin=json.dumps(post), ASTRAGAL_TOKEN=host.token)
        assert (answered.returncode, answered.stderr) == (0, "")
        return answered.stdout

    first = answer("1d20+5")
    assert "rolls for **mira**: `@all`" in first and "Roll 2 was refused" in first
    assert answer("1d20+5") == first
    assert "Roll 1 was refused (key_reused)" in answer("1d20+9")
    assert len(host.session.view("/rolls", {"for": "mira"})["events"]) == 1


def test_verify_roll_checks_all_that_it_prints_and_takes_the_saved_key(run, server, tmp_path: Path) -> None:
    host = Server(server.url).open().host
    receipt = host.send({"type": "roll", "expr": "1d20", "for": "mira", "label": "Axe"}).receipt
    (tmp_path / "key").write_text(json.dumps({"name": "dice", "key": host.session.server.key()}), "utf-8")
    checked = run("verify_roll.py", "/dev/stdin", tmp_path / "key", stdin=receipt)
    assert checked.returncode == 0 and "mira" in checked.stdout and "not checked: " in checked.stdout
    for field in ["for", "label"]:
        forged = json.loads(receipt)
        forged["event"]["command"][field] = "other"
        assert run("verify_roll.py", "/dev/stdin", tmp_path / "key", stdin=json.dumps(forged)).returncode == 1


def test_the_bot_reads_past_quotes_and_refusals_amends_and_ignores_edits(run, server) -> None:
    host = Server(server.url).open().host

    def answer(number: int, text: str, **fields: str) -> str:
        post = {"url": f"https://forum.example/p/{number}", "author": "mira", "created_at": "2026-03-01", "text": text}
        stdin = json.dumps(post | fields)
        answered = run("forum_bot.py", host.session.url, "text", stdin=stdin, ASTRAGAL_TOKEN=host.token)
        assert answered.returncode == 0, answered.stderr
        return answered.stdout

    def rolled() -> list[str]:
        return [event["command"]["expr"] for event in host.session.view("/rolls")["events"]]

    text = "[quote][quote]a[/quote][roll]1d4[/roll][/quote] "
    text += f"[roll={'x' * 300}]1d6[/roll] [roll]5d1[/roll] [quote]b[/quote]"
    assert "Roll 1 was refused (invalid_command)" in answer(1, text)
    assert "Roll 3 was refused: only a post's first version" in answer(1, text + "[roll]1d8[/roll]")
    assert "first version" in answer(2, "[roll]1d8[/roll]", updated_at="2026-03-02")
    assert rolled() == ["5d1"]

    amended = answer(3, "[amend]+2 forgot Bless[/amend] [roll]1d1[/roll]")
    assert "its total is now 7" in amended and answer(3, "[amend]+2 forgot Bless[/amend] [roll]1d1[/roll]") == amended
    assert "Amendment 1 was refused" in answer(4, "[amend]-5 spite[/amend]", author="bo")
