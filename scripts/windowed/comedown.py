"""comedown's shallow faults, sought from outside its ship build, in its window."""

from pathlib import Path
from typing import Sequence

from benchmarks import figure, goal, heading

from doubletake import checks
from doubletake.model.case import REAL_TIME, make_case
from doubletake.support.scratch import open_scratch
from doubletake.targets import target_file
from doubletake.trials.batch import run_batch
from doubletake.trials.judge import Judge
from doubletake.trials.prepare import Order, prepare
from faultbench import catalogue, planting

CASES, STEPS = 16, 400
WANTED = 20
# These are not played, and count as missed.
OUT_OF_REACH = {
    "cheat-unrecorded": "the ship build has no cheats",
    "dump-moves-state": "the host reads memory, and never calls the game's dump",
}


def _symptom(tree: Path, asked: Sequence[str] | None, cases: int) -> str:
    """A campaign's cases, without its diagnosis, which would take most of the time."""
    target = target_file.load(tree / "fuzz/targets/comedown-window.toml")
    with open_scratch() as scratch:
        order = Order(builds=checks.builds_for(target, asked))
        game = prepare(target, order, scratch.root, scratch, lambda _: None)
        judge = Judge(game, scratch, checks.select(game, asked).enabled)
        for number in range(cases):
            case = make_case(target, 1, number, REAL_TIME, STEPS)
            for symptom in run_batch(judge, [case]).symptoms:
                return f"case {number}, {'+'.join(symptom.checks)}: {symptom.failure.summary}"
    return ""


def _first_symptom(tree: Path) -> str:
    """The further builds are slow to make, so they come after a first case has shown nothing."""
    rounds = (None, 1), (["cross-build"], 3), (None, CASES)
    return next(filter(None, (_symptom(tree, *each) for each in rounds)), "")


def measure(out: Path) -> bool:
    heading(f"Planted faults in comedown's window (up to {CASES} cases of {STEPS} steps each)")
    planting.plant([], tree := out / "tree")
    alarm = _first_symptom(tree)
    quiet = goal("alarms in the clean game", alarm or "0", "none", not alarm)
    shallow, found = [patch for patch in catalogue.faults() if not patch.deep], 0
    for patch in shallow:
        if patch.name in OUT_OF_REACH:
            figure(patch.name, patch.kind, f"not played: {OUT_OF_REACH[patch.name]}")
            continue
        planting.apply(patch, tree)
        found += bool(symptom := _first_symptom(tree))
        planting.apply(patch, tree, "--reverse")
        figure(patch.name, patch.kind, symptom or "-")
    enough = goal("found", f"{found} of {len(shallow)}", f"at least {WANTED}", found >= WANTED)
    return enough and quiet
