"""The explorer's memory: the shortest keys that reach each place."""

from dataclasses import replace
from random import Random
from typing import Any

from ..cases import Case
from ..game import Game
from . import archive_json
from .archive_json import Alphabet
from .frontier import Frontier, by_worth
from .places import Orders, Place, Trip, ending_of
from .tactics import breed

MAX_PLACES = 4000
MAX_KEYS = 500_000  # In all trips together.
KEPT_WHEN_FULL = 0.75
FRESH_SHARE = 0.1  # Of cases that begin a new game.
SAME_HEADING_SHARE = 0.7
REWINDS = (0, 0, 4, 12, 30)  # The most keys to stop short by, for a place may be doomed.


class Archive:
    def __init__(self, game: Game, stored: Any = None) -> None:
        """Raises ValueError if `stored` is not what `to_json` gives."""
        self._game = game
        self._alphabet, places = (
            (Alphabet(), []) if stored is None else archive_json.read(game, stored)
        )
        self._frontiers: dict[tuple[bool, int | None], Frontier | None] = {}
        # The order of this dictionary steers every choice, and survives the JSON.
        self._places = {(place.trip.cheat, place.name): place for place in places}
        self._forget_if_full()

    def __len__(self) -> int:
        return len(self._places)

    def to_json(self) -> Any:
        return archive_json.write(self._game, self._alphabet, list(self._places.values()))

    def _frontier(self, cheat: bool, turns: int | None) -> Frontier | None:
        if (cheat, turns) not in self._frontiers:
            places = [
                place
                for place in self._places.values()
                if place.trip.cheat == cheat and (not turns or place.depth < turns)
            ]
            self._frontiers[cheat, turns] = Frontier(self._game, places) if places else None
        return self._frontiers[cheat, turns]

    def direct(self, case: Case, turns: int | None) -> Case:
        """`case` with its start and its orders. Does not change the archive."""
        if not (frontier := self._frontier(case.cheat, turns)):
            return case
        rng = case.rng("start")
        (place, goal), (mate, _) = frontier.choose(rng), frontier.choose(rng)
        genes = breed(place.trip.genes, mate.trip.genes, rng)
        if rng.random() < FRESH_SHARE:
            return replace(case, orders=Orders(genes=genes, goal=goal))
        depth = max(0, place.depth - self._rewind(place, rng))
        heading = place.heading if rng.random() < SAME_HEADING_SHARE else None
        # Views are not seen on the way back, so a place known by one cannot be confirmed.
        exact = depth == place.depth and bool(self._game.marks or not self._game.scripted)
        return replace(
            case,
            seed=place.trip.seed,
            prefix=self._alphabet.keys(place.trip.keys[:depth]),
            length=turns or depth + case.length,
            orders=Orders(place.name, exact, genes, heading, goal),
        )

    def _rewind(self, place: Place, rng: Random) -> int:
        most = rng.choice(REWINDS)
        return rng.randint(most // 2, most) + bool(ending_of(self._game, place.marks))

    def merge(self, found: Any) -> None:
        """Takes in what `Explorer.discoveries` gave for one case."""
        self._frontiers.clear()
        places, cheat = self._places, found["cheat"]
        if origin := places.get((cheat, found["from"])):
            origin.tries += 1
            if found["astray"]:
                del places[cheat, origin.name]
        news = [
            (name, depth, heading)
            for name, depth, heading in found["places"]
            if (cheat, name) not in places or depth < places[cheat, name].depth
        ]
        if news:
            keys = found["keys"].split()[: max(depth for _, depth, _ in news)]
            trip = Trip(int(found["seed"]), cheat, self._alphabet.letters(keys), found["genes"])
            for name, depth, heading in news:
                places[cheat, name] = Place(name, trip, depth, heading)
            self._forget_if_full()

    def _forget_if_full(self) -> None:
        trips = {place.trip for place in self._places.values()}
        if len(self._places) <= MAX_PLACES and sum(len(trip.keys) for trip in trips) <= MAX_KEYS:
            return
        places, self._places, trips = self._places.values(), {}, set()
        room = MAX_KEYS * KEPT_WHEN_FULL
        for place in by_worth(places):
            cost = 0 if place.trip in trips else len(place.trip.keys)
            if cost <= room and len(self._places) < MAX_PLACES * KEPT_WHEN_FULL:
                room -= cost
                trips.add(place.trip)
                self._places[place.trip.cheat, place.name] = place
