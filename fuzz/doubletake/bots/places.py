"""Places, the trips that lead to them, and the assignment that sends a case to one."""

import functools
import string
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Callable, Iterable, Sequence

from ..model.game import Game
from .experience import Experience
from .tactics import Advice

MAX_DEPTH = 5000  # Keys. Every visit plays them again, so no place lies deeper.
ENDING = "ending"
ANY_GOAL = -1
_MARKS = "marks "
_LETTERS = string.ascii_letters + "".join(map(chr, range(0x100, 0x500)))  # Enough for any chord.

Height = Callable[[Sequence[int]], Any]  # From the values of all marks to something ordered.


@dataclass(frozen=True, eq=False)
class Trip:
    """One case's game, as far as its last discovery. The places on the way share it."""

    seed: int
    cheat: bool
    keys: str  # One letter a key.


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
        return tuple(map(int, self.name.split()[1:])) if self.name.startswith(_MARKS) else ()


class Alphabet:
    """Spells each key with one letter."""

    def __init__(self, keys: Iterable[str] = ()) -> None:
        self.key_of = dict(zip(_LETTERS, keys))

    def letters(self, keys: Sequence[str]) -> str:
        self.key_of = dict(zip(_LETTERS, dict.fromkeys([*self.key_of.values(), *keys])))
        letter_of = {key: letter for letter, key in self.key_of.items()}
        return "".join(map(letter_of.__getitem__, keys))

    def keys(self, letters: str) -> tuple[str, ...]:
        return tuple(map(self.key_of.__getitem__, letters))


@dataclass
class Memory:
    """All that an archive holds. The order of each dictionary steers it, and survives the JSON."""

    alphabet: Alphabet = field(default_factory=Alphabet)
    places: dict[tuple[bool, str], Place] = field(default_factory=dict)  # By cheat and name.
    experience: dict[tuple[bool, int], Experience] = field(
        default_factory=dict
    )  # By cheat and goal.

    def add(self, place: Place) -> None:
        self.places[place.trip.cheat, place.name] = place

    def trips(self) -> list[Trip]:
        return list(dict.fromkeys(place.trip for place in self.places.values()))


@dataclass(frozen=True)
class Assignment:
    """What the archive tells a case."""

    goal: int = ANY_GOAL  # The mark to climb.
    advice: Advice = field(default_factory=dict)
    place: str | None = None  # The name of where it returns to...
    exact: bool = False  # ...and whether it goes all the way.
    heading: int | None = None
    keys: int | None = None  # After this many of its own, it goes on only while it climbs.


def name_of(marks: Sequence[int]) -> str:
    return _MARKS + " ".join(map(str, marks))


def fits(game: Game, marks: Sequence[int]) -> bool:
    """Whether these are values that the game said its marks could have."""
    return len(marks) == len(game.marks) and all(
        type(value) is int and 0 <= value < len(mark.labels)
        for mark, value in zip(game.marks, marks)
    )


def ending_of(game: Game, marks: Sequence[int]) -> int:
    """0 during play."""
    for mark, value in zip(game.marks, marks):
        if mark.name == ENDING:
            return value
    return 0


def heights(game: Game) -> dict[int, Height]:
    """How high some values are on each mark that climbs. The next such mark breaks ties."""
    climbing = [index for index, mark in enumerate(game.marks) if mark.climbs]
    return {goal: itemgetter(*climbing[n : n + 2]) for n, goal in enumerate(climbing)}
