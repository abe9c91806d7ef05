import re
import shutil
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

import astragal

EXAMPLES = re.findall(r"```python\n(.*?)```", metadata.metadata("astragal").get_payload(), re.DOTALL)
PRINTED = {
    "dice": r"\d+\n553/40\n$",
    "a verified roll": r"/events/\d+\n$",
    "checking": r"rolls .*\n\d+ \[",
    "playing": r"only I can see (?s:.*) reveal\n$",
    "witnessing": r"witnessed by [0-9a-f]{64}",
    "a match": r"^finished \{'winner': [01]\}\n$",
}


def check_types(folder: Path, *programs: str) -> str:
    for number, program in enumerate(programs):
        (folder / f"program_{number}.py").write_text(program, "utf-8")
    command = [sys.executable, "-m", "mypy", "--strict", "."]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


@pytest.mark.parametrize(("program", "printed"), list(zip(EXAMPLES, PRINTED.values(), strict=True)), ids=list(PRINTED))
def test_each_example_runs(server, frozen: Path, tmp_path: Path, program: str, printed: str) -> None:
    shutil.copy(frozen / "backup/server.pub", tmp_path)
    shutil.copy(frozen / "export.jsonl", tmp_path)
    shutil.copy(frozen / "receipts/rolled.json", tmp_path / "receipt.json")
    command = [sys.executable, "-c", program.replace("http://127.0.0.1:7070", server.url)]
    assert re.search(printed, subprocess.check_output(command, cwd=tmp_path, text=True))


def test_a_verified_roll_takes_at_most_ten_lines() -> None:
    assert len(EXAMPLES[1].splitlines()) <= 10


def test_a_type_checker_passes_the_examples_and_finds_mistakes(tmp_path: Path) -> None:
    for_a_person = EXAMPLES[1] + 'bo.roll("1d6", for_="mira", account="forum.example/17")'
    assert check_types(tmp_path, *EXAMPLES, for_a_person).startswith("Success")
    mistakes = [
        'bo.send({"type": "move", "x": "1", "y": 2})',
        'bo.roll("1d6", lable="")',
        'rolled.roll["totls"]',
        'bo.session.view("/me")["nonse"]',
    ]
    assert "errors in 4 files" in check_types(tmp_path, *(EXAMPLES[1] + mistake for mistake in mistakes))


def test_the_package_is_the_installed_one_with_the_committed_core(checkout: Path) -> None:
    folder = Path(astragal.__file__).parent
    assert checkout not in folder.parents
    assert (folder / "astragal.wasm").read_bytes() == (checkout / "clients/js/astragal.wasm").read_bytes()
