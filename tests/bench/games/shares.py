"""Whose the CPU time is, when a game is hosted: the game's, the host's or the harness's."""

import contextlib
from collections import Counter
from pathlib import Path

import psutil

from ..bench import Bench


def threads(game: str) -> dict[Path, str]:
    """Each with its owner. To find them takes long, so it is left out of the time."""
    owners = {}
    for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
        name = process.name()
        owner = "game" if game in name else "host" if "doubletake" in name else "harness"
        owners.update(dict.fromkeys(Path(f"/proc/{process.pid}/task").iterdir(), owner))
    return owners


def cpu_times(threads: dict[Path, str]) -> Counter[str]:
    """Nanoseconds so far, by owner. The scheduler counts finer than `times` does."""
    spent: Counter[str] = Counter()
    for thread, owner in threads.items():
        with contextlib.suppress(OSError):
            spent[owner] += int((thread / "schedstat").read_text().split()[0])
    return spent


def report(bench: Bench, spent: Counter[str]) -> None:
    bench.at_least("CPU share of the game and shim", spent["game"] / spent.total(), 0.7, ".0%")
    for owner in ("host", "harness"):
        bench.figure(f"CPU share of the {owner}", spent[owner] / spent.total(), ".0%")
