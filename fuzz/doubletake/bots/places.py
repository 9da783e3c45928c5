"""What the explorer and its archive have in common."""

import functools
from dataclasses import dataclass, field
from typing import Sequence

from ..game import Game
from .tactics import Genes

MAX_DEPTH = 5000  # Keys. Every visit plays them again, so no place lies deeper.
ENDING = "ending"
_MARKS = "marks "


@dataclass(frozen=True, eq=False)
class Trip:
    """One case's game, as far as its last discovery. The places on the way share it."""

    seed: int
    cheat: bool
    keys: str  # One letter a key.
    genes: Genes


@dataclass
class Place:
    name: str
    trip: Trip
    depth: int  # How many of the trip's keys lead here.
    heading: int
    tries: int = 0

    @functools.cached_property
    def marks(self) -> tuple[int, ...]:
        """Empty for a place that is known by sight."""
        named = self.name.startswith(_MARKS)
        return tuple(map(int, self.name.split()[1:])) if named else ()


@dataclass(frozen=True)
class Orders:
    """What the archive tells a case."""

    place: str | None = None  # The name of where it returns to...
    exact: bool = False  # ...and whether it goes all the way.
    genes: Genes = field(default_factory=dict)
    heading: int | None = None
    goal: int | None = None  # The mark to climb.


def name_of(marks: Sequence[int]) -> str:
    return _MARKS + " ".join(map(str, marks))


def ending_of(game: Game, marks: Sequence[int]) -> int:
    """0 during play."""
    return next((value for mark, value in zip(game.marks, marks) if mark.name == ENDING), 0)
