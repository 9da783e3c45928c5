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


def _campaigns(out: Path, fault: str) -> dict[str, tuple[Any, float]]:
    """For each way to run it: the rows, and the CPU time of the whole campaign."""
    folder = shutil.copytree(ROOT / "examples/duel", out / "examples" / (fault or "clean"))
    if fault:
        subprocess.run(["patch", "-sp1", "-i", f"faults/{fault}.patch"], cwd=folder, check=True)
    found = {}
    for way, file in TARGETS.items():
        began = cpu_seconds()
        summary = doubletake.run(CASES, target=folder / file, out=folder / way, seed=1, jobs=1)
        found[way] = summary["failures"], cpu_seconds() - began
    return found


def measure(out: Path) -> bool:
    heading(f"duel's faults ({CASES} cases each): seconds of CPU time, with build and diagnosis")
    (out / "remote").symlink_to(ROOT / "remote")
    alarms = sum(len(rows) for rows, _ in _campaigns(out, "").values())
    met = [goal("alarms in the clean game", str(alarms), "none", not alarms)]
    for fault, field in FIELDS.items():
        for way, (rows, seconds) in _campaigns(out, fault).items():
            named = len(rows) == 1 and any(path.endswith(field) for path in rows[0]["fields"])
            wanted = f"under 60, one row, {field}"
            met.append(goal(f"{fault}, {way}", f"{seconds:.0f}", wanted, named and seconds < 60))
    return all(met)
