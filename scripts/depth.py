#!/usr/bin/env python3
"""How far each bot gets in comedown: the endings that it reaches without the cheat, and the lines
of game/sim/ that its games cover. `make faults` runs this.

Each bot plays in a scratch copy of the game, built for gcov.
"""

import argparse
import contextlib
import functools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Iterable, Iterator

import interpreter

ROOT = Path(__file__).resolve().parents[1]
interpreter.require(*interpreter.HARNESS)

import doubletake  # noqa: E402
from doubletake import UserError  # noqa: E402
from doubletake.store.database import open_database  # noqa: E402
from faultbench import plant  # noqa: E402

BOTS = ("explorer", "classic", "blind")
# Most of the time goes to getting far. The rest goes on from there with the default checks, since
# no key leads to the lines that save, load and dump a game.
SEARCHING_SHARE = 0.9
CHECKER = "invariants.c"  # Much of it runs only in a broken game.
POLL_SECONDS = 0.25
ENDING = "ending="


@dataclass(frozen=True)
class Depth:
    cases: int
    turns: int
    bugs: int
    endings: dict[str, float | None]  # The second at which each was first reached, if ever.
    lines: dict[str, tuple[int, int]]  # By file: how many have run, and how many it has.


@contextlib.contextmanager
def watch_endings(out: Path) -> Iterator[dict[str, float]]:
    """Fills in, while a campaign runs, when its database first holds each honest ending."""
    seconds: dict[str, float] = {}
    over = threading.Event()

    def look() -> None:
        # Until the campaign has begun, there is no database.
        with contextlib.suppress(UserError), open_database(out, write=False) as database:
            with database.frozen():
                for name in database.tallies("honest mark"):
                    if name.startswith(ENDING):
                        seconds.setdefault(name.removeprefix(ENDING), database.fact("seconds"))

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
    command = ["gcovr", "--root", ".", "--filter", "game/sim/", "--json-summary", "-", "build"]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"gcovr failed:\n{done.stderr}")
    files = json.loads(done.stdout)["files"]
    return {file["filename"]: (file["line_covered"], file["line_total"]) for file in files}


def measure(target: Path, tree: Path, bot: str, args: argparse.Namespace) -> Depth:
    for counts in tree.glob("build/**/*.gcda"):
        counts.unlink()
    out = Path(tempfile.mkdtemp(dir=tree)) / "search"
    run = functools.partial(doubletake.run, target=target, bot=bot, seed=args.seed, jobs=args.jobs)
    hours = args.seconds / 3600
    with watch_endings(out) as seconds:
        search = run(out=out, hours=hours * SEARCHING_SHARE, check="replay")
    corpus = out if (out / "corpus.json").exists() else None
    checked = run(out=out.with_name("checks"), hours=hours * (1 - SEARCHING_SHARE), corpus=corpus)
    return Depth(
        search["cases"] + checked["cases"],
        search["turns"] + checked["turns"],
        len({bug["id"] for bug in search["failures"] + checked["failures"]}),
        {name: seconds.get(name) for name in list(search["marks"]["ending"])[1:]},
        line_coverage(tree),
    )


def share(counts: Iterable[tuple[int, int]]) -> str:
    covered, lines = map(sum, zip(*counts))
    return f"{covered / lines:.1%} of {lines:,}"


def table(depths: dict[str, Depth]) -> str:
    endings = list(next(iter(depths.values())).endings)
    rows = [["Bot", "Cases", "Turns", "Bugs", *endings, "Lines of game/sim/", f"Without {CHECKER}"]]
    rows.append(["---"] * len(rows[0]))
    for bot, depth in depths.items():
        times = ["never" if at is None else f"{at:.1f} s" for at in depth.endings.values()]
        rules = [counts for name, counts in depth.lines.items() if Path(name).name != CHECKER]
        lines = map(share, (depth.lines.values(), rules))
        rows.append([bot, f"{depth.cases:,}", f"{depth.turns:,}", str(depth.bugs), *times, *lines])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--seconds", type=float, default=60, help="for each bot (default: 60)")
    add("--bot", action="append", choices=(*BOTS, "mixed"), help="only this one; may be repeated")
    add("--seed", type=int, default=1, help="of each campaign (default: 1)")
    add("--jobs", type=int, help="worker processes (default: the usable cores)")
    args = parser.parse_args()
    if not 0 < args.seconds < float("inf"):
        parser.error("--seconds must be above 0")
    if not shutil.which("gcovr"):
        parser.error("gcovr is not installed. Install it with: apt-get install gcovr")

    os.environ["CFLAGS"] = "-O2 --coverage"
    depths = {}
    try:
        with tempfile.TemporaryDirectory(prefix="depth-") as folder:
            target = plant([], Path(folder))
            for bot in args.bot or BOTS:
                print(f"{bot}: playing for {args.seconds:g} s", file=sys.stderr)
                depths[bot] = measure(target, Path(folder), bot, args)
    except UserError as error:
        print(f"depth.py: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(f"Seed {args.seed}, {args.seconds:g} s for each bot.\n")
    print(table(depths))
    return 0


if __name__ == "__main__":
    sys.exit(main())
