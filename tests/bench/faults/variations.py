"""The faults of two small games: each must give one row, under the check that causes it.

The benchmarks `ported` and `hosted` play the mill, whose faults depend on the machine. The
benchmark `duel` plays the ported duel.
"""

import subprocess
from pathlib import Path
from typing import Any, NamedTuple, Sequence

import doubletake
from doubletake.checks import CHECKS
from doubletake.support.errors import UserError, suggest

from ..bench import Bench
from ..common import ROOT
from ..planting import plant_duel

MILL = ROOT / "build/tests/mill"
NONE = "none"
# Each patch of duel's: the check that is to find it, and the functions or members that it makes
# wrong. An effect that fires twice changes no value, and so has no line to name.
DUEL = {
    "frame-length": ("timing", "fly", "show_frame"),
    "interpolation-writes": ("timing", "draw_gunner"),
    "sound-draws-rng": ("replay", "next_beep"),
    "turn-unrecorded": ("replay", "match_tick"),
    "brief-tap": ("replay", "match_tick"),
    "netcode/wins-not-restored": ("rollback", "load_game_state", "gunner_t.wins"),
    "netcode/static-outside-snapshot": ("rollback", "move", "move.jumps"),
    "netcode/snapshot-draws-rng": ("rollback", "save_game_state"),
    "netcode/beep-twice": ("rollback",),
    "netcode/local-player-first": ("peer", "rules_tick"),
    "netcode/camera-in-rules": ("peer", "fly"),
    "netcode/harmless-flash": (NONE,),
}
TINY = {"cases": 1, "steps": 10, "shrink_seconds": 0, "blame_seconds": 0}


class Subject(NamedTuple):
    name: str
    target: Path
    check: str  # The check that is to find its fault.
    size: dict[str, Any]  # The options that size its campaign.
    wrong: Sequence[str] = ()


def _chosen(bench: Bench, known: list[str]) -> list[str]:
    for name in bench.options.rows:
        if name not in known:
            raise UserError(f"no fault is called '{name}'. {suggest(name, known)}")
    return bench.options.rows or bench.size(known, known[:1])


def _mills(bench: Bench) -> list[Subject]:
    subprocess.run(["make", "-s", "-C", ROOT, "mill"], check=True)
    listed = subprocess.run([MILL], check=True, capture_output=True, text=True).stdout
    checks = dict(map(str.split, [*listed.splitlines(), f"all {NONE}"]))
    text = (ROOT / f"fuzz/faults/mill/{bench.name}.toml").read_text()
    subjects = []
    for way in _chosen(bench, list(checks)):
        granary = bench.folder / way / "granary"
        granary.mkdir(parents=True, exist_ok=True)
        for name in ("rye", "wheat", "barley", "oats", "millet"):
            (granary / name).touch()
        target = granary.with_name("doubletake.toml")
        target.write_text(text.replace("MILL", str(MILL)).replace("WAY", way))
        size = {"cases": 12, "steps": 20, "bot": "blind"}
        subjects.append(Subject(way, target, checks[way], size))
    return subjects


def _duels(bench: Bench) -> list[Subject]:
    patches = {Path(patch).name: patch for patch in DUEL}
    subjects = []
    for name in _chosen(bench, list(patches)):
        check, *wrong = DUEL[patches[name]]
        target = plant_duel(patches[name], bench.folder) / "ported.toml"
        subjects.append(Subject(name, target, check, {"cases": 8}, wrong))
    return subjects


def _campaign(bench: Bench, subject: Subject, name: str, check: str) -> dict[str, Any]:
    options: dict[str, Any] = {"seed": 1, "jobs": 1, "shrink_seconds": 2, **subject.size}
    if bench.tiny:
        options.update(TINY)
    out = subject.target.with_name(name)
    return doubletake.run(target=subject.target, out=out, check=check, **options)


def _checks_of_rows(summary: dict[str, Any]) -> str:
    rows = summary["failures"]
    names = [f"{row['check']} (flaky)" if row["flaky"] else row["check"] for row in rows]
    return ", ".join(names) or NONE


def _measure(bench: Bench, subject: Subject) -> None:
    name, _, check, _, wrong = subject
    summary = _campaign(bench, subject, "all", "all")
    found = _checks_of_rows(summary)
    bench.goal(name, found, check, found == check)
    if wrong:
        suspects = [suspect for row in summary["failures"] for suspect in row["suspects"]]
        first = suspects[0]["function"] if suspects else NONE
        bench.goal(f"{name}: first suspect", first, " or ".join(wrong), first in wrong)
    if bench.options.without and check != NONE:
        others = ",".join(own for own in CHECKS if own in summary["checks"] and own != check)
        found = _checks_of_rows(_campaign(bench, subject, "without", others))
        bench.figure(f"{name}: without {check}", found)


def measure(bench: Bench) -> None:
    bench.heading(f"{bench.name}: the rows of --check all")
    subjects = _duels(bench) if bench.name == "duel" else _mills(bench)
    for subject in subjects:
        _measure(bench, subject)
