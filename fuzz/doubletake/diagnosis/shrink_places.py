"""Searches an unmodified game for shorter ways to the places on a failing route.

The search walks the route into an empty corpus, and then runs as it does in a campaign. Whenever it
beats one of the route's entries, it has found a shortcut to the same progress and place. The rest
of the route follows the shortcut, and the shrinker runs that candidate from its start.
"""

import itertools
import operator
from typing import Callable, Iterator

from ..drivers import coverage
from ..drivers.launcher import Launcher
from ..model.case import SCOUT, Case
from ..model.step import Steps
from ..model.trial import Trial
from ..runs.judge import Judge
from ..runs.searching import new_search
from ..runs.work import Budget
from ..search import island as islands
from ..search.corpus import Corpus, Stage
from ..search.loop import Limits, Search
from ..search.walking import walk

# These are chosen by judgement.
FIRST_STEPS = 4000  # They only find out which of the game's numbers are its place.
STEPS_FOR_EACH = 20  # A round of search takes this many for each step of the route.
CANDIDATES = 8  # Of a round's shortcuts, the most that may fail.


def _depths(corpus: Corpus) -> dict[tuple[Stage, int], int]:
    return {
        (stage, place): entry.route.depth
        for area in corpus.areas.values()
        for stage in area.stages()
        for place, entry in stage.places.items()
    }


def _run(judge: Judge, search: Search, limits: Limits) -> None:
    search.run(limits)
    judge.work.add_search(limits.budget, (stop for _, stop in search.tally.stops))


def _spliced_in(
    trial: Trial, shortcuts: dict[int, Steps], best: Callable[[], Trial]
) -> Iterator[Trial]:
    """`shortcuts` has routes from the start, by how many of the trial's steps each replaces.

    The last are tried first, so that one that is kept does not move those before it.
    """
    untouched, failed = len(trial.steps), 0
    for stop, steps in sorted(shortcuts.items(), reverse=True):
        if stop <= untouched and failed < CANDIDATES:
            start = len([*itertools.takewhile(bool, map(operator.eq, steps, trial.steps))])
            yield (before := best()).spliced(start, stop, steps[start:])
            if best() == before:
                failed += 1
            else:
                untouched = start


def shortcuts(
    judge: Judge, launcher: Launcher, best: Callable[[], Trial], budget: Budget
) -> Iterator[Trial]:
    """`best` gives the shortest trial so far."""
    game, code = judge.game, coverage.code_map(launcher, judge.game)
    island = islands.read(None, game.target.keys)
    for number in itertools.count():
        if budget.is_spent:
            return
        trial, island.corpus = best(), None
        count = len(trial.steps)
        case = Case(0, number, SCOUT, trial.seed, trial.cheat, count)
        limits = Limits(STEPS_FOR_EACH * count if number else FIRST_STEPS, count - 1)
        with new_search(launcher, game, case, island, code) as search:
            walk(search, trial.steps[:-1], limits)
            walked = _depths(search.corpus)
            _run(judge, search, limits)
        found = {
            depth: entry.route.all_steps()
            for (stage, place), depth in walked.items()
            if (entry := stage.places.get(place)) and entry.route.depth < depth
        }
        yield from _spliced_in(trial, found, best)
        for steps, _ in sorted(search.tally.stops, key=lambda pair: len(pair[0]))[:CANDIDATES]:
            yield trial.spliced(0, count, steps)
