"""A campaign that is killed many times must end with the results of an unbroken one."""

import contextlib
import json
import sqlite3
import subprocess
import time
from pathlib import Path
from random import Random
from typing import Any

from ..bench import Bench
from ..common import RUN
from ..planting import plant

FLAGS = "--seed 1 --cases 1024 --steps 40 --shrink-seconds 1"
TINY_FLAGS = "--seed 1 --cases 4 --steps 40 --shrink-seconds 0 --blame-seconds 0 --check save-load"


def _query(out: Path, sql: str) -> list[Any]:
    with contextlib.suppress(sqlite3.Error):
        address = f"file:{out}/campaign.db?mode=ro"
        with contextlib.closing(sqlite3.connect(address, uri=True)) as database:
            return database.execute(sql).fetchall()
    return []


def _cases(out: Path) -> int:
    return sum(int(row[0]) for row in _query(out, "SELECT total(cases) FROM batches"))


def measure(bench: Bench) -> None:
    folder, kills, flags = bench.folder, bench.size(20, 1), bench.size(FLAGS, TINY_FLAGS)
    target = plant(["help-draws-rng", "tolerance-unsaved"], folder / "game")
    command = [*RUN, "--target", str(target), *flags.split(), "--resume", "--out"]
    whole, broken, rng, killed = folder / "whole", folder / "broken", Random(1), 0
    subprocess.run([*command, whole], capture_output=True)
    for kill in range(kills):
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
    bench.heading(f"A campaign with two faults, killed {killed} times and resumed")
    bench.figure("cases played between kills", f"{before_last} of {_cases(broken)}")
    cases = [_query(out, "SELECT * FROM cases ORDER BY number") for out in (whole, broken)]
    rows = [json.loads((out / "summary.json").read_text())["failures"] for out in (whole, broken)]
    bugs = [[(row["id"], row["check"], row["count"]) for row in found] for found in rows]
    bench.goal("kills", killed, str(kills), killed == kills)
    bench.goal("cases", len(cases[1]), "as in an unbroken run", cases[0] == cases[1])
    bench.goal("findings", len(bugs[1]), "as in an unbroken run", bugs[0] == bugs[1] != [])
