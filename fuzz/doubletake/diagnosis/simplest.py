"""Looks for a simpler cause of a failure than the checks that it seems to need.

A game that reads uninitialised memory may fail only when a menu is opened, because the menu moves
some allocation. The cause is the memory, and not the menu. So the same steps are run again with a
source of chance swayed, with a simpler check, and with no variation at all. A cause that is found
in one of these ways takes the place of the first, if it matches it.
"""

from dataclasses import dataclass, field, replace
from typing import Iterator

from ..checks import CHECKS, isolated_source
from ..checks.chance import SOURCES, Source
from ..checks.overlaps import side_effects
from ..model.cause import Cause
from ..model.identity import Match, match
from ..model.outcome import VISUAL, Failure
from ..model.rate import Rate, Until
from ..model.step import Steps
from ..model.trial import Trial
from ..runs.judge import Judge
from . import confirm
from .confirm import CERTAIN_RUNS, FLAKY_RUNS, STEADY_RUNS
from .identify import identify
from .reduce import reduce


def rated(cause: Cause, rate: Rate) -> Cause:
    """Adds what the reruns showed. Where a desync wanders, its first fields mean nothing."""
    places = frozenset() if rate.wanders and cause.failure.kind == "desync" else cause.places
    return replace(cause, places=places, hits=rate.hits, tries=rate.tries)


@dataclass
class Experiments:
    """The experiments on one symptom. Each source of chance is swayed at most once."""

    judge: Judge
    trial: Trial  # Up to a little after the failure.
    all_steps: Steps  # Those of the whole case.
    _swayed: dict[str, Rate | None] = field(default_factory=dict)

    @property
    def sources(self) -> list[Source]:
        return [source for source in SOURCES if source.is_usable(self.judge)]

    def swayed(self, source: Source) -> Rate | None:
        """Returns the confirmed failure that these steps have for that source alone."""
        if source.check not in self._swayed:
            found = source.isolate(self.judge, self.trial)
            rate = confirm.rate_of(self.judge, found[0], found[1].kind) if found else None
            self._swayed[source.check] = rate
        return self._swayed[source.check]

    def confirm_without_chance(self, seen: Failure) -> Rate | None:
        """If holding a source steady makes the trial pass, that source is tried first."""
        if seen.kind == VISUAL:
            return None
        cures = (source for source in self.sources if source.cures(self.judge, self.trial))
        return next(filter(None, map(self.swayed, cures)), None)

    def confirm_by_swaying(self, seen: Failure) -> Rate | None:
        """No rerun recreates the heap of a shared process, but a sway may show the same bug."""
        if seen.kind in ("hang", VISUAL):
            return None
        rates = filter(None, map(self.swayed, self.sources))
        return next((rate for rate in rates if confirm.is_of(seen, rate)), None)

    def cause_of(self, rate: Rate | None) -> Cause | None:
        if not rate:
            return None
        rerunner = confirm.judge_for(self.judge, rate)
        return rated(identify(rerunner, *reduce(rerunner, rate)), rate)

    def desync_of(self, trial: Trial, runs: int = STEADY_RUNS) -> Cause | None:
        return self.cause_of(confirm.rate_of(self.judge, trial, "desync", runs))

    def in_plain_replay(self, trial: Trial) -> Cause | None:
        plain = trial.unvaried(replayed=True)
        fails = self.judge.game.records and self.judge.failure(plain)
        return self.desync_of(plain) if fails else None


def _due_to_chance(experiments: Experiments, cause: Cause) -> Cause | None:
    judge = experiments.judge
    for source in experiments.sources:
        if not source.may_underlie(judge, cause):
            continue
        if not (other := experiments.cause_of(experiments.swayed(source))):
            continue
        # The same steps may hold a second bug, which the sway has then found instead.
        if match(cause.identity, other.identity) >= Match.POSSIBLE:
            return other
        if cause.failure.kind != "sanitizer":
            # A game whose memory is corrupt may stop anywhere afterwards, so only the order tells.
            one_stops = not (cause.divergence and other.divergence)
            comes_first = other.failure.moment.steps <= cause.failure.moment.steps
            if (one_stops and comes_first) or source.cures(judge, cause.trial):
                return other
    return None


def _under_simpler_checks(experiments: Experiments, cause: Cause) -> Iterator[Cause | None]:
    """Yields what the same steps show under things that the cause's variation does in passing."""
    judge = experiments.judge
    for name, setting in side_effects(judge.game).items():
        if cause.trial.checks == {name}:
            break
        trial = replace(cause.trial.unvaried(), steps=experiments.all_steps, b={name: setting})
        found = judge.failure(trial) if name in judge.checks else None
        if found and found.kind == "desync":
            other = experiments.desync_of(trial.up_to(found.moment.steps))
            yield other if other and other.trial.checks else None
    for source in experiments.sources:
        if source.differs_unasked(cause.trial):
            yield experiments.cause_of(experiments.swayed(source))


def _begins_with(judge: Judge, cause: Cause, other: Cause) -> bool:
    """Whether two desyncs begin in the same fields. If those are unknown, the step must do."""
    if match(cause.identity, other.identity) >= Match.SAME_FIELDS:
        return True
    count, cut = other.failure.moment.steps, cause.trial.up_to
    if cause.identity.fields or not count:
        return False
    return bool(judge.failure(cut(count))) and not judge.failure(cut(count - 1))


def under_simplest_check(experiments: Experiments, cause: Cause) -> Cause:
    if other := _due_to_chance(experiments, cause):
        return other
    if not cause.divergence or cause.exact:  # An exact signature is the same under every check.
        return cause
    for other in _under_simpler_checks(experiments, cause):
        if other and not other.flaky and _begins_with(experiments.judge, cause, other):
            return other
    # What fails the game's own replay will also upset a check that runs its turns again.
    if not all(CHECKS[name].cosmetic for name in cause.trial.checks):
        other = experiments.in_plain_replay(cause.trial)
        if other and match(cause.identity, other.identity) >= Match.SAME_FIELDS:
            return under_simplest_check(experiments, other)
    return cause


def _without_variation(experiments: Experiments, cause: Cause) -> Cause | None:
    """A desync that comes by chance seems to need whichever check was there when it came.

    One that nearly always comes may pass once without that check, and then never again.
    """
    judge, bare = experiments.judge, cause.trial.unvaried(cause.trial.replayed)
    is_proven = isolated_source(cause.trial) and not cause.flaky
    if cause.failure.kind != "desync" or not cause.trial.checks or is_proven:
        return None
    if not judge.recurs(bare, FLAKY_RUNS if cause.flaky else STEADY_RUNS, Until.FAILURE).hits:
        return None
    other = experiments.desync_of(bare, CERTAIN_RUNS)
    if not other or match(cause.identity, other.identity) >= Match.SAME_FIELDS:
        return other
    # What comes at the same step every time is no chance, whatever else in the game is.
    if other.flaky:
        rate = judge.recurs(cause.trial, STEADY_RUNS, Until.PASS)
        return None if rate.always_at(cause.failure.moment.steps) else other
    return None


def simplest(experiments: Experiments, cause: Cause) -> Cause:
    if isolated_source(cause.trial) or cause.failure.kind == VISUAL:
        return cause
    cause = under_simplest_check(experiments, cause)
    bare = _without_variation(experiments, cause)
    return under_simplest_check(experiments, bare) if bare else cause
