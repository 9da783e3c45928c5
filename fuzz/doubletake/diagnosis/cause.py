"""Reduces a failure to its cause, so that one bug is one row however it showed itself.

A symptom is no good as a name: one bug shows at any turn, in any field, under several checks.
What holds still is found by experiment: which variations the failure needs, and, where the
evidence is direct, the field, random draw or function at its origin.
"""

import hashlib
import math
import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..checks import CHECKS, REPLAY, leftovers
from ..checks.cross_build import CrossBuild, in_build
from ..checks.heap import HOSTILE, ZEROED, Heap
from ..compare import Failure
from ..lab import Lab
from ..trial import Setting, Trial
from .locate import Divergence, Microscope
from .stack import Frame, culprit, stack_of

SLACK_POINTS = 128  # Taking a variation away may delay a failure that does not need it.
QUICK_PATIENCE = 0.25  # For reruns of a confirmed hang.
STEADY_RUNS = 3
FLAKY_RUNS = 20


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
        needed = [name for name in CHECKS if name in self.trial.checks]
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


def confirm(lab: Lab, trial: Trial, kind: str) -> tuple[Failure | None, int, int]:
    """The failure if it recurs alone, and in how many of how many runs."""
    failures: list[Failure | None] = []
    steady, flaky = (1, 1) if kind == "hang" else (STEADY_RUNS, FLAKY_RUNS)
    while len(failures) < (steady if all(failures) else flaky):
        failures.append(lab.suited_to(kind).judge(trial))
    hits = [failure for failure in failures if failure]
    return hits[0] if hits else None, len(hits), len(failures)


def narrow(lab: Lab, trial: Trial, failure: Failure) -> tuple[Trial, Failure]:
    """Takes away every check, side and option that the failure can do without."""

    def still_fails(candidate: Trial) -> bool:
        nonlocal trial, failure
        found = lab.judge(candidate) if candidate != trial else None
        if found and found.kind == failure.kind:
            trial, failure = candidate, found
            return True
        return False

    if failure.side == "a":
        trial = replace(trial, b={}, replayed=False)
    for name in reversed(CHECKS):
        if name in trial.checks and not still_fails(trial.without(name)):
            for side in "ab":
                if name in trial.a and name in trial.b:
                    still_fails(trial.with_setting(side, name, Setting()))
    for side in "ab":
        for name in list(trial.side(side)):
            while name in trial.side(side) and any(
                still_fails(trial.with_setting(side, name, milder))
                for milder in CHECKS[name].milder(trial.side(side)[name])
            ):
                pass
    return trial, failure


def stray_draw(trial: Trial, divergence: Divergence) -> Any:
    """The draw that only one side made, if that is all that went wrong."""
    index = divergence.first_differing_draw()
    sections = {re.split(r"[.[]", difference.path)[0] for difference in divergence.fields}
    if index is None or len(sections) > 1 or not all(CHECKS[n].cosmetic for n in trial.checks):
        return None
    return max(divergence.a.draws or [], divergence.b.draws or [], key=len)[index]


def _is_direct(trial: Trial, divergence: Divergence) -> bool:
    """Whether the difference was born of an event, before any rule could spread it."""
    named = [CHECKS[n].names_field(s) for side in (trial.a, trial.b) for n, s in side.items()]
    at_event = divergence.point & 1 or not divergence.point
    return bool(divergence.fields and at_event and (any(named) or not named))


def _needs(trial: Trial) -> list[str]:
    both = [*trial.a.items(), *trial.b.items()]
    return sorted({f"{name} {CHECKS[name].facet(setting)}".strip() for name, setting in both})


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
    if draw := stray_draw(trial, divergence):
        signature = ["desync", "draw", str(draw.get("function"))]
    elif _is_direct(trial, divergence) and lab.game.can("dump"):
        signature.append(".".join(divergence.fields[0].field.split(".")[:2]))
    return Cause(trial, failure, tuple(signature), divergence=divergence)


def _memory_probes(lab: Lab, trial: Trial, checks: tuple[str, ...]) -> list[Trial]:
    plain = replace(trial, a={}, replayed=False)
    builds = lab.game.target.builds
    names = sorted(name for name in lab.game.sanitized if name and builds[name].play)
    probes = [replace(plain, b={CrossBuild.name: in_build(name)}) for name in names[:1]]
    if Heap.name in checks and not CHECKS[Heap.name].gaps(lab.game):
        probes.append(replace(plain, b={Heap.name: HOSTILE}))
    return probes


def _as_memory_bug(
    lab: Lab, trial: Trial, cause: Cause | None, checks: tuple[str, ...]
) -> tuple[Trial, Failure] | None:
    """A game that depends on its heap drifts under every check, and all of that is one bug."""
    for probe in _memory_probes(lab, trial, checks):
        found = lab.suited_to("crash").judge(probe)
        if not found or found.side == "a" or lab.judge(replace(probe, b={})):
            continue
        if CrossBuild.name in probe.b and found.kind != "sanitizer":
            continue
        if not cause or found.kind == "sanitizer" and cause.failure.kind != "desync":
            return probe, found
        indirect = cause.divergence and cause.signature == ("desync", *_needs(cause.trial))
        if indirect and found.kind in ("desync", "sanitizer"):
            if not any(CHECKS[name].cosmetic for name in cause.trial.checks):
                return probe, found
        calm = cause.trial.with_setting("a", Heap.name, ZEROED).with_setting("b", Heap.name, ZEROED)
        if not lab.judge(calm):
            return probe, found
    return None


def find_cause(
    lab: Lab,
    trial: Trial,
    seen: Failure,
    neighbours: tuple[tuple[int, tuple[str, ...]], ...] = (),
    checks: tuple[str, ...] = (),
) -> Cause | None:
    """Confirms, narrows and examines a failure. None for a timeout that was only a busy machine."""
    trial = trial.up_to(seen.point + SLACK_POINTS)
    if neighbours and not lab.suited_to(seen.kind).judge(trial):
        if seen.kind != "hang" and (memory := _as_memory_bug(lab, trial, None, checks)):
            trial, seen = memory
        else:
            trial = _with_history(lab, trial, seen, leftovers.history(neighbours))
    failure, hits, tries = confirm(lab, trial, seen.kind)
    if not failure:
        if seen.kind == "hang":
            return None
        return Cause(trial, seen, (seen.kind, "seen once"), hits, tries)
    bench = lab_for(lab, failure.kind, hits, tries)
    cause = examine(bench, *narrow(bench, trial, failure))
    if failure.kind not in ("hang", "sanitizer") and (
        memory := _as_memory_bug(lab, trial, cause, checks)
    ):
        failure, memory_hits, memory_tries = confirm(lab, memory[0], memory[1].kind)
        if failure:
            hits, tries = memory_hits, memory_tries
            bench = lab_for(lab, failure.kind, hits, tries)
            cause = examine(bench, *narrow(bench, memory[0], failure))
    return replace(cause, hits=hits, tries=tries)


def _with_history(lab: Lab, trial: Trial, seen: Failure, history: Setting) -> Trial:
    """The trial beside the other games of its process, if only that makes it fail."""
    name = leftovers.Leftovers.name
    for side in "a" if trial.replayed else "ba":
        crowded = trial.with_setting(side, name, history)
        if lab.suited_to(seen.kind).judge(crowded):
            return crowded
    return trial
