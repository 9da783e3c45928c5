"""Each of duel's faults, hosted and ported."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from benchmarks import goal, heading

import doubletake

from . import ROOT, cpu_seconds

CASES = 6
# What each touches first. A shot that is fired in one run only also draws a random number.
FIELDS = {
    "frame-length": "shot.x",
    "interpolation-writes": "shot.x",
    "sound-draws-rng": "rng",
    "turn-unrecorded": "facing",
    "brief-tap": "shots_fired",
}
TARGETS = {"hosted": "doubletake.toml", "ported": "ported.toml"}


def _planted(out: Path, fault: str) -> Path:
    shutil.copytree(ROOT / "examples/duel", folder := out / "examples" / (fault or "clean"))
    if fault:
        subprocess.run(["patch", "-sp1", "-i", f"faults/{fault}.patch"], cwd=folder, check=True)
    return folder


def _rows(folder: Path, way: str, out: str, **options: Any) -> Any:
    target = folder / TARGETS[way]
    summary = doubletake.run(CASES, target=target, out=folder / out, seed=1, jobs=1, **options)
    return summary["failures"]


def _is_found(folder: Path, way: str, field: str) -> bool:
    """In time, by a run that stops at its first bug; and in one row, by one that goes on."""
    began = cpu_seconds()
    first = _rows(folder, way, f"{way}-first", fail_fast=True, blame_seconds=0)
    seconds = cpu_seconds() - began
    named = any(path.endswith(field) for row in first for path in row["fields"])
    name, wanted = f"{folder.name}, {way}", f"under 60, {field}"
    in_time = goal(name, f"{seconds:.0f}", wanted, named and seconds < 60)
    count = len(_rows(folder, way, way))
    return goal(f"  rows after {CASES} cases", str(count), "one", count == 1) and in_time


def measure(out: Path) -> bool:
    heading("duel's faults: seconds of CPU time until each is shrunk and its field is named")
    (out / "remote").symlink_to(ROOT / "remote")
    clean = _planted(out, "")
    alarms = sum(len(_rows(clean, way, way)) for way in TARGETS)
    met = [goal("alarms in the clean game", str(alarms), "none", not alarms)]
    for fault, field in FIELDS.items():
        folder = _planted(out, fault)
        met += [_is_found(folder, way, field) for way in TARGETS]
    return all(met)
