"""The classic bot takes adjacent food, then doses, and otherwise tends to keep going."""

import functools
from random import Random
from typing import Callable

from ..model.game import Game
from ..model.keys import COMPASS
from ..model.observation import Observation
from ..model.step import Step, presses
from ..model.target import Glyphs, Keys
from .base import Bot

KEEP_GOING = 0.75
_CELLS = [(dy + 1) * 3 + dx + 1 for dx, dy in COMPASS.values()]

# The directions that are open, and those that lead to food or, failing that, to a dose.
Reading = tuple[tuple[int, ...], tuple[int, ...]]


@functools.cache
def _reader(glyphs: Glyphs, directions: Keys) -> Callable[[str], Reading]:
    """Few 3x3 views are common, so each is read once for all of a game's bots."""
    usable = [(way, _CELLS[way]) for way, key in enumerate(directions) if key]

    @functools.lru_cache(maxsize=1 << 15)
    def read(view: str) -> Reading:
        open_ways, food, doses = [], [], []
        for way, cell in usable:
            glyph = view[cell]
            if glyph not in glyphs.blocked:
                open_ways.append(way)
            if glyph in glyphs.food:
                food.append(way)
            elif glyph in glyphs.dose:
                doses.append(way)
        return tuple(open_ways or (way for way, _ in usable)), tuple(food or doses)

    return read


@functools.cache
def _detours(ways: tuple[int, ...], heading: int) -> tuple[int, ...]:
    return tuple(way for way in ways if (way - heading) % 8 in (1, 7)) or ways


class Classic(Bot):
    def __init__(self, game: Game, rng: Random) -> None:
        super().__init__(game, rng)
        self._steps = presses(game.target.keys.directions)
        self._read = _reader(game.target.glyphs, game.target.keys.directions)
        self._random = rng.random
        self._heading: int | None = None

    def choose(self, seen: Observation) -> Step:
        ways, prizes = self._read(seen.view)
        heading = self._heading
        if prizes:
            ways = prizes
        elif heading is not None:
            if heading not in ways:
                ways = _detours(ways, heading)
            elif self._random() < KEEP_GOING:
                return self._steps[heading]
        self._heading = heading = ways[int(self._random() * len(ways))]
        return self._steps[heading]
