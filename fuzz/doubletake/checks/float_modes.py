"""The floating-point modes that the process starts with, as a graphics driver may leave them."""

import platform
from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.trial import Setting
from .shimmed import Shimmed
from .subject import Subject

PROCESSORS = ("x86_64", "aarch64")
_ROUNDINGS = ("to the nearest", "downward", "upward", "toward zero")


class FloatModes(Shimmed):
    name = "float"
    differs = "The rounding mode; denormal numbers"
    parts = ("rounding", "denormals")
    by_default = False  # Few games set their modes, and few machines change them.

    def missing(self, game: Game) -> str | None:
        if platform.machine() not in PROCESSORS:
            return f"it needs one of these processors: {', '.join(PROCESSORS)}"
        return super().missing(game)

    def draw(self, subject: Subject, rng: Random) -> dict[str, int]:
        return {"rounding": rng.randint(1, len(_ROUNDINGS) - 1), "denormals": 1}

    def for_playback(self, game: Game) -> Iterator[Setting]:
        """A replay command that opens no window meets no driver."""
        return super().for_playback(game) if game.facts.own_window else iter(())

    def advice(self, setting: Setting) -> str:
        return "the game never resets these modes: call fesetenv(FE_DFL_ENV) before its rules run"

    def words_for(self, part: str, value: int) -> str:
        if part == "denormals":
            return "denormal numbers flushed to zero"
        return f"rounding {_ROUNDINGS[value % len(_ROUNDINGS)]}"
