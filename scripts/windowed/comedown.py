"""comedown's shallow faults, sought from outside its ship build, in its window."""

from pathlib import Path
from typing import Iterable, Iterator, Sequence

from benchmarks import figure, goal, heading

from doubletake import checks
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.cause import Symptom
from doubletake.support.scratch import open_scratch
from doubletake.support.text import clip
from doubletake.targets import target_file
from doubletake.trials.batch import run_batch
from doubletake.trials.judge import Judge
from doubletake.trials.prepare import Order, prepare
from faultbench import catalogue, planting
from faultbench.catalogue import Patch

CASES, STEPS = 16, 400
WANTED = 20
# These are not played, and count as missed.
OUT_OF_REACH = {
    "cheat-unrecorded": "the ship build has no cheats",
    "dump-moves-state": "the host reads memory, and never calls the game's dump",
    "last-command-lost": "its verifier opens no window, so no state is read at the replay's end",
    "chunk-cache-survives": "a new game's seed cannot be chosen, so both runs keep the same chunks",
}


def _symptoms(tree: Path, asked: Sequence[str], numbers: Iterable[int]) -> Iterator[Symptom]:
    """Of a campaign's cases, without its diagnosis, which would take most of the time."""
    target = target_file.load(tree / "fuzz/targets/comedown-window.toml")
    with open_scratch() as scratch:
        order = Order(builds=checks.builds_for(target, asked))
        game = prepare(target, order, scratch.root, scratch, lambda _: None)
        usable = [name for name in asked if not checks.CHECKS[name].missing(game)]
        judge = Judge(game, scratch, checks.select(game, usable).enabled)
        for number in numbers:
            yield from run_batch(judge, [make_case(target, 1, number, REAL_TIME, STEPS)]).symptoms


def _seek(patch: Patch, tree: Path, clean: Path) -> tuple[bool, str]:
    """Only with the checks that the patch names. The clean game must pass the case that fails."""
    planting.apply(patch, tree)
    symptom = next(_symptoms(tree, patch.checks, range(CASES)), None)
    planting.apply(patch, tree, "--reverse")
    if not symptom:
        return False, "-"
    words = f"case {symptom.case}, {'+'.join(symptom.checks)}: {symptom.failure.summary}"
    alarm = any(_symptoms(clean, patch.checks, [symptom.case]))
    return not alarm, f"the clean game fails too: {words}" if alarm else clip(words, 70)


def measure(out: Path) -> bool:
    heading(f"Planted faults in comedown's window (up to {CASES} cases of {STEPS} steps each)")
    for tree in ("planted", "clean"):
        planting.plant([], out / tree)
    shallow, count = [patch for patch in catalogue.faults() if not patch.deep], 0
    for patch in shallow:
        if patch.name in OUT_OF_REACH:
            found, words = False, f"not played: {OUT_OF_REACH[patch.name]}"
        else:
            found, words = _seek(patch, out / "planted", out / "clean")
        figure(patch.name, patch.kind, words)
        count += found
    return goal("found", f"{count} of {len(shallow)}", f"at least {WANTED}", count >= WANTED)
