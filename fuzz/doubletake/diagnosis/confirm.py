"""How often a failure recurs, and how many passes it takes to rule it out."""

import math
from dataclasses import replace
from typing import NamedTuple

from ..model.outcome import Failure
from ..model.trial import Trial
from ..trials.judge import Judge

QUICK_PATIENCE = 0.25  # For reruns of a confirmed hang.
STEADY_RUNS = 3
# A bug of any rate fails this often in a row, and then passes STEADY_RUNS, under 1 time in 1,000.
CERTAIN_RUNS = 10
FLAKY_RUNS = 20


class Reruns(NamedTuple):
    failure: Failure | None  # The first.
    hits: int
    tries: int
    wanders: bool  # It came at different steps, so chance decides when and where it shows.


def confirm(judge: Judge, trial: Trial, kind: str, runs: int = STEADY_RUNS) -> Reruns:
    """Whether the failure recurs alone, and in how many of how many runs."""
    failures: list[Failure | None] = []
    steady, flaky = (1, 1) if kind == "hang" else (runs, FLAKY_RUNS)
    while len(failures) < (steady if all(failures) else flaky):
        failures.append(judge.suited_to(kind).failure(trial))
    hits = [failure for failure in failures if failure]
    wanders = len({failure.moment.steps for failure in hits}) > 1
    return Reruns(hits[0] if hits else None, len(hits), len(failures), wanders)


def attempts_for(hits: int, tries: int, doubt: float) -> int:
    """How many passes in a row leave only `doubt` that a failure of this rate lives on."""
    if hits == tries:
        return 1
    # Half the rate seen, since so few runs may well have overstated it.
    return math.ceil(math.log(doubt) / math.log(1 - max(hits, 0.5) / tries / 2))


def fitted(judge: Judge, kind: str, hits: int, tries: int) -> Judge:
    """The judge for experiments on a confirmed failure."""
    attempts = min(FLAKY_RUNS, attempts_for(hits, tries, 0.1))
    patience = QUICK_PATIENCE if kind == "hang" else judge.patience
    return replace(judge.suited_to(kind), attempts=attempts, patience=patience)
