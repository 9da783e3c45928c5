"""Chooses the place that an explorer's case returns to, and ranks places for a full archive.

Most cases **climb** one mark: they start from a place where it is high, and try to raise it. The
places on the way up form a **ladder**, with a **rung** for each height. The other cases start from
places that have a rare feature.
"""

import itertools
import math
from collections import defaultdict
from random import Random
from typing import Any, Iterable, Mapping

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
STALE_SHARE = 0.15  # The odds of rare places are worked out again once so many have changed.

Feature = tuple[int, int]  # A mark and its value.
Rung = list[Place]


def _features(place: Place) -> Iterable[Feature]:
    return enumerate(place.marks or (-1,))


def _freshness(place: Place) -> float:
    """Weighs a place higher if it was seldom tried, and is quick to return to."""
    return 1 / ((1 + place.tries) * (USUAL_STEPS + place.depth))


class _Ladder:
    """The places on the way up one mark, in rungs of equal height."""

    def __init__(self, goal: int, climbing: Mapping[int, Height]) -> None:
        self.goal, self.size, self._climbing = goal, 0, climbing
        self._rungs: dict[Any, dict[str, Place]] = defaultdict(dict)  # By height, and by name.
        self._highest = {mark: 0 for mark in climbing if mark > goal}
        self.top: Feature = goal, 0

    def add(self, place: Place) -> None:
        marks = place.marks
        rung = self._rungs[self._climbing[self.goal](marks)]
        self.size += place.name not in rung
        rung[place.name] = place
        self.top = max(self.top, (self.goal, marks[self.goal]))
        for mark, value in self._highest.items():
            if marks[mark] > value:
                self._highest[mark] = marks[mark]

    def _lost(self, top: Rung) -> list[Feature]:
        """What was given up to reach the top, such as supplies, may be what it takes to go on."""
        return [
            (mark, value + 1)
            for mark, highest in self._highest.items()
            for value in range(max(place.marks[mark] for place in top), highest)
        ]

    def choose(self, rng: Random) -> Place:
        heights = sorted(self._rungs, reverse=True)
        rungs: Iterable[Rung] = ([*self._rungs[height].values()] for height in heights)
        lost = self._lost([*self._rungs[heights[0]].values()])
        if lost and rng.random() < STOCKED_SHARE:
            # Supplies are listed last, so the later of two is taken.
            mark, least = max(rng.choices(lost, k=2), key=lambda feature: feature[0])
            rungs = filter(None, ([p for p in rung if p.marks[mark] >= least] for rung in rungs))
        for rung in rungs:
            tries = sum(place.tries for place in rung)
            if rng.random() < TOP_RUNG_SHARE / (1 + tries / RUNG_TRIES):
                break
        return rng.choices(rung, list(map(self._weight, rung)))[0]

    def _weight(self, place: Place) -> float:
        return _freshness(place) * math.prod([1 + place.marks[n] for n in self._climbing]) ** 2


class Frontier:
    """Chooses among places. It must be told of each that is added or tried."""

    def __init__(self, game: Game, cheat: bool) -> None:
        self._game, self._cheat = game, cheat
        self.places: dict[str, Place] = {}
        self._tries: dict[Feature, int] = defaultdict(int)  # Each place counts as one more.
        climbing = heights(game)
        self._ladders = [_Ladder(goal, climbing) for goal in climbing]
        self._rare: tuple[list[Place], list[float]] = [], []  # With their cumulative odds.
        self._changes = 0  # Since those were worked out.

    def add(self, place: Place) -> None:
        """It takes the place of any other of its name."""
        earlier = self.places.get(place.name)
        self.count_tries(place, place.tries - (earlier.tries if earlier else -1))
        self.places[place.name] = place
        if place.marks and not ending_of(self._game, place.marks):
            for ladder in self._ladders:
                if place.marks[ladder.goal]:
                    ladder.add(place)

    def count_tries(self, place: Place, more: int) -> None:
        self._changes += 1
        for feature in _features(place):
            self._tries[feature] += more

    def _choose_rare(self, rng: Random) -> Place:
        if self._changes > STALE_SHARE * len(self._rare[0]):
            places, tries = [*self.places.values()], self._tries.__getitem__
            rarities = (_freshness(p) / min(map(tries, _features(p))) for p in places)
            self._rare, self._changes = (places, [*itertools.accumulate(rarities)]), 0
        return rng.choices(self._rare[0], cum_weights=self._rare[1])[0]

    def choose(self, rng: Random, goal: int) -> tuple[Place, int]:
        """Returns a place, and the mark that it was chosen to climb: `goal`, if that has begun."""
        ladders = [ladder for ladder in self._ladders if ladder.size]
        for ladder in ladders:
            if ladder.goal == goal:
                return ladder.choose(rng), goal
        if not ladders or rng.random() >= CLIMBING_SHARE:
            return self._choose_rare(rng), ANY_GOAL
        # A mark is worth climbing until its highest value has been tried to no avail, and
        # most of all if few places have begun on it.
        promise = [1 / ((PATIENCE + self._tries[own.top]) * own.size) for own in ladders]
        (ladder,) = rng.choices(ladders, promise)
        marks = self._game.marks
        unfinished = [own for own in ladders if own.top[1] < len(marks[own.goal].labels) - 1]
        if self._cheat and unfinished and rng.random() < EVEN_SHARE:
            ladder = rng.choice(unfinished)
        elif rng.random() < GROUNDWORK_SHARE:
            ladder = ladders[0]
        return ladder.choose(rng), ladder.goal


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
