"""Ties in the C library's sorts, and the order of a folder's listing."""

from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.trial import Setting
from .shimmed import Shimmed
from .subject import Subject

REVERSED = 1  # Any even number shuffles.
_WHAT = {"ties": "equal items in qsort", "listing": "folders listed"}


class Order(Shimmed):
    name = "order"
    differs = "Ties in sorts; the order of a folder's files"
    parts = ("ties", "listing")

    def draw(self, subject: Subject, rng: Random) -> dict[str, int]:
        # Reversing moves every pair, but keeps the middle one of three where it is.
        reverses = not subject.number or rng.random() < 0.5
        return dict.fromkeys(self.parts, REVERSED if reverses else 2 * rng.randint(1, 4999))

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        yield Setting(dict.fromkeys(setting.options, REVERSED))

    def advice(self, setting: Setting) -> str:
        ties = "the comparison that the sort is given calls different items equal: break the tie"
        return ties if setting.options.keys() == {"ties"} else ""

    def words_for(self, part: str, value: int) -> str:
        return f"{_WHAT[part]} in {'reverse' if value % 2 else 'another'} order"
