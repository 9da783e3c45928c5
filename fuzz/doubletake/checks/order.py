"""Ties in the C library's sorts, and the order of a folder's listing."""

from dataclasses import replace
from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.trial import Setting
from .base import Effects
from .played_case import PlayedCase
from .shimmed import Shimmed

REVERSED = 1  # Any even number shuffles.
BREAK_THE_TIE = "the comparison that the sort is given calls different items equal: break the tie"
_WHAT = {"ties": "equal items in qsort", "listing": "folders listed"}


class Order(Shimmed):
    name = "order"
    differs = "Ties in sorts; the order of a folder's files"
    options = ("ties", "listing")

    def draw(self, case: PlayedCase, rng: Random) -> dict[str, int]:
        # Reversing moves every pair, but keeps the middle one of three where it is.
        reverses = not case.number or rng.random() < 0.5
        return dict.fromkeys(self.options, REVERSED if reverses else 2 * rng.randint(1, 4999))

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        yield Setting(dict.fromkeys(setting.options, REVERSED))

    def effects(self, setting: Setting) -> Effects:
        advice = BREAK_THE_TIE if setting.options.keys() == {"ties"} else ""
        return replace(super().effects(setting), advice=advice)

    def words_for(self, option: str, value: int) -> str:
        return f"{_WHAT[option]} in {'reverse' if value % 2 else 'another'} order"
