"""Finds the smallest trial that has the same cause, by the quickest test that leads to one."""

import contextlib
from dataclasses import replace
from functools import partial
from typing import Iterator

from ..drivers.connection import Stopped
from ..model.cause import Cause
from ..model.game import Game
from ..model.identity import Identity, Match, match
from ..model.moment import Moment
from ..model.outcome import DIFFERENCES, Failure
from ..model.trial import Trial
from ..runs.exploring import can_explore_ahead
from ..runs.judge import Judge
from ..runs.work import Budget
from ..support.errors import UserError
from . import confirm
from .identify import identify
from .shrink import Predicate, Shrinker
from .shrink_loops import cut_loops
from .shrink_marks import other_climbs
from .shrink_places import shortcuts

# These were chosen by judgement.
FEW_STEPS = 8  # A trial this short is not searched for loops.
MANY_STEPS = 100  # If cuts leave more, another way to the failure is searched for.
SEARCH_SHARE, CUTS_SHARE = 1.5, 0.25  # Of the budget: for that search, and for the cuts after it.


def _fails_alike(judge: Judge, wanted: Failure, trial: Trial) -> Failure | None:
    """Runs the trial, and goes by its failure's own words."""
    found = judge.failure(trial)
    if not found or found.side != wanted.side:
        return None
    may_be = match(Identity.of_symptom(found), Identity.of_symptom(wanted)) >= Match.POSSIBLE
    return found if may_be else None


def _with_cause(judge: Judge, cause: Cause, trial: Trial, found: Failure | None) -> Cause | None:
    """Identifies what the trial was found to do, and returns that if it has the same cause."""
    other = identify(judge, trial, found) if found else None
    if other and match(cause.identity, other.identity) >= Match.SAME_CHANCE:
        return replace(other, hits=cause.hits, tries=cause.tries)
    return None


def _fails_for_cause(judge: Judge, cause: Cause, trial: Trial) -> Failure | None:
    other = _with_cause(judge, cause, trial, _fails_alike(judge, cause.failure, trial))
    return other.failure if other else None


def _without_loops(judge: Judge, trial: Trial) -> Iterator[Trial]:
    if len(trial.steps) > FEW_STEPS and not judge.game.real_time:
        before_last = replace(trial.up_to(len(trial.steps) - 1), replayed=False)  # It may stop.
        with judge.launcher() as launcher:
            seen = judge.play(launcher, before_last, "a").checkpoints
        # A checkpoint may be lacking, as before a plain game's first key. It is then like no other.
        counts = range(len(trial.steps))
        yield from cut_loops(trial, [seen.get(Moment(n)) or {"digest": n} for n in counts])


def _can_search(game: Game) -> bool:
    is_hosted = game.facts.unknown_controls and game.can("checkpoint")
    return can_explore_ahead(game) or (is_hosted and not game.real_time)


def _by_another_way(
    judge: Judge, cause: Cause, fails: Predicate, seconds: float
) -> tuple[Trial, Failure]:
    budget = Budget(judge.work, seconds)
    shrinker = Shrinker(cause.trial, cause.failure, fails, judge.game, budget)
    # A game that cannot be searched keeps the trial that it has.
    with judge.launcher() as launcher, contextlib.suppress(Stopped, UserError):
        if can_explore_ahead(judge.game):
            is_stop = cause.failure.kind not in DIFFERENCES and not cause.trial.checks
            candidates = other_climbs(judge, launcher, lambda: shrinker.best, is_stop, budget)
        else:
            candidates = shortcuts(judge, launcher, lambda: shrinker.best, budget)
        for candidate in candidates:
            shrinker.consider(candidate)
    return shrinker.best, shrinker.failure


def shrunk(judge: Judge, cause: Cause, seconds: float) -> Cause:
    """`seconds` is the budget of each test, which is counted in runs: see runs/work.py."""
    cause = _smaller(judge, cause, seconds, searches=False)
    is_long = len(cause.trial.steps) > MANY_STEPS
    if seconds and is_long and not cause.flaky and _can_search(judge.game):
        return _smaller(judge, cause, seconds, searches=True)
    return cause


def _smaller(judge: Judge, cause: Cause, seconds: float, searches: bool) -> Cause:
    """Cuts steps out of the trial. If it `searches`, it does so only if it finds a shorter way."""
    wanted, hangs = cause.failure, cause.failure.kind == "hang"
    exact = confirm.judge_for(judge, cause)
    # Most candidates pass, and only one that stops need be run step by step.
    quick = exact if hangs else replace(exact, stepwise=False, pinpoints=exact.stepwise)
    with quick.in_spare_lanes() as in_lanes:
        # A quicker test may be led astray to another bug. The next then starts afresh.
        tests: list[Predicate] = [
            partial(_fails_alike, quick, wanted),
            partial(_fails_for_cause, exact, cause),
        ]
        if in_lanes is not quick and seconds and _fails_alike(in_lanes, wanted, cause.trial):
            tests.insert(0, partial(_fails_alike, in_lanes, wanted))
        loop_cuts = partial(_without_loops, replace(in_lanes, stepwise=False))
        for fails in tests:
            trial, failure = cause.trial, wanted
            if searches:
                trial, failure = _by_another_way(quick, cause, fails, SEARCH_SHARE * seconds)
                if trial == cause.trial:
                    break
            budget = Budget(judge.work, seconds * (CUTS_SHARE if searches else 1))
            trial, _ = Shrinker(trial, failure, fails, judge.game, budget, loop_cuts).run()
            if trial == cause.trial:
                break
            found = _fails_alike(judge.suited_to("hang") if hangs else exact, wanted, trial)
            if smaller := _with_cause(exact, cause, trial, found):
                return smaller
    return cause
