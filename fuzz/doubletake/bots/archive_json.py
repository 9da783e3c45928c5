"""Converts the explorer's archive to and from the JSON in campaign.db and corpus.json."""

from dataclasses import dataclass
from typing import Annotated, Any, Callable, Iterator, Sequence

from ..model.game import Game
from ..model.keys import COMPASS, canonical
from ..model.target import MAX_SEED
from ..support import typed
from .experience import Experience
from .places import ANY_GOAL, MAX_DEPTH, Alphabet, Memory, Place, Route, fits

_HUGE = 1 << 53


def _marks(game: Game) -> list[str]:
    return [f"{mark.name}/{len(mark.labels)}" for mark in game.marks]


def write(game: Game, memory: Memory) -> Any:
    routes = {route: number for number, route in enumerate(memory.routes())}
    return {
        "marks": _marks(game),
        "alphabet": list(memory.alphabet.key_of.values()),
        "routes": [[str(route.seed), route.cheat, route.keys] for route in routes],
        "places": [
            [place.name, routes[place.route], place.depth, place.heading, place.tries]
            for place in memory.places.values()
        ],
        "experience": [
            [
                cheat,
                goal,
                experience.cases,
                experience.mean,
                experience.variance,
                _write_records(experience),
            ]
            for (cheat, goal), experience in memory.experience.items()
        ],
    }


def _write_records(experience: Experience) -> list[list[Any]]:
    return [
        [question, choice, *outcome]
        for question, record in experience.records.items()
        for choice, outcome in record.items()
    ]


def _within(least: float, most: float, what: str) -> Callable[[Any], Any]:
    def read(value: Any) -> Any:
        if not least <= value <= most:
            raise ValueError(f"{what} is out of range: {value!r:.40}")
        return value

    return read


_Count = Annotated[int, _within(0, _HUGE, "a count")]
_Score = Annotated[float, _within(-_HUGE, _HUGE, "a score")]
_Heading = Annotated[int, _within(0, len(COMPASS) - 1, "a heading")]
_Variance = Annotated[float, _within(0, _HUGE, "a variance")]
_Record = tuple[str, str, Annotated[float, _within(1, _HUGE, "a count")], _Score]


@dataclass
class _Stored:
    marks: list[str]
    alphabet: list[Annotated[str, canonical]]
    routes: list[tuple[str, bool, str]]
    places: list[tuple[str, _Count, _Count, _Heading, _Count]]
    experience: list[tuple[bool, int, _Count, _Score, _Variance, list[_Record]]]


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _places(stored: _Stored, alphabet: Alphabet) -> Iterator[Place]:
    routes = [Route(int(seed), cheat, keys) for seed, cheat, keys in stored.routes]
    for route in routes:
        _require(
            0 <= route.seed <= MAX_SEED and len(route.keys) <= MAX_DEPTH, "a route is out of range"
        )
        _require(alphabet.key_of.keys() >= set(route.keys), "a route's key is not in the alphabet")
    for name, number, depth, heading, tries in stored.places:
        _require(number < len(routes), "a place's route is out of range")
        _require(depth <= len(routes[number].keys), "a place's depth is out of range")
        yield Place(name, routes[number], depth, heading, tries)


def _route_ends(places: Sequence[Place]) -> list[Place]:
    """Keeps only the end of each route, for a game whose marks have changed since it was stored.

    The places' names mean nothing now. Replaying each route finds their new names on the way.
    """
    ends = {place.route: place for place in sorted(places, key=lambda place: place.depth)}
    return [
        Place(f"outdated {n}", p.route, p.depth, p.heading) for n, p in enumerate(ends.values())
    ]


def read(game: Game, data: Any) -> Memory:
    """Raises ValueError for what `write` could not have given."""
    stored = typed.load(_Stored, data)
    _require(len(set(stored.alphabet)) == len(stored.alphabet), "the alphabet repeats a key")
    memory, same_marks = Memory(Alphabet(stored.alphabet)), stored.marks == _marks(game)
    places = list(_places(stored, memory.alphabet))
    if not same_marks:
        places, stored.experience = _route_ends(places), []
    for cheat, goal, cases, mean, variance, records in stored.experience:
        _require(ANY_GOAL <= goal < len(game.marks), "a goal is out of range")
        experience = memory.experience[cheat, goal] = Experience(cases, mean, variance)
        for question, choice, count, lead in records:
            experience.records.setdefault(question, {})[choice] = count, lead
    for place in places:
        _require(not place.marks or fits(game, place.marks), f"no such marks: {place.name!r:.80}")
        memory.add(place)
    return memory
