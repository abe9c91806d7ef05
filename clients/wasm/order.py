"""Names a module's functions so that, sorted by name, each follows those that it shares most with.

gzip finds a repeat only within 32 kB, and the linker leaves similar functions far apart.

    python3 order.py IN.wasm OUT.wasm

IN must have no names. OUT is for `wasm-opt --reorder-functions-by-name`.
"""

import sys
from collections import Counter, defaultdict, deque
from pathlib import Path

IMPORTED_FUNCTIONS = 2
CODE_SECTION = 10
RUN_BYTES = 7
# Nearer repeats are cheaper, so this is less than gzip's own window.
WINDOW_BYTES = 12_000
# A run that more functions have is in any window.
MOST_HOLDERS = 60
# Keeps tiny functions, which always match well, from going first.
SIZE_HANDICAP = 200


def read_number(module: bytes, start: int) -> tuple[int, int]:
    """An unsigned LEB128, and where it ends."""
    end = next(place for place in range(start, len(module)) if module[place] < 0x80) + 1
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(module[start:end])), end


def number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + number(value >> 7)


def sized(content: bytes) -> bytes:
    return number(len(content)) + content


def function_bodies(module: bytes) -> list[bytes]:
    place = 8
    while module[place] != CODE_SECTION:
        place = sum(read_number(module, place + 1))
    count, place = read_number(module, read_number(module, place + 1)[1])
    bodies = []
    for _ in range(count):
        length, start = read_number(module, place)
        place = start + length
        bodies.append(module[start:place])
    return bodies


def ordered(bodies: list[bytes]) -> list[int]:
    """Takes next, each time, the function with the greatest share of its runs of bytes in the window."""
    runs = [{body[start : start + RUN_BYTES] for start in range(len(body) - RUN_BYTES + 1)} for body in bodies]
    holders = defaultdict(list)
    for function, own in enumerate(runs):
        for run in own:
            holders[run].append(function)
    in_window: Counter[bytes] = Counter()
    shared = [0] * len(bodies)

    def count(function: int, change: int) -> None:
        for run in runs[function]:
            was_in = in_window[run] > 0
            in_window[run] += change
            if was_in != (in_window[run] > 0) and len(holders[run]) < MOST_HOLDERS:
                for holder in holders[run]:
                    shared[holder] += change

    left, order = list(range(len(bodies))), []
    window: deque[int] = deque()
    while left:
        best = max(left, key=lambda function: shared[function] / (len(runs[function]) + SIZE_HANDICAP))
        left.remove(best)
        order.append(best)
        window.append(best)
        count(best, +1)
        while sum(len(bodies[function]) for function in window) - len(bodies[window[0]]) > WINDOW_BYTES:
            count(window.popleft(), -1)
    return order


def name_section(order: list[int]) -> bytes:
    ranks = sorted((function + IMPORTED_FUNCTIONS, rank) for rank, function in enumerate(order))
    names = b"".join(number(function) + sized(b"f%06d" % rank) for function, rank in ranks)
    return b"\0" + sized(sized(b"name") + b"\1" + sized(number(len(ranks)) + names))


if __name__ == "__main__":
    source, target = map(Path, sys.argv[1:])
    unnamed = source.read_bytes()
    target.write_bytes(unnamed + name_section(ordered(function_bodies(unnamed))))
