"""Learns to read a map that is drawn in characters. No character has a meaning at first.

It learns which key steps in which direction, which characters can be walked on, and on which of
them a level was raised. `touring` plans its walks with that.
"""

import functools
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Iterator, Sequence

from .moves import Played
from .numbers import ROWS

BLANK = " "
# A direction is the difference between two places.
STRAIGHT = -1, 1, -ROWS, ROWS
DIAGONAL = -ROWS - 1, -ROWS + 1, ROWS - 1, ROWS + 1
ELSEWHERE = 0  # It stands for any longer move.
SURE_COST = 1.3  # See Tile.cost.
LEAST_AIM = 0.5  # The share of a key's moves that must go in one direction.


@dataclass(slots=True)
class Tile:
    """What is known of one character of the map."""

    entered: int = 0
    blocked: int = 0
    visits: int = 0  # As the goal of a walk.
    climbs: int = 0

    @property
    def cost(self) -> float:
        """How many tries it takes to step onto it."""
        return (1 + self.entered + self.blocked) / (1 + self.entered)

    @property
    def is_sure(self) -> bool:
        return self.entered > 0 and self.cost <= SURE_COST


@functools.lru_cache(maxsize=1024)  # Few rows change between two looks.
def _glyphs_in(row: str, y: int) -> dict[int, str]:
    return {x * ROWS + y: glyph for x, glyph in enumerate(row) if glyph != BLANK}


class Map:
    """One screen, by place."""

    def __init__(self, rows: Sequence[str]) -> None:
        self.glyphs: dict[int, str] = {}
        for y, row in enumerate(rows):
            self.glyphs.update(_glyphs_in(row, y))
        self.counts = Counter(self.glyphs.values())

    def kind(self, place: int) -> str:
        """Returns the character, twice if it has its like beside it.

        That tells an open door from a wall, where both are drawn with the same character.
        """
        at = self.glyphs.get
        glyph = at(place, BLANK)
        beside = at(place - 1), at(place + 1), at(place - ROWS), at(place + ROWS)
        return glyph * 2 if glyph in beside else glyph

    def is_at_edge(self, place: int) -> bool:
        return not self.glyphs.keys() >= {place - 1, place + 1, place - ROWS, place + ROWS}


@dataclass
class Terrain:
    tiles: dict[str, Tile] = field(default_factory=lambda: defaultdict(Tile))
    moves: dict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))  # By key.

    def note_moves(self, burst: Sequence[Played]) -> None:
        for before, played in zip(burst, burst[1:]):
            start, end = before.reading.place, played.reading.place
            if start is None or end is None or start == end:
                continue
            if played.is_one_key and played.keeps_prompt:
                direction = end - start if end - start in STRAIGHT + DIAGONAL else ELSEWHERE
                self.moves[played.move.name][direction] += 1

    def forget_climbs(self) -> None:
        for tile in self.tiles.values():
            tile.climbs = 0

    def _aims(self) -> Iterator[tuple[float, int, str]]:
        for key, counts in self.moves.items():
            ((direction, count),) = counts.most_common(1)
            if direction != ELSEWHERE and (aim := count / (2 + counts.total())) >= LEAST_AIM:
                yield aim, direction, key

    def keys(self) -> dict[int, str]:
        """Returns the surest key for each direction that has one."""
        return {direction: key for _, direction, key in sorted(self._aims())}

    def tile(self, kind: str, direction: int) -> Tile:
        """A door may let a player through only from straight ahead, so diagonals count apart."""
        return self.tiles[f"{kind} diagonally" if direction in DIAGONAL else kind]
