"""comedown's shallow faults, sought from outside its ship build, in its window."""

from pathlib import Path

from benchmarks import figure, goal, heading

from doubletake import checks
from doubletake.model.case import REAL_TIME, make_case
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.trials.batch import run_batch
from doubletake.trials.judge import Judge
from doubletake.trials.prepare import Order, prepare
from faultbench import catalogue, planting

CASES, STEPS = 3, 120
WANTED = 20
# These are not played, and count as missed.
OUT_OF_REACH = {
    "Platform": "it needs a second build",
    "Observer": "the host looks without the game's help",
}


def _first_symptom(tree: Path) -> str:
    """A campaign's cases, without its diagnosis, which would take most of the time."""
    target = target_file.load(tree / "fuzz/targets/comedown-window.toml")
    with open_scratch() as scratch:
        game = prepare(target, Order(), scratch.root, scratch, lambda _: None)
        judge = Judge(game, scratch, checks.select(game, None).enabled)
        for number in range(CASES):
            case = make_case(target, 1, number, REAL_TIME, STEPS)
            for symptom in run_batch(judge, [case]).symptoms:
                return f"case {number}, {'+'.join(symptom.checks)}: {symptom.failure.summary}"
    return ""


def measure(out: Path) -> bool:
    heading(f"Planted faults in comedown's window ({CASES} cases of {STEPS} steps each)")
    planting.plant([], tree := out / "tree")
    alarm = _first_symptom(tree)
    quiet = goal("alarms in the clean game", alarm or "0", "none", not alarm)
    shallow, found = [patch for patch in catalogue.faults() if not patch.deep], 0
    for patch in shallow:
        if patch.kind in OUT_OF_REACH:
            figure(patch.name, patch.kind, f"not played: {OUT_OF_REACH[patch.kind]}")
            continue
        planting.apply(patch, tree)
        found += bool(symptom := _first_symptom(tree))
        planting.apply(patch, tree, "--reverse")
        figure(patch.name, patch.kind, symptom or "-")
    enough = goal("found", f"{found} of {len(shallow)}", f"at least {WANTED}", found >= WANTED)
    return enough and quiet
