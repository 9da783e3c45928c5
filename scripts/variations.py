#!/usr/bin/env python3
"""Part of `make faults`: the faults of the machine, and duel's. See docs/benchmarks.md."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any, Iterator, NamedTuple, Sequence

import interpreter

interpreter.require(*interpreter.HARNESS)

from benchmarks import goal, heading  # noqa: E402

import doubletake  # noqa: E402
from doubletake.checks import CHECKS  # noqa: E402

ROOT = interpreter.SCRIPTS.parent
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


class Subject(NamedTuple):
    name: str
    target: Path
    check: str  # That is to find its fault.
    size: dict[str, Any]  # Of its campaign.
    wrong: Sequence[str] = ()


def _mills(out: Path, kind: str) -> Iterator[Subject]:
    subprocess.run(["make", "-s", "-C", ROOT, "mill"], check=True)
    listed = subprocess.run([MILL], check=True, capture_output=True, text=True).stdout
    text = (ROOT / f"fuzz/faults/mill/{kind}.toml").read_text()
    for way, check in map(str.split, [*listed.splitlines(), f"all {NONE}"]):
        (out / way / "granary").mkdir(parents=True)
        for name in ("rye", "wheat", "barley", "oats", "millet"):
            (out / way / "granary" / name).touch()
        target = out / way / "doubletake.toml"
        target.write_text(text.replace("MILL", str(MILL)).replace("WAY", way))
        yield Subject(way, target, check, {"cases": 12, "turns": 20, "bot": "blind"})


def _duels(out: Path) -> Iterator[Subject]:
    (out / "remote").symlink_to(ROOT / "remote")
    for patch, (check, *wrong) in DUEL.items():
        name = Path(patch).name
        folder = shutil.copytree(ROOT / "examples/duel", out / "examples" / name)
        subprocess.run(["patch", "-sp1", "-i", f"faults/{patch}.patch"], cwd=folder, check=True)
        yield Subject(name, folder / "ported.toml", check, {"cases": 8}, wrong)


def _rows(target: Path, name: str, check: str, size: dict[str, Any]) -> Any:
    out = target.with_name(name)
    flags: dict[str, Any] = {**size, "seed": 1, "jobs": 1, "shrink_seconds": 2, "check": check}
    summary = doubletake.run(target=target, out=out, **flags)
    return summary["failures"], summary["checks"]


def _words(rows: Any) -> str:
    return ", ".join(row["check"] + " (flaky)" * row["flaky"] for row in rows) or NONE


def _measure(subject: Subject, without: bool) -> bool:
    name, target, check, size, wrong = subject
    rows, used = _rows(target, "all", "all", size)
    met = goal(name, _words(rows), check, _words(rows) == check)
    if wrong:
        first = next((suspect["function"] for row in rows for suspect in row["suspects"]), NONE)
        met &= goal("  its first suspect", first, " or ".join(wrong), first in wrong)
    if without and check != NONE:
        others = ",".join(own for own in CHECKS if own in used and own != check)
        print(f"    without {check}: {_words(_rows(target, 'without', others, size)[0])}")
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    sections = "ported", "hosted", "duel"
    parser.add_argument("--only", choices=sections, action="append", help="run just this section")
    parser.add_argument("--fault", action="append", help="run just this fault")
    parser.add_argument("--without", action="store_true", help="also run without the right check")
    args, met = parser.parse_args(), []
    for section in args.only or sections:
        out = ROOT / "build/variations" / section
        shutil.rmtree(out, ignore_errors=True)
        out.mkdir(parents=True)
        heading(f"{section}: the rows of --check all")
        subjects = _duels(out) if section == "duel" else _mills(out, section)
        chosen = (own for own in subjects if not args.fault or own.name in args.fault)
        met += [_measure(subject, args.without) for subject in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
