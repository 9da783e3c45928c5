"""Reduces a failure to its cause, so that one bug is one row however it showed itself.

A symptom is no good as a name: one bug shows at any turn, in any field, under several checks.
What holds still is found by experiment: which variations the failure needs, and, where the
evidence is direct, the field, random draw or function at its origin.
"""

import functools
import hashlib
import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..checks import CHECKS, REPLAY, leftovers
from ..checks.cross_build import CrossBuild
from ..checks.heap import Heap
from ..checks.save_load import SaveLoad
from ..checks.timing import Timing
from ..checks.ui_keys import UiKeys
from ..compare import Failure
from ..frames import Frame, culprit
from ..lab import Lab
from ..trial import Setting, Trial
from . import memory
from .locate import Divergence, Microscope
from .narrow import narrow
from .stack import stack_of

SLACK_POINTS = 128  # Taking a variation away may delay a failure that does not need it.
QUICK_PATIENCE = 0.25  # For reruns of a confirmed hang.
STEADY_RUNS = 3
# A bug of any rate fails this often in a row, and then passes STEADY_RUNS, under 1 time in 1,000.
CERTAIN_RUNS = 10
FLAKY_RUNS = 20


def _at_fault(trial: Trial) -> Trial:
    """UI keys that matter only with some timing are just keys pressed during an animation."""
    return trial.without(UiKeys.name) if Timing.name in trial.checks else trial


@dataclass(frozen=True)
class Cause:
    trial: Trial  # With only the variations that it needs.
    failure: Failure
    signature: tuple[str, ...]
    hits: int = 1
    tries: int = 1
    divergence: Divergence | None = None
    stack: list[Frame] = field(default_factory=list)

    @property
    def id(self) -> str:
        return hashlib.sha256("\n".join(self.signature).encode()).hexdigest()[:6]

    def blame(self, blameable: tuple[str, ...]) -> list[str]:
        """The checks that the failure needs, of those that its run was there for."""
        a, b = self.trial.a, self.trial.b
        needed = [name for name in CHECKS if name in _at_fault(self.trial).checks]
        if CrossBuild.name in b and memory.is_controlled(self.trial):
            needed.remove(Heap.name)
        if blameable == (REPLAY,):
            # Beyond a person's habits, whatever it needs was found by experiment.
            needed = [name for name in needed if not CHECKS[name].cosmetic]
        return [n for n in needed if a.get(n) != b.get(n)] or needed or [REPLAY]


def attempts_for(hits: int, tries: int, doubt: float) -> int:
    """How many passes in a row leave only `doubt` that a failure of this rate lives on."""
    if hits == tries:
        return 1
    # Half the rate seen, since so few runs may well have overstated it.
    return math.ceil(math.log(doubt) / math.log(1 - max(hits, 0.5) / tries / 2))


def lab_for(lab: Lab, kind: str, hits: int, tries: int) -> Lab:
    """The lab for experiments on a confirmed failure."""
    attempts = min(FLAKY_RUNS, attempts_for(hits, tries, 0.1))
    patience = QUICK_PATIENCE if kind == "hang" else lab.patience
    return replace(lab.suited_to(kind), attempts=attempts, patience=patience)


def confirm(
    lab: Lab, trial: Trial, kind: str, runs: int = STEADY_RUNS
) -> tuple[Failure | None, int, int]:
    """The failure if it recurs alone, and in how many of how many runs."""
    failures: list[Failure | None] = []
    steady, flaky = (1, 1) if kind == "hang" else (runs, FLAKY_RUNS)
    while len(failures) < (steady if all(failures) else flaky):
        failures.append(lab.suited_to(kind).judge(trial))
    hits = [failure for failure in failures if failure]
    return hits[0] if hits else None, len(hits), len(failures)


def stray_draw(trial: Trial, divergence: Divergence) -> Any:
    """The draw that only one side made, if that is all that went wrong."""
    index = divergence.first_differing_draw()
    cosmetic = all(CHECKS[name].cosmetic for name in trial.checks)
    if index is None or len(divergence.sections) > 1 or not cosmetic:
        return None
    return max(divergence.a.draws or [], divergence.b.draws or [], key=len)[index]


def _is_direct(trial: Trial, divergence: Divergence) -> bool:
    """Whether the difference was born of an event, before any rule could spread it."""
    named = [CHECKS[n].names_field(s) for side in (trial.a, trial.b) for n, s in side.items()]
    # Starting a game runs rules too, so a difference in several sections there has spread.
    at_event = divergence.point & 1 or (not divergence.point and len(divergence.sections) == 1)
    return bool(divergence.fields and at_event and (any(named) or not named))


def _needs(trial: Trial) -> list[str]:
    trial = _at_fault(trial)
    both = [*trial.a.items(), *trial.b.items()]
    return sorted({f"{name} {CHECKS[name].facet(setting)}".strip() for name, setting in both})


