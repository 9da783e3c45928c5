"""The least trial that has the same cause: sought by the quickest test that leads to one."""

import re
from dataclasses import replace
from functools import partial
from typing import Iterator

from ..model.cause import Cause
from ..model.moment import Moment
from ..model.outcome import Failure
from ..model.trial import Trial
from ..trials.judge import Judge
from .confirm import fitted
from .identify import identify
from .shrink import Predicate, Shrinker
from .shrink_loops import cut_loops

FEW_STEPS = 8


def _is_same(cause: Cause, other: Cause) -> bool:
    if cause.failure.kind == "desync" and not cause.flaky:
        return other.identity.is_like(cause.identity)
    return other.id == cause.id and (cause.failure.kind == "desync" or other.traits == cause.traits)


def _same_symptom(judge: Judge, wanted: Failure, trial: Trial) -> Failure | None:
    found = judge.failure(trial)
    if not found or (found.kind, found.side) != (wanted.kind, wanted.side):
        return None
    words = (re.sub(r"\d+", "", failure.summary).split(":")[0] for failure in (found, wanted))
    return found if found.kind == "desync" or next(words) == next(words) else None


def _same_cause(judge: Judge, cause: Cause, trial: Trial) -> Failure | None:
    found = _same_symptom(judge, cause.failure, trial)
    return found if found and _is_same(cause, identify(judge, trial, found)) else None


def _shortcuts(judge: Judge, trial: Trial) -> Iterator[Trial]:
    if len(trial.steps) > FEW_STEPS and not judge.game.real_time:
        before_last = replace(trial.up_to(len(trial.steps) - 1), replayed=False)  # It may stop.
        with judge.launcher() as launcher:
            seen = judge.play(launcher, before_last, "a").checkpoints
        # One that is lacking, as before a plain game's first key, is like no other.
        counts = range(len(trial.steps))
        yield from cut_loops(trial, [seen.get(Moment(n)) or {"digest": n} for n in counts])


def shrunk(judge: Judge, cause: Cause, seconds: float) -> Cause:
    wanted, hangs = cause.failure, cause.failure.kind == "hang"
    bench = fitted(judge, wanted.kind, cause.hits, cause.tries)
    # Most candidates pass, and only one that stops need be run step by step.
    quick = bench.but(pinpoints=True) if bench.stepwise and not hangs else bench
    with quick.hasty() as hasty:
        tests: list[Predicate] = [
            partial(_same_symptom, quick, wanted),
            partial(_same_cause, bench, cause),
        ]
        in_lanes = partial(_same_symptom, hasty, wanted)
        if hasty.spare_lanes and seconds and in_lanes(cause.trial):
            tests.insert(0, in_lanes)
        shortcuts = partial(_shortcuts, replace(hasty, stepwise=False))
        for fails in tests:
            trial, _ = Shrinker(cause.trial, wanted, fails, judge.game, seconds, shortcuts).run()
            if trial == cause.trial:
                break
            if confirmed := _same_symptom(
                judge.suited_to("hang") if hangs else bench, wanted, trial
            ):
                smaller = identify(bench, trial, confirmed)
                if _is_same(cause, smaller):
                    return replace(smaller, hits=cause.hits, tries=cause.tries)
    return cause
