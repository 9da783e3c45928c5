#!/usr/bin/env python3
"""`make soak`: the long proofs of an overnight run. docs/benchmarks.md has the method."""

import argparse
import contextlib
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any

import interpreter

interpreter.require(*interpreter.HARNESS)

from benchmarks import RUN, figure, goal, heading, night  # noqa: E402

from faultbench import plant  # noqa: E402

NIGHTS = {
    "comedown": "--ref HEAD --check all --strict".split(),
    "nethack": ["--", "nethack"],
    "doom": ["--target", str(interpreter.SCRIPTS.parent / "examples/doom/doubletake.toml")],
}
KILLS = 20
KILLED_FLAGS = "--seed 1 --cases 1024 --turns 40 --shrink-seconds 1"


def _query(out: Path, sql: str) -> list[Any]:
    with contextlib.suppress(sqlite3.Error):
        address = f"file:{out}/campaign.db?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute(sql).fetchall()
    return []


def _cases(out: Path) -> int:
    return sum(int(row[0]) for row in _query(out, "SELECT total(cases) FROM batches"))


def kills(folder: Path) -> bool:
    target = plant(["help-draws-rng", "tolerance-unsaved"], folder / "game")
    command = [*RUN, "--target", str(target), *KILLED_FLAGS.split(), "--resume", "--out"]
    whole, broken, rng, killed = folder / "whole", folder / "broken", Random(1), 0
    subprocess.run([*command, whole], capture_output=True)
    for kill in range(KILLS):
        with subprocess.Popen([*command, broken], stdout=subprocess.DEVNULL) as run:
            # Most kills fall while it builds, resumes or explains a bug; the rest once it has
            # kept something new.
            before = _cases(broken)
            while kill % 3 == 2 and run.poll() is None and _cases(broken) == before:
                time.sleep(0.02)
            with contextlib.suppress(subprocess.TimeoutExpired):
                run.wait(rng.uniform(0, 0.2 if kill % 3 == 2 else 1.5))
            killed += run.poll() is None
            run.kill()
    before_last = _cases(broken)
    subprocess.run([*command, broken], capture_output=True)
    heading(f"A campaign with two faults, killed {killed} times and resumed")
    figure("cases played between kills", f"{before_last} of {_cases(broken)}")
    cases = [_query(out, "SELECT * FROM cases ORDER BY number") for out in (whole, broken)]
    rows = [json.loads((out / "summary.json").read_text())["failures"] for out in (whole, broken)]
    bugs = [[(row["id"], row["check"], row["count"]) for row in found] for found in rows]
    return all(
        [
            goal("kills", str(killed), str(KILLS), killed == KILLS),
            goal("cases", str(len(cases[1])), "as in an unbroken run", cases[0] == cases[1]),
            goal("findings", str(len(bugs[1])), "as in an unbroken run", bugs[0] == bugs[1] != []),
        ]
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to each run.")
    sections = "kills", *NIGHTS
    parser.add_argument("--only", choices=sections, action="append", help="run just this section")
    parser.add_argument("--minutes", type=float, default=30, help="for each game (default: 30)")
    args, flags = parser.parse_known_args()
    Path("campaigns").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="soak-", dir="campaigns")).resolve()
    met = [
        night.measure(name, [*flags, *NIGHTS[name]], args.minutes, folder / name)
        if name in NIGHTS
        else kills(folder)
        for name in args.only or sections
    ]
    print(f"\nThe campaigns are in {folder}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
