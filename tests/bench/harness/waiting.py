"""How long a user waits: for a campaign that has bugs, and for the first word of one."""

import subprocess
import time
from pathlib import Path

from doubletake.support.errors import UserError
from doubletake.support.scratch import open_scratch

from ..bench import Bench
from ..common import RUN
from ..planting import plant

# One for each of five checks, and all within reach of one campaign.
FIVE = (
    "help-draws-rng",
    "tolerance-unsaved",
    "radius-from-window",
    "stunned-unrecorded",
    "reveal-crash",
)
COMMON = "pulse-draws-rng"


def _built(faults: tuple[str, ...], folder: Path) -> Path:
    target = plant(faults, folder)
    subprocess.run(["make", "-j2", "-C", folder, "fuzz-build"], check=True, capture_output=True)
    return target


def _timeline(target: Path, *flags: str) -> list[tuple[float, str]]:
    """Each line that a campaign prints, with the seconds since it was started."""
    command = [*RUN, "--target", str(target), "--out", str(target.with_name("out")), "--seed", "1"]
    began = time.perf_counter()
    with subprocess.Popen([*command, *flags], stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout
        timeline = [(time.perf_counter() - began, line) for line in run.stdout]
    if run.returncode not in (0, 1):
        raise UserError(f"the campaign on {target} gave no verdict.")
    return timeline


def _times(timeline: list[tuple[float, str]], opening: str) -> list[float]:
    return [seconds for seconds, line in timeline if line.startswith(opening)]


def measure(bench: Bench) -> None:
    cases = bench.size(250, 4)
    flags = ["--jobs", "2", "--cases", str(cases)]
    if bench.tiny:
        flags += "--check replay --shrink-seconds 0 --blame-seconds 0".split()
    bench.heading(f"{cases} cases with --jobs 2 (seconds of wall time)")
    with open_scratch(in_memory=False) as disk:
        targets = [_built(faults, disk.new_path()) for faults in ((), FIVE, (COMMON,))]
        clean, faulty = (_timeline(target, *flags) for target in targets[:2])
        common = _timeline(targets[2], *flags, "--fail-fast", "--blame-seconds", "0")
    bench.figure("clean", clean[-1][0], ".1f")
    bench.figure("with five faults", faulty[-1][0], ".1f", "shrunk, and with their suspects")
    bench.at_most("with five faults / clean", faulty[-1][0] / clean[-1][0], 4, ".1f")
    rows = len(_times(faulty, "New bug"))
    bench.goal("rows for the five faults", rows, "five", rows == len(FIVE))
    findings = _times(common, "Examining")
    first_word = findings[0] - _times(common, "Seed 1")[0] if findings else None
    bench.at_most("first case to first finding", first_word, 2, ".1f")
