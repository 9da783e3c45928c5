"""The shrinker's pass for steps that lead back to where they began."""

from typing import Hashable, Iterator, Sequence

from ..model.observation import Checkpoint, digest_of
from ..model.trial import Trial

MOST_TRIED = 64  # Of the walks that end where they began. Chosen by judgement.


def _loops(places: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """Yields the span from each place to the last return there. No two spans overlap."""
    last, start = {place: count for count, place in enumerate(places)}, 0
    while start < len(places):
        if start < (stop := last[places[start]]):
            yield start, stop
        start = stop + 1


def cut_loops(trial: Trial, checkpoints: Sequence[Checkpoint]) -> Iterator[Trial]:
    """Cuts all steps that leave the state as it was, and then each walk that ends where it began.

    `checkpoints` has the state after each number of steps.
    """
    direct = trial
    for start, stop in reversed([*_loops([*map(digest_of, checkpoints)])]):
        direct = direct.spliced(start, stop)
    yield direct
    spots = [str(checkpoint.get("player", count)) for count, checkpoint in enumerate(checkpoints)]
    for start, stop in sorted(_loops(spots), key=lambda loop: loop[0] - loop[1])[:MOST_TRIED]:
        yield trial.spliced(start, stop)
