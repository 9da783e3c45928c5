"""A long campaign that is killed and resumed: its findings, its memory, and what it leaves."""

import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Iterator, NamedTuple

import psutil

from ..bench import Bench
from ..common import DOOM, RUN

GAMES: dict[str, list[str]] = {
    "comedown": [],
    "nethack": ["--", "nethack"],
    "doom": ["--target", str(DOOM)],
}
RELEASE_FLAGS = "--ref HEAD --check all --strict".split()  # comedown is tested as for a release.
TINY_FLAGS = "--check replay --steps 20 --jobs 1".split()
GRACE_SECONDS = 5  # For the janitor to clean up.
REAL_BUGS = {"doom": ["heap"]}  # By their checks. docs/benchmarks.md lists them.


class Footprint(NamedTuple):
    megabytes: float
    files: int


def _processes(temporary: Path) -> Iterator[psutil.Process]:
    """A campaign's, whoever their parent is by now."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error):
            if any(str(temporary) in value for value in process.environ().values()):
                yield process


def _footprint(driver: psutil.Process) -> Footprint:
    """Of the driver and its workers. Games come and go, and have their own limits."""
    megabytes, files = 0.0, 0
    with contextlib.suppress(psutil.Error):
        for process in (driver, *driver.children()):
            if process.cmdline() == driver.cmdline():
                megabytes += process.memory_info().rss / (1 << 20)
                files += process.num_fds()
    return Footprint(megabytes, files)


def _steady(samples: list[Footprint]) -> Footprint:
    return Footprint(*(statistics.median_low(column) for column in zip(*samples)))


def _leftovers(temporary: Path) -> list[str]:
    time.sleep(GRACE_SECONDS)
    return [*map(str, temporary.iterdir()), *map(str, _processes(temporary))]


def _flags(bench: Bench) -> list[str]:
    usual = RELEASE_FLAGS if bench.name == "comedown" else []
    own = TINY_FLAGS if bench.tiny else usual
    return [*own, *bench.options.run_flags, *GAMES[bench.name]]


def measure(bench: Bench) -> None:
    """All kills fall in about the first third. Memory is compared over the unbroken rest."""
    flags, out = _flags(bench), bench.folder
    minutes, kills = bench.options.minutes or bench.size(30, 0.05), bench.size(5, 1)
    command = [*RUN, "--out", str(out), "--resume", "--hours", str(minutes / 60), *flags]
    rng, samples, left = Random(1), [], []
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        temporary, environment = Path(folder), {**os.environ, "TMPDIR": folder}
        for _ in range(kills):
            with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as run:
                time.sleep(rng.uniform(0, 2 * minutes * 60 / 3 / kills))
                run.kill()
            left += _leftovers(temporary)
        with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as run:
            driver = psutil.Process(run.pid)
            while run.poll() is None:
                samples.append(_footprint(driver))
                time.sleep(1)
        left += _leftovers(temporary)
    if not (out / "summary.json").exists():
        raise subprocess.CalledProcessError(run.returncode, command)
    summary = json.loads((out / "summary.json").read_text())
    bench.heading(f"{bench.name}: {' '.join(flags)} (seed {summary['seed']}), killed {kills} times")
    for count in ("cases", "steps", "seconds"):
        bench.figure(count, summary[count], ",.0f")
    size = sum(path.stat().st_size for path in out.rglob("*")) / (1 << 20)
    bench.figure("results on disk (MB)", size, ".1f")
    found = [row["check"] for row in summary["failures"]]
    real = REAL_BUGS.get(bench.name, [])
    is_sound = summary["complete"] and not summary["doubt"] and found in ([], real)
    bench.goal("findings", ", ".join(found) or "none", " or ".join(["none", *real]), is_sound)
    bench.goal("left behind", ", ".join(left) or "nothing", "nothing", not left)
    quarter = max(1, len(samples) // 4)
    second_quarter = samples[quarter : 2 * quarter] or samples
    steady = _steady(second_quarter), _steady(samples[-quarter:])
    for what, early, late in zip(("memory (MB)", "open files"), *steady):
        bench.figure(f"{what}, second quarter", early, ".0f")
        bench.at_most(f"{what}, last quarter", late, 1.2 * early, ".0f")
