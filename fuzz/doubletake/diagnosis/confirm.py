"""Confirms that a failure recurs alone, and says how many passes it takes to rule it out."""

import math
import re
from dataclasses import replace

from .. import checks
from ..model.cause import Cause, Symptom
from ..model.identity import Identity, Match, match
from ..model.outcome import DIFFERENCES, Failure
from ..model.rate import Rate
from ..model.trial import Trial
from ..runs.judge import Judge

# A failure that recurs this often in a row is taken to be steady. Otherwise its rate is measured
# over FLAKY_RUNS, which notice a failure of one run in seven 19 times out of 20.
STEADY_RUNS, FLAKY_RUNS = 3, 20
# A bug of any rate fails this often in a row, and then passes STEADY_RUNS, under 1 time in 1,000.
CERTAIN_RUNS = 10
# The rest is chosen by judgement.
SLACK_STEPS = 64  # Taking a variation away may delay a failure that does not need it.
EXPERIMENT_DOUBT = 0.1  # The accepted chance that one experiment misses a flaky failure.
KNOWN_HANG_TIMEOUT_SCALE = 0.25  # A hang that is confirmed need not be waited out again.


def trial_of(symptom: Symptom) -> Trial:
    """Returns the symptom's trial, up to a little after its failure."""
    return symptom.trial.up_to(symptom.failure.moment.steps + SLACK_STEPS)


def rate_of(judge: Judge, trial: Trial, kind: str, runs: int = STEADY_RUNS) -> Rate | None:
    """Reruns the trial for a failure of that kind. It returns None if the trial never fails."""
    judge = judge.suited_to(kind)
    rate = judge.recurs(trial, 1 if kind == "hang" else runs)
    if not rate.always and kind != "hang":
        rate = rate.followed_by(judge.recurs(trial, FLAKY_RUNS - runs))
    return rate if rate.hits else None


def _with_sections(failure: Failure) -> Identity:
    """A desync's summary names the sections of the checkpoint that differ."""
    named = re.search(r"differs? in ([\w.:-]+(?:, [\w.:-]+)*)$", failure.summary)
    return Identity("", "desync", fields=tuple(named[1].split(", ")) if named else ())


def is_of(seen: Failure, rate: Rate) -> bool:
    """Whether the reruns can have met the failure that was seen, and not one that comes later."""
    found = rate.failure
    if found.moment.steps <= seen.moment.steps:
        return True
    if (found.kind in DIFFERENCES) != (seen.kind in DIFFERENCES):
        return False
    return rate.by_chance or match(_with_sections(seen), _with_sections(found)) >= Match.POSSIBLE


def _among_neighbours(judge: Judge, trial: Trial, symptom: Symptom) -> Trial:
    """Returns the trial beside the other games of its process, if only that makes it fail."""
    judge = judge.suited_to(symptom.failure.kind)
    if not symptom.neighbours or judge.failure(trial):
        return trial
    crowding = checks.recreating(judge.game, checks.Circumstances(neighbours=symptom.neighbours))
    sides = "a" if trial.replayed else "ba"
    for name, setting in crowding.items():
        for side in sides:
            crowded = trial.with_setting(side, name, setting)
            if judge.failure(crowded):
                return crowded
    return trial


def symptom(judge: Judge, symptom: Symptom) -> Rate | None:
    """Reruns the symptom's own trial. It returns None if the failure never recurs."""
    seen = symptom.failure
    rate = rate_of(judge, _among_neighbours(judge, trial_of(symptom), symptom), seen.kind)
    if rate and not is_of(seen, rate):  # The steps after the failure lead to another one.
        cut = symptom.trial.up_to(seen.moment.steps)
        rate = rate_of(judge, _among_neighbours(judge, cut, symptom), seen.kind)
    return rate


def with_certain_rate(judge: Judge, cause: Cause) -> Cause:
    """A few failures in a row may be luck, and `repro` would then call the bug fixed too soon."""
    if cause.flaky or cause.failure.kind == "hang":
        return cause
    rate = rate_of(judge, cause.trial, cause.failure.kind, CERTAIN_RUNS)
    return replace(cause, hits=rate.hits if rate else 1, tries=rate.tries if rate else FLAKY_RUNS)


def attempts_for(hits: int, tries: int, doubt: float) -> int:
    """Returns how many passes in a row leave only `doubt` that a failure of this rate lives on."""
    if hits == tries:
        return 1
    # It assumes half the rate that was seen, since so few runs may well have overstated it.
    return math.ceil(math.log(doubt) / math.log(1 - max(hits, 0.5) / tries / 2))


def judge_for(judge: Judge, confirmed: Rate | Cause) -> Judge:
    """Returns the judge for experiments on a confirmed failure."""
    kind = confirmed.failure.kind
    attempts = min(FLAKY_RUNS, attempts_for(confirmed.hits, confirmed.tries, EXPERIMENT_DOUBT))
    scale = KNOWN_HANG_TIMEOUT_SCALE if kind == "hang" else judge.timeout_scale
    return replace(judge.suited_to(kind), attempts=attempts, timeout_scale=scale)


def without_drawing(judge: Judge, trial: Trial, seen: Failure) -> Judge:
    """Returns a judge that skips frames, which is several times as quick, if the failure allows."""
    if not (judge.game.facts.own_window and judge.game.has_state and seen.kind == "desync"):
        return judge
    found = judge.drawing(False).failure(trial.up_to(seen.moment.steps + 1))
    is_same = found and (found.kind, found.moment) == (seen.kind, seen.moment)
    return judge.drawing(False) if is_same else judge
