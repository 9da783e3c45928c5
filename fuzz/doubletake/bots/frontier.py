"""Which places deserve a visit, and which may be forgotten."""

import itertools
from collections import Counter, defaultdict
from random import Random
from typing import Iterable, Iterator, Sequence

from ..game import Game
from .places import Place, ending_of

CLIMBING_SHARE = 0.75
TOP_RUNG_SHARE = 0.5  # Of those that get as far as an untried rung, how many stay on it.
RUNG_TRIES = 48  # After this many tries, a rung keeps half as many.


def _traits(place: Place) -> Iterable[tuple[int, int]]:
    return enumerate(place.marks or (-1,))


def _freshness(place: Place) -> float:
    return 1 / (1 + place.tries)


class Frontier:
    """Chooses among places, which must not change meanwhile."""

    def __init__(self, game: Game, places: Sequence[Place]) -> None:
        self._places = places
        tries: Counter[tuple[int, int]] = Counter()
        for place in places:
            for trait in _traits(place):
                tries[trait] += 1 + place.tries
        rarities = (_freshness(p) / min(tries[trait] for trait in _traits(p)) for p in places)
        self._odds = list(itertools.accumulate(rarities))

        climbing = [index for index, mark in enumerate(game.marks) if mark.climbs]
        alive = [place for place in places if place.marks and not ending_of(game, place.marks)]
        self._ladders = {
            goal: ladder
            for goal, *finer in (climbing[n : n + 2] for n in range(len(climbing)))
            if len(ladder := _ladder(alive, goal, finer)) > 1
        }

    def choose(self, rng: Random) -> tuple[Place, int | None]:
        """A place, and the mark that it was chosen to climb."""
        if not self._ladders or rng.random() >= CLIMBING_SHARE:
            return rng.choices(self._places, cum_weights=self._odds)[0], None
        goal = rng.choice(list(self._ladders))
        for rung in self._ladders[goal]:
            tries = sum(place.tries for place in rung)
            if rng.random() < TOP_RUNG_SHARE / (1 + tries / RUNG_TRIES):
                break
        return rng.choices(rung, list(map(_freshness, rung)))[0], goal


def _ladder(places: Sequence[Place], goal: int, finer: Sequence[int]) -> list[list[Place]]:
    """The places in rungs of equal height, the highest first."""
    rungs = defaultdict(list)
    for place in places:
        if place.marks[goal]:
            rungs[tuple(place.marks[index] for index in (goal, *finer))].append(place)
    return [rungs[height] for height in sorted(rungs, reverse=True)]


def by_worth(places: Iterable[Place]) -> Iterator[Place]:
    """First the best place for each value of each mark, then the second best, and so on."""
    ahead: Counter[tuple[bool, int, int]] = Counter()
    ranked = []
    for place in sorted(places, key=lambda place: (place.tries, place.depth)):
        traits = [(place.trip.cheat, *trait) for trait in _traits(place)]
        ranked.append((min(ahead[trait] for trait in traits), place))
        ahead.update(traits)
    return (place for _, place in sorted(ranked, key=lambda pair: pair[0]))
