"""Chooses the place that an explorer's case returns to, and ranks places for a full archive.

Most cases **climb** one mark: they start from a place where it is high, and try to raise it. The
places on the way up form a **ladder**, with a **rung** for each height. The other cases start from
places that have a rare feature.
"""

import itertools
import math
from collections import defaultdict
from random import Random
from typing import Any, Iterable, Mapping, Sequence

from ..model.case import USUAL_STEPS
from ..model.game import Game
from .places import ANY_GOAL, Height, Place, ending_of, heights

CLIMBING_SHARE = 0.85
# Of climbs, those up the first mark, whatever its promise. Later goals may all have been reached by
# one poor way, and this finds others.
GROUNDWORK_SHARE = 0.25
# Of climbs with the cheat, those dealt evenly among the marks that have further to go. Nothing ends
# such a game, so a long and common climb is as promising as any.
EVEN_SHARE = 0.5
STOCKED_SHARE = 0.6  # Of climbs, those that start from places with something in reserve.
TOP_RUNG_SHARE = 0.6  # Of those that get as far as an untried rung, how many stay on it.
RUNG_TRIES = 16  # After this many tries, a rung keeps half as many.
PATIENCE = 100  # After this many tries at its top, a mark is climbed half as often.

Feature = tuple[int, int]  # A mark and its value.
Rung = list[Place]


def _features(place: Place) -> Iterable[Feature]:
    return enumerate(place.marks or (-1,))


def _freshness(place: Place) -> float:
    """Weighs a place higher if it was seldom tried, and is quick to return to."""
    return 1 / ((1 + place.tries) * (USUAL_STEPS + place.depth))


class _Ladder:
    """The places on the way up one mark, in rungs of equal height, the highest first."""

    def __init__(self, places: Sequence[Place], goal: int, climbing: Mapping[int, Height]) -> None:
        self._climbing, self.size = climbing, len(places)
        levels = defaultdict(list)
        for place in places:
            levels[climbing[goal](place.marks)].append(place)
        self._rungs = [levels[level] for level in sorted(levels, reverse=True)]
        self.top: Feature = goal, self._rungs[0][0].marks[goal]
        # What was given up to reach the top, such as supplies, may be just what it takes to go on.
        self._lost = [
            (mark, value + 1)
            for mark in climbing
            if mark > goal
            for value in range(
                max(place.marks[mark] for place in self._rungs[0]),
                max(place.marks[mark] for place in places),
            )
        ]

    def choose(self, rng: Random) -> Place:
        rungs: Iterable[Rung] = self._rungs
        if self._lost and rng.random() < STOCKED_SHARE:
            # Supplies are listed last, so the later of two is taken.
            mark, least = max(rng.choices(self._lost, k=2), key=lambda feature: feature[0])
            rungs = filter(None, ([p for p in rung if p.marks[mark] >= least] for rung in rungs))
        for rung in rungs:
            tries = sum(place.tries for place in rung)
            if rng.random() < TOP_RUNG_SHARE / (1 + tries / RUNG_TRIES):
                break
        return rng.choices(rung, list(map(self._weight, rung)))[0]

    def _weight(self, place: Place) -> float:
        return _freshness(place) * math.prod(1 + place.marks[n] for n in self._climbing) ** 2


class Frontier:
    """Chooses among places, which must not change meanwhile."""

    def __init__(self, game: Game, places: Sequence[Place]) -> None:
        self._places = places
        tries: dict[Feature, int] = defaultdict(int)
        for place in places:
            for feature in _features(place):
                tries[feature] += 1 + place.tries
        rarities = (_freshness(p) / min(map(tries.__getitem__, _features(p))) for p in places)
        self._odds = list(itertools.accumulate(rarities))

        climbing = heights(game)
        alive = [place for place in places if place.marks and not ending_of(game, place.marks)]
        self._ladders = [
            _Ladder(begun, goal, climbing)
            for goal in climbing
            if (begun := [place for place in alive if place.marks[goal]])
        ]
        # A mark is worth climbing until its highest value has been tried to no avail, and
        # most of all if few places have begun on it.
        self._promise = [
            1 / ((PATIENCE + tries[ladder.top]) * ladder.size) for ladder in self._ladders
        ]
        self._unfinished = [
            ladder
            for ladder in self._ladders
            if places[0].route.cheat and ladder.top[1] < len(game.marks[ladder.top[0]].labels) - 1
        ]

    def choose(self, rng: Random) -> tuple[Place, int]:
        """Returns a place, and the mark that it was chosen to climb."""
        if not self._ladders or rng.random() >= CLIMBING_SHARE:
            return rng.choices(self._places, cum_weights=self._odds)[0], ANY_GOAL
        (ladder,) = rng.choices(self._ladders, self._promise)
        if self._unfinished and rng.random() < EVEN_SHARE:
            ladder = rng.choice(self._unfinished)
        elif rng.random() < GROUNDWORK_SHARE:
            ladder = self._ladders[0]
        return ladder.choose(rng), ladder.top[0]


def by_worth(game: Game, places: Iterable[Place]) -> list[Place]:
    """Ranks the best place for each rung and feature first, then the second best, and so on."""
    climbing = heights(game).items()
    ahead: dict[Any, int] = defaultdict(int)
    ranked = []
    for place in sorted(places, key=lambda place: (place.tries, place.depth)):
        rungs = [(goal, (height(place.marks),)) for goal, height in climbing if place.marks]
        kinds = [(place.route.cheat, kind) for kind in (*_features(place), *rungs)]
        ranked.append((min(map(ahead.__getitem__, kinds)), place))
        for kind in kinds:
            ahead[kind] += 1
    return [place for _, place in sorted(ranked, key=lambda pair: pair[0])]
