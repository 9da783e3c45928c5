"""Finds a shorter way to a place, from the keys that have led from one place to the next.

Bursts wander, so a route is several times longer than a player's. In a game with hunger or a time
limit, that is what keeps the search from getting deep.
"""

from typing import Iterator, NamedTuple, Sequence

from .action_values import Prompt
from .corpus import Entry, Stage
from .moves import Move, Played, key_move

LEAST_GAIN = 16  # Steps.
LONGEST_WAY = 100  # Keys.
LEG = 8  # Keys that are pressed before it looks where they have led.
MOST_MISSES = 4  # Legs that may bring it no nearer, as when a monster is in the way.


def note(ground: Stage, start: int | None, played: Played) -> None:
    """Notes where a key has led from the place `start`."""
    end = played.reading.place
    if start is None or end is None or not played.is_one_key:
        return
    if played.reading.has_moved and played.keeps_prompt:
        ground.links.setdefault(start, {})[played.move.name] = end
    elif start in ground.links:
        ground.links[start].pop(played.move.name, None)


class Turning(NamedTuple):
    distance: int  # To the goal, in keys.
    key: str
    leads_to: int


def _turnings(ground: Stage, goal: int) -> Iterator[tuple[int, Turning]]:
    """Yields each place from which the goal can be reached, the nearest first."""
    ways_to: dict[int, list[tuple[int, str]]] = {}
    for start, links in ground.links.items():
        for key, end in links.items():
            ways_to.setdefault(end, []).append((start, key))
    seen, ring = {goal}, [goal]
    for distance in range(1, LONGEST_WAY):
        ends, ring = ring, []
        for end in ends:
            for start, key in ways_to.get(end, ()):
                if start not in seen:
                    seen.add(start)
                    ring.append(start)
                    yield start, Turning(distance, key, end)


class Shortcut:
    """A way to the goal that begins at the entry `start`."""

    def __init__(self, start: Entry, place: int, turnings: dict[int, Turning]) -> None:
        self.start, self._turnings = start, turnings
        self.length = turnings[place].distance
        self._nearest, self._misses = self.length + 1, 0

    def next_leg(self, at: Prompt, place: int | None, burst: Sequence[Played]) -> list[Move]:
        """Returns no moves at the goal, or once it has lost its way."""
        moves: list[Move] = []
        if place is not None and place in self._turnings:
            distance = self._turnings[place].distance
            self._misses += distance >= self._nearest
            self._nearest = min(self._nearest, distance)
        else:
            self._misses = MOST_MISSES if place is not None else self._misses
        while self._misses < MOST_MISSES and place in self._turnings and len(moves) < LEG:
            _, key, place = self._turnings[place]
            moves.append(key_move(key))
        return moves

    def judge(self, burst: Sequence[Played]) -> None:
        """`note` learns all that there is to learn."""


def shortcut_to(ground: Stage, goal: Entry) -> Shortcut | None:
    place = ground.place_of(goal)
    if place is None or not ground.links:
        return None
    turnings = dict(_turnings(ground, place))
    lengths = {
        # Of two equal ways, the one that has less to walk.
        start: ground.places[start].route.length + 1.1 * turning.distance
        for start, turning in turnings.items()
        if start in ground.places
    }
    best = min(lengths, key=lengths.__getitem__, default=None)
    if best is None or lengths[best] + LEAST_GAIN > goal.route.length:
        return None
    return Shortcut(ground.places[best], best, turnings)
