"""The archive as it is kept in campaign.db and in a corpus."""

import string
from typing import Any, Iterable, Sequence, TypeVar

from ..game import Game
from ..keys import COMPASS, canonical
from .places import MAX_DEPTH, Place, Trip

_LETTERS = string.ascii_letters + "".join(map(chr, range(0x100, 0x500)))  # Enough for any chord.

T = TypeVar("T")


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


def _marks(game: Game) -> list[str]:
    return [f"{mark.name}/{len(mark.labels)}" for mark in game.marks]


def write(game: Game, alphabet: Alphabet, places: Sequence[Place]) -> Any:
    trips = {trip: n for n, trip in enumerate(dict.fromkeys(place.trip for place in places))}
    return {
        "marks": _marks(game),
        "alphabet": list(alphabet.key_of.values()),
        "trips": [
            {"seed": str(trip.seed), "cheat": trip.cheat, "keys": trip.keys, "genes": trip.genes}
            for trip in trips
        ],
        "places": [[p.name, trips[p.trip], p.depth, p.heading, p.tries] for p in places],
    }


def _require(holds: object, problem: str) -> None:
    if not holds:
        raise ValueError(problem)


def _typed(value: Any, kind: type[T], what: str) -> T:
    if type(value) is not kind:
        raise ValueError(f"{what} should be of type {kind.__name__}, but is {value!r:.40}")
    return value


def _below(value: Any, limit: int, what: str) -> int:
    _require(0 <= _typed(value, int, what) < limit, f"{what} is out of range: {value!r:.40}")
    return int(value)


def _read_trip(stored: Any, alphabet: Alphabet) -> Trip:
    seed = _typed(_typed(stored, dict, "a trip").get("seed"), str, "a trip's seed")
    keys = _typed(stored.get("keys"), str, "a trip's keys")
    genes = _typed(stored.get("genes"), dict, "a trip's genes")
    _require(len(keys) <= MAX_DEPTH, f"a trip has over {MAX_DEPTH} keys")
    _require(alphabet.key_of.keys() >= set(keys), "a trip has a key that is not in the alphabet")
    return Trip(
        _below(int(seed), 1 << 64, "a trip's seed"),
        _typed(stored.get("cheat"), bool, "a trip's cheat"),
        keys,
        {name: _typed(choice, str, "a gene") for name, choice in genes.items()},
    )


def _read_place(stored: Any, trips: Sequence[Trip]) -> Place:
    _require(len(_typed(stored, list, "a place")) == 5, "a place does not have five values")
    name, number, depth, heading, tries = stored
    trip = trips[_below(number, len(trips), "a place's trip")]
    return Place(
        _typed(name, str, "a place's name"),
        trip,
        _below(depth, len(trip.keys) + 1, "a place's depth"),
        _below(heading, len(COMPASS), "a place's heading"),
        _below(tries, 1 << 53, "a place's tries"),
    )


def _outdated(places: Sequence[Place]) -> list[Place]:
    """The end of each trip. A visit there shows what the marks on the way are now."""
    ends = {place.trip: place for place in sorted(places, key=lambda place: place.depth)}
    return [Place(f"outdated {n}", p.trip, p.depth, p.heading) for n, p in enumerate(ends.values())]


def read(game: Game, stored: Any) -> tuple[Alphabet, list[Place]]:
    """Raises ValueError for anything that `write` could not have given."""
    _typed(stored, dict, "the archive")
    marks, keys, trips, rows = (
        _typed(stored.get(name), list, f"'{name}'")
        for name in ("marks", "alphabet", "trips", "places")
    )
    keys = [canonical(_typed(key, str, "a key")) for key in keys]
    _require(len(set(keys)) == len(keys), "the alphabet repeats a key")
    alphabet = Alphabet(keys)
    trips = [_read_trip(trip, alphabet) for trip in trips]
    places = [_read_place(row, trips) for row in rows]
    if marks != _marks(game):
        return alphabet, _outdated(places)
    _require(all(len(p.marks) in (0, len(marks)) for p in places), "a place has the wrong marks")
    return alphabet, places
