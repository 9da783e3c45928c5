"""How far each bot gets in comedown: the endings that it reaches without the cheat, and the lines
of game/sim/ that its games cover.

Each bot plays in a scratch copy of the game, built for gcov.
"""

import contextlib
import functools
import json
import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path
from typing import Iterable, Iterator
from unittest import mock

import doubletake
from doubletake.support.errors import UserError

from ..bench import Bench
from ..common import endings_so_far
from ..planting import plant

BOTS = ("explorer", "classic", "blind")
# Most of the time goes to getting far. The rest goes on from there with the default checks, since
# no key leads to the lines that save, load and dump a game.
SEARCHING_SHARE = 0.9
CHECKER = "invariants.c"  # Much of it runs only in a broken game.
POLL_SECONDS = 0.25


@contextlib.contextmanager
def watch_endings(out: Path) -> Iterator[dict[str, float]]:
    """Fills in, while a campaign runs, when its database first holds each honest ending."""
    seconds: dict[str, float] = {}
    over = threading.Event()

    def look() -> None:
        endings, now, _ = endings_so_far(out)
        for ending in endings:
            seconds.setdefault(ending, now)

    def watch() -> None:
        while not over.wait(POLL_SECONDS):
            look()

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield seconds
    finally:
        over.set()
        watcher.join()
    look()


def line_coverage(tree: Path) -> dict[str, tuple[int, int]]:
    """By file: how many lines have run, and how many it has."""
    command = ["gcovr", "--root", ".", "--filter", "game/sim/", "--json-summary", "-", "build"]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"gcovr failed:\n{done.stderr}")
    files = json.loads(done.stdout)["files"]
    return {file["filename"]: (file["line_covered"], file["line_total"]) for file in files}


def _report_lines(bench: Bench, name: str, counts: Iterable[tuple[int, int]]) -> None:
    covered, lines = map(sum, zip(*counts))
    bench.figure(name, covered / lines, ".1%", f"of {lines:,}")


def _measure_bot(bench: Bench, target: Path, tree: Path, bot: str) -> None:
    options = bench.options
    seconds, seed = options.seconds or bench.size(60, 1), (options.seeds or [1])[0]
    bench.heading(f"How far {bot} gets in {seconds:g} s, on seed {seed}")
    for counts in tree.glob("build/**/*.gcda"):
        counts.unlink()
    out, hours = Path(tempfile.mkdtemp(dir=tree)) / "search", seconds / 3600
    run = functools.partial(
        doubletake.run,
        target=target,
        bot=bot,
        seed=seed,
        jobs=options.jobs,
        unconfined=True,  # The sandbox would discard the counts that the game writes for gcov.
        steps=bench.size(None, 10),
    )
    with watch_endings(out) as reached:
        search = run(out=out, hours=hours * SEARCHING_SHARE, check="replay")
    corpus = out if (out / "corpus.json").exists() else None
    checked = run(out=out.with_name("checks"), hours=hours * (1 - SEARCHING_SHARE), corpus=corpus)
    for count in ("cases", "steps"):
        bench.figure(count, search[count] + checked[count], ",")
    bench.figure("bugs", len({bug["id"] for bug in search["failures"] + checked["failures"]}))
    for ending in list(search["marks"]["ending"])[1:]:  # The first means that the game goes on.
        bench.figure(f"seconds until the ending {ending}", reached.get(ending), ".1f")
    lines = line_coverage(tree)
    _report_lines(bench, "lines of game/sim/", lines.values())
    rules = [counts for name, counts in lines.items() if Path(name).name != CHECKER]
    _report_lines(bench, f"lines without {CHECKER}", rules)


def measure(bench: Bench) -> None:
    if not shutil.which("gcovr"):
        raise UserError("gcovr is not installed. Install it with: apt-get install gcovr")
    with tempfile.TemporaryDirectory(prefix="depth-") as folder:
        target = plant([], Path(folder))
        with mock.patch.dict(os.environ, CFLAGS="-O2 --coverage"):
            for bot in bench.options.rows or bench.size(BOTS, ("explorer",)):
                _measure_bot(bench, target, Path(folder), bot)
