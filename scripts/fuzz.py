"""Fuzz our parsers for a bounded time: `python scripts/fuzz.py --seconds 360 --out finds`. POSIX only.

A find is an error other than a `Problem`, or time that grows faster than the input. Each is saved as a file.
"""

import argparse
import json
import re
import signal
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from random import Random
from zipfile import BadZipFile, ZipFile

from fuzz_targets import TARGETS, seeds_of

from caifeng.records import Problem

Parser = Callable[[bytes], object]

NUMBERS = ["0", "-1", "00", "99", "9999", "1e999", "9" * 20, "9" * 5000, "²", "٣", "１２", "1.5", "NaN", "①", ""]
PIECES = [
    *"\0\r\n\t \\\"'`<>&%()[]{},;:./-#?=+*年月日十第İſ\u2028\u3000\ufeff",
    "\\ud800",
    "&#0;",
    "http://[",
    "//",
    "/*",
]
VALUES = [None, True, -1, 1e308, 10**30, "", "\ud800", "http://[", [], [[]], [None], {}, {"": None}]
SMALL, GROWTH = 15_000, 4  # bytes of repeats, and how many times as many are tried next
HANG_SECONDS = 3


class Hang(BaseException):
    pass


def mutated(data: bytes, seeds: list[bytes], random: Random) -> bytes:
    with suppress(BadZipFile), ZipFile(BytesIO(data)) as archive:
        return _with_a_changed_member(archive, random)
    with suppress(ValueError, RecursionError):
        if random.random() < 0.5:
            return json.dumps(_with_a_changed_value(json.loads(data), random)).encode()
    for _ in range(random.randint(1, 3)):
        start, end = _stretch(data, random)
        other = random.choice(seeds)
        new = random.choice([b"", other[slice(*_stretch(other, random))], other, random.choice(PIECES).encode()])
        if random.random() < 0.4 and (numbers := list(re.finditer(rb"\d+", data))):
            (start, end), new = random.choice(numbers).span(), random.choice(NUMBERS).encode()
        elif b"\0" in data:  # a binary file's offsets must stay true
            new = random.randbytes(end - start)
        data = data[:start] + new + data[end:]
    return data


def _with_a_changed_member(archive: ZipFile, random: Random) -> bytes:
    members = {name: archive.read(name) for name in archive.namelist()}
    name = random.choice(list(members))
    members[name] = mutated(members[name], list(members.values()), random)
    with ZipFile(changed := BytesIO(), "w") as new:
        for name, content in members.items():
            new.writestr(name, content)
    return changed.getvalue()


def _with_a_changed_value(value: object, random: Random) -> object:
    if not (isinstance(value, dict | list) and value) or random.random() < 0.1:
        return random.choice([*VALUES, *NUMBERS])
    key = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = _with_a_changed_value(value[key], random)
    return value


def _stretch(data: bytes, random: Random) -> tuple[int, int]:
    """Between characters, where the data is UTF-8."""
    start = random.randint(0, len(data))
    edges = [start, min(start + random.choice([0, 1, 1, 2, 4, 8, 20, 60]), len(data))]
    start, end = (edge + len(re.match(rb"[\x80-\xbf]{0,3}", data[edge : edge + 3])[0]) for edge in edges)
    return start, end


def seconds_for(parse: Parser, data: bytes) -> float:
    began = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
    try:
        with suppress(Problem, Hang):
            parse(data)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - began


def trial(parse: Parser, seeds: list[bytes], random: Random) -> tuple[str, bytes] | None:
    """What was found, and the input that shows it."""
    data = random.choice(seeds)
    try:
        if random.random() < 0.85:
            data = mutated(data, seeds, random)
            return ("hangs", data) if seconds_for(parse, data) >= HANG_SECONDS else None
        start, end = _stretch(data, random)
        unit = data[start:end] or random.choice(PIECES).encode()
        small, large = (data[:start] + unit * (size // len(unit)) + data[end:] for size in (SMALL, SMALL * GROWTH))
        if (first := seconds_for(parse, data := small)) < 0.02:
            return None
        second = seconds_for(parse, data := large)
        is_slow = second >= HANG_SECONDS or second > max(0.4, 2.2 * GROWTH * first)
        return (
            (f"{first:.2f} s, then {second:.2f} s, on repeats of {unit.decode(errors='replace')!r}", data)
            if is_slow
            else None
        )
    except Exception as error:
        place = [frame for frame in traceback.extract_tb(error.__traceback__) if "caifeng" in frame.filename][-1]
        return f"{type(error).__name__} at {place.filename.rpartition('caifeng/')[2]}:{place.lineno}", data


def fuzz(name: str, seconds: float, random: Random, folder: Path) -> int:
    parse, seeds, finds, trials = TARGETS[name].parse, seeds_of(TARGETS[name]), set(), 0
    seconds_for(parse, seeds[0])  # its imports
    end = time.process_time() + seconds
    while time.process_time() < end:
        trials += 1
        if (found := trial(parse, seeds, random)) and found[0] not in finds:
            finds.add(found[0])
            (path := folder / f"{name}-{len(finds)}").write_bytes(found[1])
            print(f"  {path}: {found[0]}", flush=True)
    print(f"{name}: {trials} inputs from {len(seeds)} seeds, {len(finds)} finds", flush=True)
    return len(finds)


def _hang(*_: object) -> None:
    raise Hang


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=360, help="of processor time, shared among the targets")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, required=True)
    given = parser.parse_args()
    if unknown := set(given.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(unknown)}")
    given.out.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGPROF, _hang)
    names = given.targets or list(TARGETS)
    return int(sum(fuzz(name, given.seconds / len(names), Random(given.seed), given.out) for name in names) > 0)


if __name__ == "__main__":
    sys.exit(main())
