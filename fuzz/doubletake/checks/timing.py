"""Frames and milliseconds between keys: on the game's virtual clock, or else real delays."""

from dataclasses import replace
from random import Random
from typing import Any, Iterator, Sequence

from ..model.game import Game
from ..model.note import Note
from ..model.outcome import Failure
from ..model.step import Pace
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from ..support.text import plural
from .base import Check, Judging, scattered
from .plan import Plan
from .subject import Subject

# Frames, and the milliseconds of each.
STEADY = ([0, 0], [1, 1], [1, 16], [2, 33], [1, 250], [1, 1000])
PAUSES = ([0, 0], [1, 0], [3, 7], [12, 16], [4, 130], [2, 5000], [1, 3_600_000])
REAL_DELAYS_MS = (5, 20, 60, 150)
LONG_REAL_DELAY_MS = 1100  # Enough for a clock that counts in seconds.
NO_FRAMES = Setting({"pace": [0, 0]})

# For a player's noted delays.
FRAME_MS = 16
MAX_FRAMES = 120  # A longer pause is made of longer frames.
MAX_DELAY_MS = 3_600_000
MAX_REAL_DELAY_MS = 250


def _pace(pair: Any) -> Pace:
    return Pace(int(pair[0]), int(pair[1]))


def _noted_pace(game: Game, delay_ms: int) -> list[int]:
    if not game.can("timing"):
        return [1, min(delay_ms, MAX_REAL_DELAY_MS)]
    frames = max(1, min(MAX_FRAMES, delay_ms // FRAME_MS))
    return [frames, min(delay_ms, MAX_DELAY_MS) // frames]


class Timing(Check):
    name = "timing"
    differs = "Frames and milliseconds between keys"
    shows = True
    cosmetic = True
    interrupts = False

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if not game.can("timing") or rng.random() < 0.6:
            return Setting()
        return Setting(events={n + 1: rng.choice(PAUSES) for n in scattered(rng, length, 25)})

    def as_noted(self, game: Game, notes: Sequence[Note]) -> Setting:
        delays = enumerate((note.delay_ms for note in notes[1:]), 1)
        return Setting(events={n: _noted_pace(game, ms) for n, ms in delays})

    def vary(self, subject: Subject, rng: Random) -> Setting:
        length = len(subject.trial.steps)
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
            plan.pace = _pace(setting.options["pace"])
        plan.paces = {n: _pace(pair) for n, pair in setting.events.items()}

    def plainer(self, judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
        """A live game runs frames and a replay none, which may be all that sets them apart."""
        still = {self.name: NO_FRAMES}
        if trial.replayed and not trial.checks and failure.kind == "desync":
            if judge.game.can("timing") and not judge.failure(replace(trial, a=still)):
                yield replace(trial, b=still, replayed=False)

    def describe(self, setting: Setting) -> str:
        paces = [("every key", setting.options["pace"])] if "pace" in setting.options else []
        paces += [(f"key {n}", pace) for n, pace in sorted(setting.events.items())]
        return "; ".join(f"{plural(f, 'frame')} of {ms} ms after {key}" for key, (f, ms) in paces)
