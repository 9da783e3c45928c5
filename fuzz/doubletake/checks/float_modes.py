"""The floating-point modes that the process starts with, as a graphics driver may leave them."""

import platform
from dataclasses import replace
from random import Random

from ..model.game import Game
from ..model.trial import Setting
from .base import Effects
from .played_case import PlayedCase
from .shimmed import Shimmed

PROCESSORS = ("x86_64", "aarch64")
RESET_THEM = "the game never resets these modes: call fesetenv(FE_DFL_ENV) before its rules run"
_ROUNDINGS = ("to the nearest", "downward", "upward", "toward zero")


class FloatModes(Shimmed):
    name = "float"
    differs = "The rounding mode; denormal numbers"
    options = ("rounding", "denormals")
    by_default = False  # Few games set their modes, and few machines change them.

    def missing(self, game: Game) -> str | None:
        if platform.machine() not in PROCESSORS:
            return f"it needs one of these processors: {', '.join(PROCESSORS)}"
        return super().missing(game)

    def draw(self, case: PlayedCase, rng: Random) -> dict[str, int]:
        return {"rounding": rng.randint(1, len(_ROUNDINGS) - 1), "denormals": 1}

    def effects(self, setting: Setting) -> Effects:
        return replace(super().effects(setting), advice=RESET_THEM)

    def words_for(self, option: str, value: int) -> str:
        if option == "denormals":
            return "denormal numbers flushed to zero"
        return f"rounding {_ROUNDINGS[value % len(_ROUNDINGS)]}"
