"""How long a user waits: for a campaign that has bugs, for the first word of one, for a victory."""

import math
import statistics
import subprocess
import time
from pathlib import Path

from doubletake.model.game import Game
from doubletake.store.database import open_database
from doubletake.support.scratch import Scratch, open_scratch
from faultbench import plant

from . import RUN, figure, goal, heading

# One for each of five checks, and all within reach of one campaign.
FIVE = (
    "help-draws-rng",
    "tolerance-unsaved",
    "radius-from-window",
    "stunned-unrecorded",
    "reveal-crash",
)
COMMON = "pulse-draws-rng"
SEEDS = range(1, 6)
LONGEST_SEARCH = 90  # Seconds.


def _built(faults: tuple[str, ...], folder: Path) -> Path:
    target = plant(faults, folder)
    subprocess.run(["make", "-j2", "-C", folder, "fuzz-build"], check=True, capture_output=True)
    return target


def _timeline(target: Path, *flags: str) -> list[tuple[float, str]]:
    """Each line that a campaign prints, with the seconds since it was started."""
    command = [*RUN, "--target", str(target), "--out", str(target.with_name("out")), "--seed", "1"]
    began = time.perf_counter()
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True) as run:
        return [(time.perf_counter() - began, line) for line in run.stdout or ()]


def _times(timeline: list[tuple[float, str]], opening: str) -> list[float]:
    return [seconds for seconds, line in timeline if line.startswith(opening)]


def measure(game: Game, scratch: Scratch) -> bool:
    heading("250 cases with --jobs 2 (seconds of wall time)")
    with open_scratch(in_memory=False) as disk:
        targets = [_built(faults, disk.new_path()) for faults in ((), FIVE, (COMMON,))]
        clean, faulty = (_timeline(target, "--jobs", "2") for target in targets[:2])
        common = _timeline(targets[2], "--jobs", "2", "--fail-fast", "--blame-seconds", "0")
    figure("clean", f"{clean[-1][0]:.1f}")
    figure("with five faults", f"{faulty[-1][0]:.1f}", "shrunk, and with their suspects")
    ratio, rows = faulty[-1][0] / clean[-1][0], len(_times(faulty, "New bug"))
    first_word = _times(common, "Examining")[0] - _times(common, "Seed 1")[0]
    return all(
        [
            goal("that / clean", f"{ratio:.1f}", "at most 4", ratio <= 4),
            goal("its rows", str(rows), "five", rows == len(FIVE)),
            goal("first case to first finding", f"{first_word:.1f}", "at most 2", first_word <= 2),
        ]
    )


def _victory(seed: int, out: Path) -> tuple[float, int]:
    """The seconds and turns until a victory without the cheat."""
    flags = f"--bot explorer --check replay --seed {seed} --hours {LONGEST_SEARCH / 3600}"
    with subprocess.Popen([*RUN, "--out", out, *flags.split()], stdout=subprocess.PIPE) as run:
        seconds, turns = math.inf, 0
        while run.poll() is None and seconds == math.inf:
            time.sleep(0.5)
            if (out / "campaign.db").exists():
                with open_database(out, write=False) as database, database.frozen():
                    turns = database.totals()[2]
                    if "ending=victory" in database.tallies("honest mark"):
                        seconds = database.fact("seconds")
        run.terminate()
    return seconds, turns


def victories(game: Game, scratch: Scratch) -> bool:
    heading(f"The explorer's first victory (seconds, on all cores; {LONGEST_SEARCH} at most)")
    times = []
    for seed in SEEDS:
        seconds, turns = _victory(seed, scratch.new_path())
        figure(f"seed {seed}", f"{seconds:.1f}", f"after {turns:,} turns")
        times.append(seconds)
    return goal("median", f"{(median := statistics.median(times)):.1f}", "at most 10", median <= 10)
