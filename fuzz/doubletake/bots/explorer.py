"""Returns to a place that the archive knows, and goes on from there."""

from random import Random
from typing import Any, Sequence

from ..cases import Case
from ..game import Game
from .base import Timeline
from .classic import Classic


class Explorer(Classic):
    plays_on = False

    def __init__(self, game: Game, rng: Random, case: Case) -> None:
        super().__init__(game, rng)
        self._case = case

    def discoveries(self, keys: Sequence[str], timeline: Timeline) -> Any:
        places = {" ".join(map(str, values)): count for count, values in reversed(timeline)}
        case = self._case
        return {"seed": str(case.seed), "cheat": case.cheat, "keys": " ".join(keys), "at": places}
