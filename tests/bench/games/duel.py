"""Each of duel's faults, hosted and ported."""

from pathlib import Path
from typing import Any

import doubletake

from ..bench import Bench
from ..common import cpu_seconds
from ..planting import plant_duel

# What each touches first. A shot that is fired in one run only also draws a random number.
FIELDS = {
    "frame-length": "shot.x",
    "interpolation-writes": "shot.x",
    "sound-draws-rng": "rng",
    "turn-unrecorded": "facing",
    "brief-tap": "shots_fired",
}
TARGETS = {"hosted": "doubletake.toml", "ported": "ported.toml"}
FULL = {"cases": 6}
TINY = {"cases": 1, "steps": 20, "check": "replay", "shrink_seconds": 0, "blame_seconds": 0}


def _rows(bench: Bench, folder: Path, way: str, out: str, **more: Any) -> Any:
    options: dict[str, Any] = {**bench.size(FULL, TINY), **more}
    target = folder / TARGETS[way]
    return doubletake.run(target=target, out=folder / out, seed=1, jobs=1, **options)["failures"]


def _seek(bench: Bench, folder: Path, way: str, field: str) -> None:
    """A run that stops at its first bug is timed. One that goes on must give a single row."""
    began = cpu_seconds()
    first = _rows(bench, folder, way, f"{way}-first", fail_fast=True, blame_seconds=0)
    seconds = cpu_seconds() - began
    named = any(path.endswith(field) for row in first for path in row["fields"])
    name = f"{folder.name}, {way}"
    bench.goal(name, seconds, f"under 60, naming {field}", named and seconds < 60, ".0f")
    count = len(_rows(bench, folder, way, way))
    bench.goal(f"{name}: rows", count, "one", count == 1)


def measure(bench: Bench) -> None:
    bench.heading("duel's faults: CPU seconds until each is shrunk and its field is named")
    clean = plant_duel(None, bench.folder)
    alarms = sum(len(_rows(bench, clean, way, way)) for way in TARGETS)
    bench.goal("alarms in the clean game", alarms, "none", not alarms)
    for fault in bench.size(list(FIELDS), ["turn-unrecorded"]):
        folder = plant_duel(fault, bench.folder)
        for way in TARGETS:
            _seek(bench, folder, way, FIELDS[fault])
