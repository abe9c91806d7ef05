import gzip
import io
import json
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from astragal import CouldNotCheckError, InvalidError, UsageError, audit, verify


@pytest.fixture
def key(frozen: Path) -> str:
    return (frozen / "backup/server.pub").read_text("utf-8")


@pytest.fixture
def receipt(frozen: Path) -> str:
    return (frozen / "receipts/rolled.json").read_text("utf-8")


@pytest.fixture
def log(frozen: Path) -> str:
    return (frozen / "export.jsonl").read_text("utf-8")


def judge(case: dict) -> tuple[str, dict]:
    file, key = Path(case["file"]), case["key"] and Path(case["key"])
    try:
        if case["check"] == "verify":
            return "valid", verify(file, key, witness=case["witness"])
        kept = [Path(it) for it in case["kept"]]
        return "valid", audit(file, key, kept=kept, allow_restores=case["allow_restores"], witness=case["witness"])
    except InvalidError as error:
        return "invalid", vars(error)
    except CouldNotCheckError as error:
        return "unchecked", {"error": str(error)}


def rounded(value: object) -> object:
    """Two machines' logarithms may differ in their last bit, and so may a test of fit."""
    return json.loads(json.dumps(value), parse_float=lambda text: float(f"{float(text):.9g}"))


def test_every_verdict_is_the_native_one(corpus: Path) -> None:
    cases = json.loads((corpus / "cases.json").read_bytes())
    assert {case["verdict"] for case in cases} == {"valid", "invalid", "unchecked"}
    for case in cases:
        verdict, found = judge(case)
        assert verdict == case["verdict"], (case["name"], found)
        if verdict != "unchecked":
            native = {field: value for field, value in case["native"].items() if field != "ok"}
            assert rounded({field: found.get(field) for field in native}) == rounded(native), case["name"]


def test_a_file_gives_the_same_result_in_any_form(frozen: Path, log: str, receipt: str, key: str) -> None:
    expected, data = audit(log, key), log.encode()
    for form in [
        data,
        bytearray(data),
        gzip.compress(data),
        log.encode("utf-16"),
        "\ufeff" + log.replace("\n", "\r\n"),
        io.BytesIO(data),
        io.StringIO(log),
        [data[:1], b"", data[1:]],
        frozen / "export.jsonl",
    ]:
        assert audit(form, {"key": key}) == expected
    assert verify(json.loads(receipt), json.dumps({"key": key})) == verify(receipt, key)


def test_an_audit_tells_its_progress_and_its_story_up_to_a_fault(log: str, key: str) -> None:
    progress, story = [], []
    report = audit(log, key, on_progress=lambda *counts: progress.append(counts), on_story=story.append)
    assert progress[-1] == (len(log.encode()), len(log.encode()))
    assert [told["seq"] for told in story] == list(range(report["events"]))
    assert story[0]["lines"][0].startswith("the server opens")

    story.clear()
    with pytest.raises(InvalidError) as raised:
        audit(log.replace('{"seq":9,', '{"seq":8,'), key, on_story=story.append)
    assert (raised.value.seq, len(story)) == (9, 9)
    # A pool of processes pickles the errors of its workers.
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (type(copy), str(copy), vars(copy)) == (InvalidError, str(raised.value), vars(raised.value))


def test_a_mistake_or_a_failed_read_is_never_a_verdict(frozen: Path, log: str, receipt: str, key: str) -> None:
    with pytest.raises(UsageError, match="the receipt must be text"):
        verify(None, key)
    with pytest.raises(UsageError, match="must be a list"):
        audit(log, key, kept=receipt)
    for source, cause in [
        (frozen / "missing", "No such file"),
        (frozen, "Is a directory"),
        ([1], "must be text or bytes"),
        ("\ud800", "surrogates"),
        (gzip.open(io.BytesIO(gzip.compress(log.encode())[:-99])), "ended before"),  # noqa: SIM115
    ]:
        with pytest.raises(CouldNotCheckError, match=f"the log cannot be read: .*{cause}"):
            audit(source, key)
    with pytest.raises(CouldNotCheckError, match="the receipt is only a file's name"):
        verify("saved/receipt.json", key)
    with pytest.raises(CouldNotCheckError, match="the key is only a file's name"):
        audit(log, "server.pub")
    with pytest.raises(ZeroDivisionError):
        audit(log, key, on_story=lambda _: 1 / 0)
    assert len(verify(receipt, key)["roll"]["faces"]) == 4


def test_ctrl_c_ends_an_audit_with_no_verdict(log: str, key: str) -> None:
    def interrupted():
        yield log[:2000]
        os.kill(os.getpid(), signal.SIGINT)
        yield log[2000:]

    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        audit(interrupted(), key)
    signal.signal(signal.SIGINT, previous)
    for thread in threading.enumerate():
        if thread.name == "astragal":
            thread.join(60)
            assert not thread.is_alive()


def test_threads_and_callbacks_may_call_at_once(receipt: str, log: str, key: str) -> None:
    expected, inner = verify(receipt, key), []
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(verify, [receipt] * 64, [key] * 64)) == [expected] * 64
    audit(log, key, on_progress=lambda *_: inner.append((verify(receipt, key), threading.current_thread())))
    assert inner[0] == (expected, threading.current_thread())
