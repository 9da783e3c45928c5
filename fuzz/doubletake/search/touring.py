"""Walks a map that is drawn in characters, as a player would: to whatever looks worth a visit.

Random steps need the square of the distance to get anywhere. A tour takes the shortest way on the
screen: to a character that has raised a level, to a rare one, or to the edge of what is drawn.
"""

import functools
import heapq
import math
from collections import Counter
from random import Random
from typing import Callable, Container, Iterator, NamedTuple, Sequence

from .action_values import Prompt
from .corpus import Entry
from .keys import KeyMover
from .moves import Move, Played, key_move
from .terrain import BLANK, Map, Terrain, Tile

LENGTH = 120  # Moves.
LEG = 16  # The most keys that are pressed before it looks again.
HOPELESS_COST = 12  # See Tile.cost.
TRIES = 3  # To enter one cell. The first may only open a door, or hit a monster.
RARE = 3  # A character that the screen shows no more often is a thing, and not the ground.
# What a goal is worth. That is divided by its distance, plus NEAR.
EXIT_WORTH, THING_WORTH, EDGE_WORTH, GROUND_WORTH, NEAR = 40, 8, 2, 0.1, 6
LEAST_WORTH = 0.003  # After that division. The tour ends if no goal has more.
EXIT_SHARE = 0.85  # Of tours, those that go for a known exit. It may be locked.
ARRIVAL = 3  # Moves within which a level must rise, for the goal to count as an exit.


class _Aim(NamedTuple):
    """Where a key should lead."""

    place: int
    glyph: str
    tile: Tile


