#!/usr/bin/env python3
"""How far each bot gets in comedown: the endings that it reaches without the cheat, and the lines
of game/sim/ that its games cover. `make faults` runs this.

Each bot has one campaign in a scratch copy of the game, built for gcov.
"""

import argparse
import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[1]
sys.path[0] = str(ROOT / "fuzz")

import doubletake  # noqa: E402
from doubletake import UserError  # noqa: E402
from doubletake.campaign.database import open_database  # noqa: E402
from faultbench import plant  # noqa: E402

BOTS = ("explorer", "classic", "blind")
# Saving and loading are part of game/sim/, and no key leads there.
CHECKS = "replay,save-load"
POLL_SECONDS = 0.25
ENDING = "ending="


@dataclass(frozen=True)
class Depth:
    cases: int
    turns: int
    bugs: int
    endings: dict[str, float | None]  # The second at which each was first reached, if ever.
    lines: int
    covered: int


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


def line_coverage(tree: Path) -> tuple[int, int]:
    """How many lines game/sim/ has, and how many have run."""
    command = ["gcovr", "--root", ".", "--filter", "game/sim/", "--json-summary", "-", "build"]
    done = subprocess.run(command, cwd=tree, capture_output=True, text=True)
    if done.returncode:
        raise UserError(f"gcovr failed:\n{done.stderr}")
    summary = json.loads(done.stdout)
    return summary["line_total"], summary["line_covered"]


def measure(target: Path, tree: Path, bot: str, args: argparse.Namespace) -> Depth:
    for counts in tree.glob("build/**/*.gcda"):
        counts.unlink()
    out = Path(tempfile.mkdtemp(dir=tree))
    with watch_endings(out) as seconds:
        summary = doubletake.run(
            target=target,
            out=out,
            bot=bot,
            seed=args.seed,
            hours=args.seconds / 3600,
            check=CHECKS,
            jobs=args.jobs,
        )
    endings = {name: seconds.get(name) for name in list(summary["marks"]["ending"])[1:]}
    bugs = len(summary["failures"])
    return Depth(summary["cases"], summary["turns"], bugs, endings, *line_coverage(tree))


def table(depths: dict[str, Depth]) -> str:
    endings = list(next(iter(depths.values())).endings)
    rows = [["Bot", "Cases", "Turns", "Bugs", *endings, "Lines of game/sim/"]]
    rows.append(["---"] * len(rows[0]))
    for bot, depth in depths.items():
        times = ["never" if at is None else f"{at:.1f} s" for at in depth.endings.values()]
        lines = f"{depth.covered / depth.lines:.1%} of {depth.lines:,}"
        rows.append([bot, f"{depth.cases:,}", f"{depth.turns:,}", str(depth.bugs), *times, lines])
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
    print(f"Seed {args.seed}, {args.seconds:g} s for each bot, checks {CHECKS}.\n")
    print(table(depths))
    return 0


if __name__ == "__main__":
    sys.exit(main())
