"""From a symptom to its cause, by experiment: confirm it, narrow it, and rule out our own tools."""

import functools
import re
from dataclasses import replace
from typing import Callable, Iterator

from ..checks import CHECKS, address_seed, owner
from ..checks.base import Check
from ..model.cause import Cause, Excuse, Glance, Symptom, are_unrelated, first_parts
from ..model.outcome import DIFFERENCES, VISUAL, Failure
from ..model.step import Steps
from ..model.trial import Trial
from ..trials.canary import harm_words
from ..trials.judge import Judge
from . import interference
from .confirm import CERTAIN_RUNS, FLAKY_RUNS, STEADY_RUNS, confirm, fitted
from .identify import identify
from .narrow import narrow
from .threads import starts_threads

SLACK_STEPS = 64  # Taking a variation away may delay a failure that does not need it.
STALL = "the game gave no reply in time, and then passed alone: a busy machine, or a rare hang"
UNSTEADY = (
    "its frames do not repeat, as when a thread draws or loads. Name its state under [state], or "
    "cover what moves with 'masks' under [screen]"
)


def _study(judge: Judge, trial: Trial, kind: str, runs: int = STEADY_RUNS) -> Cause | None:
    """None if the failure never recurs."""
    failure, hits, tries, wanders = confirm(judge, trial, kind, runs)
    if not failure:
        return None
    bench = fitted(judge, failure.kind, hits, tries)
    cause = identify(bench, *narrow(bench, trial, failure, wanders or hits < tries))
    if wanders and failure.kind == "desync":  # Its first fields would tell it from itself.
        cause = replace(cause, traits=frozenset())
    return replace(cause, hits=hits, tries=tries)


def _sections(failure: Failure) -> list[str]:
    named = re.search(r"differs? in ([\w.:-]+(?:, [\w.:-]+)*)$", failure.summary)
    return named[1].split(", ") if named else []


def _may_be(seen: Failure, cause: Cause) -> bool:
    """Whether a rerun's cause can be that of the failure that was seen, going by its symptom."""
    found = cause.failure
    if found.moment.steps <= seen.moment.steps:
        return True
    if (found.kind in DIFFERENCES) != (seen.kind in DIFFERENCES):
        return False
    by_chance = cause.flaky or not (cause.traits or cause.exact)
    return by_chance or not are_unrelated(_sections(seen), _sections(found))


def _among_neighbours(judge: Judge, trial: Trial, symptom: Symptom) -> Trial:
    """The trial beside the other games of its process, if only that makes it fail."""
    judge = judge.suited_to(symptom.failure.kind)
    if symptom.neighbours and not judge.failure(trial):
        for name, check in CHECKS.items():
            setting = check.crowding(symptom.neighbours)
            for side in ("a" if trial.replayed else "ba") if setting else ():
                if judge.failure(crowded := trial.with_setting(side, name, setting)):
                    return crowded
    return trial


def _recurs_exactly(judge: Judge, trial: Trial, failure: Failure) -> bool:
    reruns = (judge.failure(trial) for _ in range(STEADY_RUNS))
    return all(again and again.moment.steps == failure.moment.steps for again in reruns)


def _or_flaky_anyway(judge: Judge, cause: Cause) -> Cause:
    """A failure that comes by chance seems to need whichever check was there when it came.

    One that nearly always comes may pass once without the check, and then never again.
    """
    kind, bare = cause.failure.kind, replace(cause.trial, a={}, b={})
    if kind == "desync" and cause.trial.checks and (cause.flaky or not owner(cause.trial)):
        if judge.but(attempts=FLAKY_RUNS if cause.flaky else STEADY_RUNS).failure(bare):
            plainer = _study(judge, bare, kind, CERTAIN_RUNS)
            if plainer and _parts_alike(cause, plainer):
                return plainer
            # What comes at the same step each time is no chance, whatever else in the game is.
            if plainer and plainer.flaky:
                if cause.flaky or not _recurs_exactly(judge, cause.trial, cause.failure):
                    return plainer
    return cause