def _bad_start(lab: Lab, trial: Trial, divergence: Divergence) -> str | None:
    """What spoils a recording before any key. By seed, that may show in a field or be refused."""
    if not trial.replayed or trial.checks or (divergence.point and divergence.fields):
        return None
    if lab.judge(replace(trial, keys=(), cheat=False)):
        return "start"
    return "start with cheats" if trial.cheat and lab.judge(replace(trial, keys=())) else None


def _generic(summary: str) -> str:
    return re.sub(r"0x\w+|-?\d+(\.\d+)?", "N", summary)


def examine(lab: Lab, trial: Trial, failure: Failure) -> Cause:
    """The cause of a trial that has been narrowed."""
    if failure.kind == "invariant":
        stack = stack_of(lab, trial, failure)
        return Cause(
            trial, failure, ("invariant", _generic(failure.summary.split(":")[0])), stack=stack
        )
    if failure.kind != "desync":
        stack = stack_of(lab, trial, failure)
        frame = culprit(stack)
        # A sanitizer stops the same bug that would otherwise crash.
        kind = "hang" if failure.kind == "hang" else "crash"
        place = frame.function if frame else _generic(failure.summary)
        return Cause(trial, failure, (kind, place), stack=stack)
    with lab.launcher() as launcher:
        divergence = Microscope(lab, launcher, trial).locate(failure.point)
    signature = ["desync", *_needs(trial)]
    if memory.is_controlled(trial):
        signature = [
            "desync",
            Heap.name,
            CHECKS[Heap.name].facet(trial.b.get(Heap.name, Setting())),
        ]
    elif draw := stray_draw(trial, divergence):
        signature = ["desync", "draw", str(draw.get("function"))]
    elif start := _bad_start(lab, trial, divergence):
        signature.append(start)
    elif _is_direct(_at_fault(trial), divergence) and lab.game.can("dump"):
        signature.append(".".join(divergence.fields[0].field.split(".")[:2]))
    return Cause(trial, failure, tuple(signature), divergence=divergence)


def _may_be_memory(lab: Lab, cause: Cause) -> bool:
    needed, indirect = cause.trial.checks, cause.signature == ("desync", *_needs(cause.trial))
    if cause.failure.kind == "sanitizer":
        return len(needed) > 1  # The other checks only lead there, and may not be needed.
    if cause.failure.kind != "desync" and {Heap.name, CrossBuild.name} & needed:
        return True
    if cause.failure.kind == "hang":
        return False
    # A calm heap settles nothing where a build brings its own malloc, or a load changes the order.
    if indirect and {Heap.name, CrossBuild.name, SaveLoad.name} & needed:
        return True
    return memory.passes_when_calm(lab, cause.trial)


def _study(lab: Lab, trial: Trial, kind: str) -> Cause | None:
    """None if the failure never recurs."""
    failure, hits, tries = confirm(lab, trial, kind)
    if not failure:
        return None
    bench = lab_for(lab, failure.kind, hits, tries)
    return replace(examine(bench, *narrow(bench, trial, failure)), hits=hits, tries=tries)


def find_cause(
    lab: Lab,
    trial: Trial,
    seen: Failure,
    neighbours: tuple[tuple[int, tuple[str, ...]], ...] = (),
    checks: tuple[str, ...] = (),
) -> Cause | None:
    """Confirms, narrows and examines a failure. None for a timeout that was only a busy machine."""
    trial = trial.up_to(seen.point + SLACK_POINTS)

    @functools.cache
    def as_memory_bug(whole: Trial = trial) -> Cause | None:
        exposed = memory.expose(lab, whole, checks)
        return _study(lab, exposed[0], exposed[1].kind) if exposed else None

    if memory.passes_when_calm(lab, trial) and (cause := as_memory_bug()):
        return cause
    if neighbours and not lab.suited_to(seen.kind).judge(trial):
        trial = _with_history(lab, trial, seen, leftovers.history(neighbours))
    cause = _study(lab, trial, seen.kind)
    if cause and _may_be_memory(lab, cause) and (plainer := as_memory_bug()):
        if cause.failure.kind != "sanitizer" or plainer.id == cause.id:
            cause = plainer
    if cause or seen.kind == "hang":
        return cause
    # The heap of a shared process is the one thing that no rerun recreates.
    return as_memory_bug() or Cause(trial, seen, (seen.kind, "seen once"), 0, FLAKY_RUNS)


def _with_history(lab: Lab, trial: Trial, seen: Failure, history: Setting) -> Trial:
    """The trial beside the other games of its process, if only that makes it fail."""
    name = leftovers.Leftovers.name
    for side in "a" if trial.replayed else "ba":
        crowded = trial.with_setting(side, name, history)
        if lab.suited_to(seen.kind).judge(crowded):
            return crowded
    return trial