class Tour:
    """`known` are the places that other routes have been to, and `look` gives the screen."""

    length = LENGTH

    def __init__(
        self,
        start: Entry,
        known: Container[int],
        terrain: Terrain,
        mover: KeyMover,
        look: Callable[[], Sequence[str]],
        rng: Random,
    ) -> None:
        self.start, self._known, self._terrain = start, known, terrain
        self._mover, self._look, self._rng = mover, look, rng
        self._keys, self._seeks_exit = terrain.keys(), rng.random() < EXIT_SHARE
        self._place = 0
        self._walked: set[int] = set()
        self._failures: Counter[tuple[int, int]] = Counter()  # By where from and where to.
        self._leg: list[_Aim] = []
        self._bumped: _Aim | None = None  # The last leg ended against it.
        self._goal: tuple[int, Tile] | None = None  # Only a thing.
        self._things: dict[int, Tile] = {}  # Those that it has stood on.
        self._seen = 0  # Of the burst's moves.
        self._is_over = False

    def _catch_up(self, burst: Sequence[Played]) -> None:
        """Learns from the last leg, as far as that went to plan."""
        for played in burst[self._seen :]:
            place = played.reading.place
            if self._leg:
                aim = self._leg.pop(0)
                if place == aim.place:
                    aim.tile.entered += 1
                else:
                    self._failures[self._place, aim.place] += 1
                    aim.tile.blocked += self._failures[self._place, aim.place] == TRIES
                    self._leg, self._bumped = [], aim
            self._is_over |= played.reading.has_leapt
            self._place = self._place if place is None else place
            self._walked.add(self._place)
        self._seen, self._leg = len(burst), []

    def _worth(self, screen: Map, place: int, kind: str) -> float:
        if place in self._walked or place == self._place:
            return 0
        tile, is_new = self._terrain.tiles[kind], place not in self._known
        worth = is_new * (EDGE_WORTH if screen.is_at_edge(place) else GROUND_WORTH)
        if screen.counts[kind[0]] > RARE:
            return worth
        if tile.climbs and self._seeks_exit:
            return EXIT_WORTH * tile.climbs / max(tile.climbs, math.sqrt(tile.visits))
        return max(worth, THING_WORTH / math.pow(1 + tile.visits, 0.5 if is_new else 2))

    def _sights(self, screen: Map) -> Iterator[int]:
        """Yields the places of the things that lie beside some ground, and so not in a text."""
        ground = {
            glyph
            for glyph, count in screen.counts.items()
            if count > RARE and self._terrain.tiles[glyph * 2].is_sure
        }
        floor = {place for place, glyph in screen.glyphs.items() if glyph in ground}
        for place, glyph in screen.glyphs.items():
            if screen.counts[glyph] <= RARE and not floor.isdisjoint(
                map(place.__add__, self._keys)
            ):
                yield place

    def _best_way(self, screen: Map) -> list[int]:
        """Returns the places on the way to the best goal, by Dijkstra's algorithm."""
        here, terrain = self._place, self._terrain
        came_from, queue, best = dict[int, int](), [(0.0, here, here)], (LEAST_WORTH, here)
        kind_of = functools.cache(screen.kind)
        cost_of = functools.cache(lambda kind, direction: terrain.tile(kind, direction).cost)
        most = max(
            [EDGE_WORTH, *(self._worth(screen, own, kind_of(own)) for own in self._sights(screen))]
        )
        while queue and most / (NEAR + queue[0][0]) > best[0]:
            distance, place, before = heapq.heappop(queue)
            if place in came_from:
                continue
            came_from[place] = before
            if worth := self._worth(screen, place, kind_of(place)):
                best = max(best, (worth / (NEAR + distance), place))
            for direction in self._keys:
                if (to := place + direction) in came_from:
                    continue
                cost = cost_of(kind_of(to), direction)
                if to in self._walked or to in self._known:
                    cost = min(cost, HOPELESS_COST / 2)
                if cost < HOPELESS_COST and self._failures.get((place, to), 0) < TRIES:
                    heapq.heappush(queue, (distance + cost, to, place))
        way = [best[1]]
        while way[-1] != here:
            way.append(came_from[way[-1]])
        return way[::-1]

    def _use(self, at: Prompt, thing: Tile) -> list[Move]:
        """Presses the keys that have raised a level, or at a strange thing all that might."""
        if not thing.climbs:  # It may have been the key to an exit that was locked.
            self._walked -= {place for place, own in self._things.items() if own.climbs}
        self._things[self._place] = thing
        thing.visits += 1
        is_strange = not thing.climbs and self._rng.random() * thing.visits < 1
        return self._mover.sweep(at, is_strange)

    def next_leg(self, at: Prompt, place: int | None, burst: Sequence[Played]) -> list[Move]:
        self._catch_up(burst)
        goal, self._goal = self._goal, None
        if self._is_over or place is None:
            return []
        self._place = place
        if goal and goal[0] == self._place and (moves := self._use(at, goal[1])):
            return moves
        screen, moves = Map(self._look()), []
        bumped, self._bumped = self._bumped, None
        if bumped and screen.kind(bumped.place)[0] != bumped.glyph != BLANK:
            bumped.tile.entered += 1  # It gave way, as a door or a monster does.
        way = self._best_way(screen)
        self._is_over = len(way) == 1
        if screen.counts[(kind := screen.kind(way[-1]))[0]] in range(1, RARE + 1):
            self._goal = way[-1], self._terrain.tiles[kind]
        for start, to in zip(way, way[1 : LEG + 1]):
            kind, key = screen.kind(to), self._keys[to - start]
            tile = self._terrain.tile(kind, to - start)
            if moves and not tile.is_sure:
                break  # It looks again first, since more may show from close by.
            self._leg.append(_Aim(to, kind[0], tile))
            moves.append(key_move(key))
            if not tile.is_sure:
                break
        return moves

    def judge(self, burst: Sequence[Played]) -> None:
        self._catch_up(burst)
        for count, played in enumerate(burst):
            if any(event.is_level and event.is_rise for event in played.reading.events):
                for own in burst[max(0, count - ARRIVAL) : count]:
                    if thing := self._things.pop(own.reading.place or 0, None):
                        thing.climbs += 1