Isolating = Callable[[Check], Cause | None]


def _isolating(judge: Judge, trial: Trial) -> Isolating:
    @functools.cache
    def isolated(check: Check) -> Cause | None:
        found = check.isolate(judge, trial)
        return _study(judge, found[0], found[1].kind) if found else None

    return isolated


def _first_fields(cause: Cause) -> set[str]:
    return {own.field for own in cause.divergence.fields} if cause.divergence else set()


def _parts_alike(cause: Cause, other: Cause) -> bool:
    """What differs by chance may agree in the runs that dump the fields. Then the moment counts."""
    fields, others = _first_fields(cause), _first_fields(other)
    is_named = fields and cause.divergence and not cause.divergence.hidden
    at_once = other.failure.moment == cause.failure.moment
    return bool(others) and (others == fields or (at_once and not is_named))


def _begins_alike(judge: Judge, cause: Cause, other: Cause) -> bool:
    """For a replay command that says neither what differs nor when."""
    if _first_fields(cause) or not (count := other.failure.moment.steps):
        return False
    cut = cause.trial.up_to
    return bool(judge.failure(cut(count))) and not judge.failure(cut(count - 1))


def _guises(
    judge: Judge, cause: Cause, steps: Steps, isolated: Isolating
) -> Iterator[Cause | None]:
    """What plainer checks make of the same steps."""
    for name, check in CHECKS.items():
        if check.may_pose_as(cause):
            yield isolated(check)
        if cause.trial.checks == {name}:
            return
        for setting in check.extremes(judge.game) if name in judge.checks else ():
            trial = replace(cause.trial, steps=steps, a={}, b={name: setting}, replayed=False)
            if (found := judge.failure(trial)) and found.kind == "desync":
                other = _study(judge, trial.up_to(found.moment.steps), found.kind)
                yield other if other and other.trial.checks else None


def _in_plain_replay(judge: Judge, cause: Cause) -> Cause | None:
    trial = replace(cause.trial, a={}, b={}, replayed=True)
    return _study(judge, trial, "desync") if judge.game.records and judge.failure(trial) else None


def _unvaried(judge: Judge, cause: Cause) -> Cause | None:
    """What fails the game's own replay will also upset a check that runs its turns again."""
    if all(CHECKS[name].cosmetic for name in cause.trial.checks):
        return None
    return _in_plain_replay(judge, cause)


def _accounts_for(judge: Judge, check: Check, plainer: Cause, cause: Cause) -> bool:
    """The same steps may hold a second bug, which an experiment of `check` then finds instead."""
    if cause.failure.kind == "sanitizer":
        return plainer.id == cause.id
    if cause.divergence and plainer.divergence:
        fits = not are_unrelated(first_parts(cause.divergence), first_parts(plainer.divergence))
    else:
        fits = plainer.failure.moment.steps <= cause.failure.moment.steps
    return fits or check.is_cure(judge, cause.trial)


def _beneath(judge: Judge, cause: Cause, steps: Steps, isolated: Isolating) -> Cause:
    for check in CHECKS.values():
        if check.may_underlie(judge, cause) and (plainer := isolated(check)):
            if _accounts_for(judge, check, plainer, cause):
                return plainer
    # With nothing of its own to be known by, it is the same as one that parts in the same fields.
    if cause.divergence and not cause.exact and not owner(cause.trial):
        for other in _guises(judge, cause, steps, isolated):
            if other and not other.flaky:
                if _parts_alike(cause, other) or _begins_alike(judge, cause, other):
                    return other
        if (other := _unvaried(judge, cause)) and _parts_alike(cause, other):
            return _beneath(judge, other, steps, isolated)
    return cause


def _cured(judge: Judge, trial: Trial, isolated: Isolating) -> Cause | None:
    cures = (check for check in CHECKS.values() if check.is_cure(judge, trial))
    return next(filter(None, map(isolated, cures)), None)


