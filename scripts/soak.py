#!/usr/bin/env python3
"""`make soak`: the long proofs of an overnight run. docs/benchmarks.md has the method."""

import argparse
import contextlib
import json
import re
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

from benchmarks import figure, goal, heading  # noqa: E402

from faultbench import plant  # noqa: E402

RUN = [sys.executable, str(Path(__file__).with_name("fuzz.py")), "run"]
EARLY, LATE = 2500, 25_000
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


def _footprint(pid: int) -> tuple[float, int]:
    """Peak megabytes and open files of the driver and its workers, without the games."""
    children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    megabytes, files = 0.0, 0
    for process in (Path("/proc", str(number)) for number in (pid, *children)):
        with contextlib.suppress(OSError):
            if b"fuzz.py" in (process / "cmdline").read_bytes():
                peak = re.findall(r"VmHWM:\s*(\d+)", (process / "status").read_text())
                megabytes += int(peak[0]) / 1024
                files += len(list((process / "fd").iterdir()))
    return megabytes, files


def _steady_footprint(pid: int) -> tuple[float, int]:
    """Files come and go with each game, so the fewest of many samples is what stays open."""
    samples = []
    for _ in range(100):
        samples.append(_footprint(pid))
        time.sleep(0.02)
    return samples[-1][0], min(files for _, files in samples)


def soak(folder: Path, flags: list[str]) -> bool:
    out, marks = folder / "soak", {}
    with subprocess.Popen([*RUN, "--out", out, *flags], stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            for cases in (EARLY, LATE):
                if cases not in marks and _cases(out) >= cases:
                    with contextlib.suppress(OSError):
                        marks[cases] = _steady_footprint(run.pid)
            time.sleep(1)
    summary = json.loads((out / "summary.json").read_text())
    heading(f"run {' '.join(flags)} (seed {summary['seed']}, commit {summary['commit']})")
    for name in ("cases", "turns", "seconds"):
        figure(name, f"{summary[name]:,.0f}")
    size = sum(path.stat().st_size for path in out.rglob("*")) / (1 << 20)
    figure("results on disk (MB)", f"{size:.1f}")
    met = [goal("findings", str(len(summary["failures"])), "none", not run.returncode)]
    if LATE not in marks:
        return goal("cases", f"{summary['cases']:,}", f"{LATE:,}, to compare memory", False)
    for name, early, late in zip(("memory (MB)", "open files"), marks[EARLY], marks[LATE]):
        wanted = f"within 20% from {EARLY:,} cases to {LATE:,}"
        met.append(goal(name, f"{early:.0f} to {late:.0f}", wanted, late <= 1.2 * early))
    return all(met)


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
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other flags go to the soak's run."
    )
    parser.add_argument("--only", choices=("soak", "kills"))
    args, flags = parser.parse_known_args()
    flags = flags or "--ref HEAD --check all --strict --hours 0.5".split()
    Path("campaigns").mkdir(exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="soak-", dir="campaigns")).resolve()
    met = [args.only == "soak" or kills(folder), args.only == "kills" or soak(folder, flags)]
    print(f"\nThe campaigns are in {folder}")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
