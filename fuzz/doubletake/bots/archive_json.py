"""The archive as it is kept in campaign.db and in a corpus."""

from typing import Any, Sequence, TypeVar

from ..model.game import Game
from ..model.keys import COMPASS, canonical
from .experience import Experience
from .places import ANY_GOAL, MAX_DEPTH, Alphabet, Memory, Place, Trip, fits

_HUGE = 1 << 53

T = TypeVar("T")


def _marks(game: Game) -> list[str]:
    return [f"{mark.name}/{len(mark.labels)}" for mark in game.marks]


def write(game: Game, memory: Memory) -> Any:
    trips = {trip: number for number, trip in enumerate(memory.trips())}
    return {
        "marks": _marks(game),
        "alphabet": list(memory.alphabet.key_of.values()),
        "trips": [[str(trip.seed), trip.cheat, trip.keys] for trip in trips],
        "places": [
            [place.name, trips[place.trip], place.depth, place.heading, place.tries]
            for place in memory.places.values()
        ],
        "lore": [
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


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _typed(value: Any, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise ValueError(f"{what} should be of type {kind.__name__}, but is {value!r:.40}")
    return value


def _within(value: Any, least: int, most: int, what: str) -> int:
    _require(least <= _typed(value, int, what) <= most, f"{what} is out of range: {value!r:.40}")
    return int(value)


def _real(value: Any, least: int, what: str) -> float:
    _require(type(value) in (int, float) and least <= value < _HUGE, f"{what} is {value!r:.40}")
    return float(value)


def _row(value: Any, length: int, what: str) -> list[Any]:
    _require(len(_typed(value, list, what)) == length, f"{what} does not have {length} values")
    return list(value)


def _read_trip(row: Any, alphabet: Alphabet) -> Trip:
    seed, cheat, keys = _row(row, 3, "a trip")
    _require(_typed(seed, str, "a trip's seed").isdecimal(), "a trip's seed is not a number")
    _require(len(_typed(keys, str, "a trip's keys")) <= MAX_DEPTH, "a trip is too long")
    _require(alphabet.key_of.keys() >= set(keys), "a trip has a key that is not in the alphabet")
    seed = _within(int(seed), 0, (1 << 64) - 1, "a trip's seed")
    return Trip(seed, _typed(cheat, bool, "a trip's cheat"), keys)


def _read_place(row: Any, trips: Sequence[Trip]) -> Place:
    name, number, depth, heading, tries = _row(row, 5, "a place")
    trip = trips[_within(number, 0, len(trips) - 1, "a place's trip")]
    return Place(
        _typed(name, str, "a place's name"),
        trip,
        _within(depth, 0, len(trip.keys), "a place's depth"),
        _within(heading, 0, len(COMPASS) - 1, "a place's heading"),
        _within(tries, 0, _HUGE, "a place's tries"),
    )


def _read_experience(row: Any, marks: int) -> tuple[tuple[bool, int], Experience]:
    cheat, goal, cases, mean, variance, records = _row(row, 6, "a row of experience")
    experience = Experience(
        _within(cases, 0, _HUGE, "a count of cases"),
        _real(mean, -_HUGE, "a mean score"),
        _real(variance, 0, "a variance"),
    )
    for record in _typed(records, list, "the records of experience"):
        question, choice, count, lead = _row(record, 4, "a record of experience")
        outcome = _real(count, 1, "a count of cases"), _real(lead, -_HUGE, "a lead")
        choices = experience.records.setdefault(_typed(question, str, "a question"), {})
        choices[_typed(choice, str, "a choice")] = outcome
    return (
        _typed(cheat, bool, "a cheat"),
        _within(goal, ANY_GOAL, marks - 1, "a goal"),
    ), experience


def _outdated(places: Sequence[Place]) -> list[Place]:
    """The end of each trip. A visit there shows what the marks on the way are now."""
    ends = {place.trip: place for place in sorted(places, key=lambda place: place.depth)}
    return [Place(f"outdated {n}", p.trip, p.depth, p.heading) for n, p in enumerate(ends.values())]


def read(game: Game, stored: Any) -> Memory:
    """Raises ValueError for what `write` could not have given."""
    marks, keys, trips, places, experience = (
        _typed(_typed(stored, dict, "the archive").get(name), list, f"'{name}'")
        for name in ("marks", "alphabet", "trips", "places", "lore")
    )
    keys = [canonical(_typed(key, str, "a key")) for key in keys]
    _require(len(set(keys)) == len(keys), "the alphabet repeats a key")
    memory = Memory(Alphabet(keys))
    trips = [_read_trip(row, memory.alphabet) for row in trips]
    places = [_read_place(row, trips) for row in places]
    if marks == _marks(game):
        memory.experience.update(_read_experience(row, len(marks)) for row in experience)
    else:
        places = _outdated(places)
    for place in places:
        _require(not place.marks or fits(game, place.marks), f"no such marks: {place.name!r:.80}")
        memory.add(place)
    return memory