def _find(judge: Judge, symptom: Symptom) -> Cause | None:
    seen = symptom.failure
    trial = symptom.trial.up_to(seen.moment.steps + SLACK_STEPS)
    if seen.kind == VISUAL:
        return _study(judge, trial, VISUAL)
    isolated = _isolating(judge, trial)
    if cause := _cured(judge, trial, isolated):
        return cause
    cause = _study(judge, _among_neighbours(judge, trial, symptom), seen.kind)
    if cause and not _may_be(seen, cause):  # The steps after the failure lead to another.
        cut = trial.up_to(seen.moment.steps)
        cause = _study(judge, _among_neighbours(judge, cut, symptom), seen.kind)
    if not cause:
        # The heap of a shared process is the one thing that no rerun recreates.
        hidden = (own for own in map(isolated, CHECKS.values()) if own and _may_be(seen, own))
        return None if seen.kind == "hang" else next(hidden, None)
    cause = _beneath(judge, cause, symptom.trial.steps, isolated)
    bare = _or_flaky_anyway(judge, cause)
    return cause if bare is cause else _beneath(judge, bare, symptom.trial.steps, isolated)


def as_filed_today(judge: Judge, cause: Cause, whole: Trial) -> Cause:
    """A kept desync may be from before the check that now claims it, or from one not asked for."""
    if cause.failure.kind != "desync" or owner(cause.trial):
        return cause
    if not cause.trial.checks <= {*judge.checks} and (plain := _in_plain_replay(judge, cause)):
        if not are_unrelated(first_parts(cause.divergence), first_parts(plain.divergence)):
            cause = plain
    isolated = _isolating(judge, whole)
    return _cured(judge, whole, isolated) or _beneath(judge, cause, whole.steps, isolated)


def _tool_at_fault(judge: Judge, cause: Cause) -> Excuse | None:
    """Whether the game stops just the same with a check's tool loaded, and changing nothing."""
    failure = cause.failure
    for side, name, setting in cause.trial.settings():
        for part, control in CHECKS[name].controls(judge.game).items():
            if failure.kind not in DIFFERENCES and control.options.keys() & setting.options.keys():
                idle = cause.trial.with_setting(side, name, control)
                if judge.suited_to(failure.kind).failure(idle) and not cause.flaky:
                    return Excuse(harm_words(failure.summary, failure.details), f"{name}:{part}")
    return None


def _is_unsteady(judge: Judge, symptom: Symptom) -> bool:
    """The host fixes all that a game can read, but for the order in which its threads run.

    That may rightly move a picture by a frame, so only what always recurs is held against a game
    that has threads.
    """
    seen = symptom.failure
    if not (judge.game.judged_by_pixels and seen.kind == "desync"):
        return False
    trial = symptom.trial.up_to(seen.moment.steps + SLACK_STEPS)
    if not starts_threads(judge, trial):
        return False
    if judge.failure(replace(trial, b=trial.a, replayed=False)):
        return True
    return not _recurs_exactly(judge, trial, seen)


def glance(judge: Judge, symptom: Symptom) -> Glance:
    """What the cause is if nothing comes by chance, and no plainer check would claim it."""
    trial = symptom.trial.up_to(symptom.failure.moment.steps + SLACK_STEPS)
    with judge.hasty() as hasty:
        failure = hasty.failure(trial)
        if not failure or failure.kind != symptom.failure.kind:
            return Glance(None)
        return Glance(replace(identify(hasty, *narrow(hasty, trial, failure)), divergence=None))


def examine(judge: Judge, symptom: Symptom) -> Cause | Excuse:
    seen = symptom.failure
    interference.rule_out(judge, symptom.trial.up_to(seen.moment.steps + SLACK_STEPS), seen)
    if _is_unsteady(judge, symptom):
        return Excuse(UNSTEADY)
    if cause := _find(judge, symptom):
        return _tool_at_fault(judge, cause) or address_seed.excuse(judge, cause) or cause
    if seen.kind == "hang":
        return Excuse(STALL)
    trial = symptom.trial.up_to(seen.moment.steps + SLACK_STEPS)
    return Cause(trial, seen, (seen.kind, "seen once"), exact=False, hits=0, tries=FLAKY_RUNS)
