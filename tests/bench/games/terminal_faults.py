"""comedown's planted faults, sought from outside its ship build."""

import shutil
import subprocess
from pathlib import Path

import doubletake

from .. import catalogue, planting
from ..bench import Bench

_COMMON = """\
name = "comedown"
host = "terminal"
"""
TARGETS = {
    "with its replay command": _COMMON
    + """\
play = [
    "{root}/comedown", "--backend", "terminal", "--seed", "{seed}", "--replay-file", "{replay}",
    "--checkpoints", "digest",
]
replay = ["{root}/comedown", "--verify", "--json", "{replay}"]

[keys]
quit = ["Ctrl+C"]
""",
    "screens alone": _COMMON + 'play = ["{root}/comedown", "--backend", "terminal"]',
}


def _ship(tree: Path, folder: Path) -> None:
    subprocess.run(["make", "-C", tree, "-j2", "ship", "WINDOW=0"], check=True, capture_output=True)
    folder.mkdir()
    shutil.copy(tree / "build/ship/comedown", folder)


def _findings(folder: Path, cases: int, steps: int, thorough: bool = False) -> dict[str, str]:
    """What each target finds first. The second has less to go on, so it only follows a find."""
    found = dict.fromkeys(TARGETS, "")
    for number, (label, text) in enumerate(TARGETS.items()):
        (target := folder / f"{number}.toml").write_text(text)
        summary = doubletake.run(
            cases,
            steps=steps,
            target=target,
            seed=1,
            out=folder / str(number),
            fail_fast=True,
            shrink_seconds=0,
        )
        found[label] = ", ".join(f"{row['kind']} ({row['check']})" for row in summary["failures"])
        if not (found[label] or thorough):
            break
    return found


def measure(bench: Bench) -> None:
    # comedown draws six frames for each key, so cases take long.
    cases, steps = bench.size(8, 1), bench.size(120, 60)
    labels, out = " | ".join(TARGETS), bench.folder
    bench.heading(f"Planted faults in comedown's ship build ({cases} cases each): {labels}")
    planting.plant([], tree := out / "tree")
    _ship(tree, out / "clean")
    alarms = sum(map(bool, _findings(out / "clean", cases, steps, thorough=True).values()))
    results = []
    for patch in bench.size(catalogue.faults(), [catalogue.named("pulse-draws-rng")]):
        planting.apply(patch, tree)
        _ship(tree, out / patch.name)
        planting.apply(patch, tree, "--reverse")
        results.append(found := _findings(out / patch.name, cases, steps))
        bench.figure(patch.name, " | ".join(finding or "-" for finding in found.values()))
    for label in TARGETS:
        count = sum(bool(found[label]) for found in results)
        bench.figure(f"found, {label}", count, remark=f"of {len(results)}")
    bench.goal("alarms in the clean game", alarms, "none", not alarms)
