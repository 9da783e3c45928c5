"""Tells memory bugs from others. A game that depends on its heap drifts under every check, since
each of them moves some allocation, and all of that is one bug."""

from dataclasses import replace
from typing import Iterator

from ..checks import CHECKS
from ..checks.cross_build import CrossBuild, in_build
from ..checks.heap import FILLED, ORDERLY, REVERSED, Heap
from ..checks.save_load import SaveLoad
from ..compare import Failure
from ..lab import Lab
from ..trial import Setting, Trial

CONTROL_RUNS = 5  # Lest a flaky bug of another kind pass for a memory bug.
PATIENCE = 1.0  # Whatever these experiments find is confirmed afterwards.


def _can_calm(lab: Lab) -> bool:
    heap = CHECKS[Heap.name]
    return not heap.missing(lab.game) and not heap.gaps(lab.game)


def _probes(lab: Lab, plain: Trial, checks: tuple[str, ...]) -> Iterator[Trial]:
    varies_heap = Heap.name in checks and _can_calm(lab)
    if varies_heap:  # Rules that run on garbage may hang, so the start is compared first.
        yield plain.up_to(0).with_setting("b", Heap.name, FILLED)
    builds = lab.game.target.builds
    for name in sorted(name for name in lab.game.sanitized if name and builds[name].play)[:1]:
        sanitized = plain.with_setting("b", CrossBuild.name, in_build(name))
        yield sanitized.with_setting("b", Heap.name, Setting())
    if varies_heap:
        yield plain.with_setting("b", Heap.name, REVERSED)
        yield plain.with_setting("b", Heap.name, FILLED)


def _expose_in(lab: Lab, plain: Trial, checks: tuple[str, ...]) -> tuple[Trial, Failure] | None:
    for probe in _probes(lab, plain, checks):
        if not (found := lab.judge(probe)):
            continue
        if found.side == "a":
            return None
        probe = probe.up_to(found.point)
        if found.kind == "sanitizer":
            return probe, found
        if Heap.name in probe.b:
            control = replace(lab, attempts=CONTROL_RUNS).judge(plain.up_to(found.point))
            return None if control else (probe, found)
    return None


def expose(lab: Lab, trial: Trial, checks: tuple[str, ...]) -> tuple[Trial, Failure] | None:
    """A trial of these keys whose sides differ only in their memory, and which fails for that."""
    lab = replace(lab.suited_to("crash"), patience=PATIENCE)
    calm = {Heap.name: ORDERLY} if _can_calm(lab) else {}
    found = _expose_in(lab, replace(trial, a=calm, b=calm, replayed=False), checks)
    if not found and SaveLoad.name in trial.b:  # The misuse may only come after a load.
        loading = {**calm, SaveLoad.name: trial.b[SaveLoad.name]}
        found = _expose_in(lab, replace(trial, a=loading, b=loading, replayed=False), checks)
    return found


def is_controlled(trial: Trial) -> bool:
    """Whether `expose` made the trial."""
    return trial.a.get(Heap.name) == ORDERLY


def passes_when_calm(lab: Lab, trial: Trial) -> bool:
    """Whether the trial passes on a heap that forgives every misuse."""
    calm = trial.with_setting("a", Heap.name, ORDERLY).with_setting("b", Heap.name, ORDERLY)
    return _can_calm(lab) and not replace(lab, patience=PATIENCE).judge(calm)
