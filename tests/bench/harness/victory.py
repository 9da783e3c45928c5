"""How long the explorer needs to win comedown without the cheat."""

import math
import statistics
import subprocess
import time
from pathlib import Path

from ..bench import Bench
from ..common import RUN, endings_so_far

POLL_SECONDS = 0.5


def _victory(seed: int, longest: float, out: Path) -> tuple[float | None, int]:
    """The seconds until a victory, if one came, and the steps that were played."""
    flags = f"--bot explorer --check replay --seed {seed} --hours {longest / 3600}".split()
    with subprocess.Popen([*RUN, "--out", str(out), *flags], stdout=subprocess.DEVNULL) as run:
        while True:
            is_over = run.poll() is not None
            endings, seconds, steps = endings_so_far(out)
            if "victory" in endings:
                run.terminate()
                return seconds, steps
            if is_over:
                break
            time.sleep(POLL_SECONDS)
    if run.returncode:
        raise subprocess.CalledProcessError(run.returncode, run.args)
    return None, steps


def measure(bench: Bench) -> None:
    longest = bench.size(90, 1)
    bench.heading(f"The explorer's first victory (seconds, on all cores; {longest} at most)")
    times = []
    for seed in bench.size([1, 2, 3, 4, 5], [1]):
        seconds, steps = _victory(seed, longest, bench.folder / str(seed))
        bench.figure(f"seed {seed}", seconds, ".1f", f"after {steps:,} steps")
        times.append(math.inf if seconds is None else seconds)
    median = statistics.median(times)
    bench.at_most("median", None if median == math.inf else median, 8, ".1f")
