"""The explorer's memory: the shortest keys that reach each combination of marks."""

from dataclasses import replace
from typing import Any

from ..cases import Case
from ..game import Game


class Archive:
    def __init__(self, game: Game, stored: Any = None) -> None:
        self._places: dict[str, Any] = stored or {}

    def __len__(self) -> int:
        return len(self._places)

    def direct(self, case: Case, turns: int | None) -> Case:
        """`case` with its start. Must not change the archive."""
        places = [place for place in self._places.values() if place["cheat"] == case.cheat]
        if not places:
            return case
        place = case.rng("start").choice(places)
        prefix = tuple(place["keys"].split())
        length = turns or len(prefix) + case.length
        return replace(case, seed=int(place["seed"]), prefix=prefix[:length], length=length)

    def merge(self, found: Any) -> None:
        """Takes in one case's discoveries."""
        keys = found["keys"].split()
        for marks, count in found["at"].items():
            name = f"{found['cheat']} {marks}"
            if name not in self._places or count < self._places[name]["count"]:
                self._places[name] = {
                    **found,
                    "at": 0,
                    "count": count,
                    "keys": " ".join(keys[:count]),
                }

    def to_json(self) -> Any:
        return self._places
