"""The values in the explorer's archive: places, the routes to them, and a case's assignment.

A place is a set of values of the game's marks or, if it has none, a landmark on its screen.
"""

import functools
import string
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, Callable, Iterable, NamedTuple, Sequence

from ..model.game import Game
from ..model.step import Steps, presses
from .experience import Experience
from .tactics import Advice

MAX_DEPTH = 5000  # Steps. Every case plays them again, so no place lies deeper.
ENDING = "ending"
ANY_GOAL = -1
_MARKS = "marks "
_LETTERS = string.ascii_letters + "".join(map(chr, range(0x100, 0x500)))  # Enough for any chord.

Height = Callable[[Sequence[int]], Any]  # From the values of all marks to something ordered.


@dataclass(frozen=True, eq=False)
class Route:
    """One case's steps, as far as its last discovery. The places on the way share it."""

    seed: int
    cheat: bool
    keys: str  # One letter a key.


@dataclass
class Place:
    name: str
    route: Route
    depth: int  # How many of the route's keys lead here.
    heading: int
    tries: int = 0

    @functools.cached_property
    def marks(self) -> tuple[int, ...]:
        """Returns the marks' values, or nothing if the place is a landmark."""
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

    def steps(self, letters: str) -> Steps:
        return presses(self.keys(letters))


@dataclass
class Memory:
    """All that an archive holds. The order of each dictionary steers it, and survives the JSON."""

    alphabet: Alphabet = field(default_factory=Alphabet)
    places: dict[tuple[bool, str], Place] = field(default_factory=dict)  # By cheat and name.
    # By cheat and goal.
    experience: dict[tuple[bool, int], Experience] = field(default_factory=dict)

    def add(self, place: Place) -> None:
        self.places[place.route.cheat, place.name] = place

    def routes(self) -> list[Route]:
        return list(dict.fromkeys(place.route for place in self.places.values()))


class Focus(NamedTuple):
    """It narrows a search to one climbing mark, and to the places that lie near the start."""

    goal: int
    depth: int  # In fewer steps than this.


@dataclass(frozen=True)
class Assignment:
    """What the archive tells a case."""

    goal: int = ANY_GOAL  # The mark to climb.
    advice: Advice = field(default_factory=dict)
    place: str | None = None  # The name of the place that it returns to.
    exact: bool = False  # It goes all the way there, so it should see that place again.
    heading: int | None = None
    steps: int | None = None  # After this many of its own, it goes on only while it climbs.
    more_steps: int = 200  # A new height on its goal earns it this many more.


def name_of(marks: Sequence[int]) -> str:
    return _MARKS + " ".join(map(str, marks))


def fits(game: Game, marks: Sequence[int]) -> bool:
    """Says whether these are values that the game said its marks could have."""
    return len(marks) == len(game.marks) and all(
        type(value) is int and 0 <= value < len(mark.labels)
        for mark, value in zip(game.marks, marks)
    )


def ending_of(game: Game, marks: Sequence[int]) -> int:
    """Returns the value of the mark `ending`, which is 0 during play."""
    for mark, value in zip(game.marks, marks):
        if mark.name == ENDING:
            return value
    return 0


def heights(game: Game) -> dict[int, Height]:
    """Gives each mark that climbs a function that measures its height. The next one breaks ties."""
    climbing = [index for index, mark in enumerate(game.marks) if mark.climbs]
    return {goal: itemgetter(*climbing[n : n + 2]) for n, goal in enumerate(climbing)}
