"""comedown's shallow faults, sought from outside its ship build, in its window."""

from pathlib import Path
from typing import Iterable, Iterator, Sequence

from doubletake import checks
from doubletake.model.case import REAL_TIME, make_case
from doubletake.model.cause import Symptom
from doubletake.support.scratch import open_scratch
from doubletake.support.text import clip
from doubletake.targets import target_file
from doubletake.runs.batch import run_batch
from doubletake.runs.judge import Judge
from doubletake.runs.prepare import BuildOrder

from .. import catalogue, planting
from ..bench import Bench
from ..catalogue import Patch
from ..common import prepared

WANTED = 20
# These are not played, and count as missed.
OUT_OF_REACH = {
    "cheat-unrecorded": "the ship build has no cheats",
    "dump-moves-state": "the host reads memory, and never calls the game's dump",
    "last-command-lost": "its verifier opens no window, so no state is read at the replay's end",
    "chunk-cache-survives": "a new game's seed cannot be chosen, so both runs keep the same chunks",
}


def _symptoms(
    tree: Path, asked: Sequence[str], numbers: Iterable[int], steps: int
) -> Iterator[Symptom]:
    """Of a campaign's cases, without its diagnosis, which would take most of the time."""
    target = target_file.load(tree / "fuzz/targets/comedown-window.toml")
    with open_scratch() as scratch:
        order = BuildOrder(builds=checks.builds_for(target, asked))
        game = prepared(target, scratch, order)
        usable = [name for name in asked if not checks.CHECKS[name].missing(game)]
        judge = Judge(game, scratch, checks.select(game, usable).enabled)
        for number in numbers:
            yield from run_batch(judge, [make_case(target, 1, number, REAL_TIME, steps)]).symptoms


def _seek(patch: Patch, tree: Path, clean: Path, cases: int, steps: int) -> tuple[bool, str]:
    """Only with the checks that the patch names. The clean game must pass the case that fails."""
    planting.apply(patch, tree)
    symptom = next(_symptoms(tree, patch.checks, range(cases), steps), None)
    planting.apply(patch, tree, "--reverse")
    if not symptom:
        return False, "no case failed"
    words = f"case {symptom.case}, {'+'.join(symptom.checks)}: {symptom.failure.summary}"
    alarm = any(_symptoms(clean, patch.checks, [symptom.case], steps))
    return not alarm, f"the clean game fails too: {words}" if alarm else clip(words, 70)


def measure(bench: Bench) -> None:
    cases, steps, out = bench.size(16, 1), bench.size(400, 20), bench.folder
    bench.heading(f"Planted faults in comedown's window (up to {cases} cases of {steps} steps)")
    for tree in ("planted", "clean"):
        planting.plant([], out / tree)
    shallow = [patch for patch in catalogue.faults() if not patch.deep]
    count, patches = 0, bench.size(shallow, [catalogue.named("pulse-draws-rng")])
    for patch in patches:
        if patch.name in OUT_OF_REACH:
            found, words = False, f"not played: {OUT_OF_REACH[patch.name]}"
        else:
            found, words = _seek(patch, out / "planted", out / "clean", cases, steps)
        bench.figure(patch.name, "found" if found else "missed", remark=f"{patch.kind}: {words}")
        count += found
    bench.at_least(f"found, of {len(patches)}", count, WANTED)
