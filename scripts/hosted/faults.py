"""comedown's planted faults, sought from outside its ship build."""

import shutil
import subprocess
from pathlib import Path

from benchmarks import figure, goal, heading

import doubletake
from faultbench import catalogue, planting

CASES, TURNS = 8, 120  # comedown draws six frames for each key, so cases are dear.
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


def _findings(folder: Path, thorough: bool = False) -> dict[str, str]:
    """What each target finds first. The second has less to go on, so it only follows a find."""
    found = dict.fromkeys(TARGETS, "")
    for number, (label, text) in enumerate(TARGETS.items()):
        (target := folder / f"{number}.toml").write_text(text)
        summary = doubletake.run(
            CASES,
            turns=TURNS,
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


def measure(out: Path) -> bool:
    heading(f"Planted faults in comedown's ship build ({CASES} cases each): {' | '.join(TARGETS)}")
    planting.plant([], tree := out / "tree")
    _ship(tree, out / "clean")
    alarms = sum(map(bool, _findings(out / "clean", thorough=True).values()))
    results = []
    for patch in catalogue.faults():
        planting.apply(patch, tree)
        _ship(tree, out / patch.name)
        planting.apply(patch, tree, "--reverse")
        results.append(found := _findings(out / patch.name))
        figure(patch.name, "", " | ".join(finding or "-" for finding in found.values()))
    for label in TARGETS:
        figure(label, f"{sum(bool(found[label]) for found in results)} of {len(results)}")
    return goal("alarms in the clean game", str(alarms), "none", not alarms)
