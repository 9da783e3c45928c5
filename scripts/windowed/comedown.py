"""comedown's shallow faults, sought from outside its ship build, in its window."""

from pathlib import Path

from benchmarks import figure, goal, heading

import doubletake
from faultbench import catalogue, planting

CASES, STEPS = 6, 150
WANTED = 20


def _findings(tree: Path, out: Path) -> str:
    target = tree / "fuzz/targets/comedown-window.toml"
    summary = doubletake.run(
        CASES, target=target, turns=STEPS, seed=1, out=out, fail_fast=True, shrink_seconds=0, jobs=1
    )
    return ", ".join(f"{row['kind']} ({row['check']})" for row in summary["failures"])


def measure(out: Path) -> bool:
    heading(f"Planted faults in comedown's window ({CASES} cases of {STEPS} steps each)")
    planting.plant([], tree := out / "tree")
    alarms = _findings(tree, out / "clean")
    quiet = goal("alarms in the clean game", alarms or "0", "none", not alarms)
    shallow, found = [patch for patch in catalogue.faults() if not patch.deep], 0
    for patch in shallow:
        planting.apply(patch, tree)
        found += bool(finding := _findings(tree, out / patch.name))
        planting.apply(patch, tree, "--reverse")
        figure(patch.name, patch.kind, finding or "-")
    return (
        goal("found", f"{found} of {len(shallow)}", f"at least {WANTED}", found >= WANTED) and quiet
    )
