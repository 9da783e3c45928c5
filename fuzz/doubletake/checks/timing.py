"""Frames and milliseconds between keys: on the game's virtual clock, or else real delays."""

from random import Random
from typing import Any

from ..driving.plan import Plan
from ..errors import Unavailable
from ..game import Game
from ..text import plural
from ..trial import Setting
from .base import Check, Subject, scattered

# Frames, and the milliseconds of each.
STEADY = ([0, 0], [1, 1], [1, 16], [2, 33], [1, 250], [1, 1000])
PAUSES = ([0, 0], [1, 0], [3, 7], [12, 16], [4, 130], [2, 5000], [1, 3_600_000])
REAL_DELAYS_MS = (5, 20, 60, 150)
LONG_REAL_DELAY_MS = 1100  # Enough for a clock that counts in seconds.
NO_FRAMES = Setting({"pace": [0, 0]})


def _suffix(pace: Any) -> str:
    return f"@{int(pace[0])}x{int(pace[1])}"


class Timing(Check):
    name = "timing"
    cosmetic = True

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if not game.can("timing") or rng.random() < 0.6:
            return Setting()
        return Setting(events={n + 1: rng.choice(PAUSES) for n in scattered(rng, length, 25)})

    def vary(self, subject: Subject, rng: Random) -> Setting:
        length = len(subject.keys)
        if subject.game.can("timing"):
            events = {n + 1: rng.choice(PAUSES) for n in scattered(rng, length, 12)}
            return Setting({"pace": rng.choice(STEADY)}, events)
        events = {rng.randint(1, length or 1): [1, ms] for ms in REAL_DELAYS_MS}
        if rng.random() < 0.1:
            events[rng.randint(1, length or 1)] = [1, LONG_REAL_DELAY_MS]
        return Setting({}, events)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "pace" in setting.options:
            if not plan.game.can("timing"):
                raise Unavailable("the game no longer offers the 'timing' capability.")
            plan.pace = _suffix(setting.options["pace"])
        plan.paces = {n: _suffix(pace) for n, pace in setting.events.items()}

    def describe(self, setting: Setting) -> str:
        paces = [("every key", setting.options["pace"])] if "pace" in setting.options else []
        paces += [(f"key {n}", pace) for n, pace in sorted(setting.events.items())]
        return "; ".join(f"{plural(f, 'frame')} of {ms} ms after {key}" for key, (f, ms) in paces)
