"""Frames and milliseconds between keys: on the game's virtual clock, or else real delays."""

from dataclasses import replace
from random import Random
from typing import Any, Iterator, Sequence

from ..model.case import Case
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
TICK_MS = (5, 8, 25, 33, 50, 100)  # In real time, each tick has one frame.
NO_FRAMES = Setting({"pace": [0, 0]})

# For a player's noted delays.
FRAME_MS = 16
MAX_FRAMES = 120  # A longer pause is made of longer frames.
MAX_DELAY_MS = 3_600_000
MAX_REAL_DELAY_MS = 250


def _pace(pair: Any) -> Pace:
    return Pace(int(pair[0]), int(pair[1]))


def _pauses(game: Game, length: int, one_in: int, rng: Random) -> dict[int, list[int]]:
    choices = [[1, ms] for ms in TICK_MS] if game.real_time else PAUSES
    return {n + 1: rng.choice(choices) for n in scattered(rng, length, one_in)}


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

    def missing(self, game: Game) -> str | None:
        if game.real_time and not game.can("timing"):
            return "the game must offer the 'timing' capability"
        if game.filmed and not game.records:
            return (
                "in frames of another length, keys land on other ticks: it needs a 'replay' command"
            )
        return super().missing(game)

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if not game.can("timing") or rng.random() < 0.6:
            return Setting()
        return Setting(events=_pauses(game, length, 25, rng))

    def mixes(self, game: Game) -> bool:
        return not game.filmed

    def own_trials(self, subject: Subject, case: Case) -> Iterator[Trial]:
        """In a window, another pace makes another game, so that is held to its own recording."""
        rng = case.rng(self.name)
        if subject.game.filmed and (not subject.number or rng.random() < self.share):
            played = subject.trial
            yield played.with_setting("a", self.name, self.vary(subject, rng))

    def for_playback(self, game: Game) -> Iterator[Setting]:
        return (Setting({"pace": [1, ms]}) for ms in TICK_MS[1::2])

    def as_noted(self, game: Game, notes: Sequence[Note]) -> Setting:
        delays = enumerate((note.delay_ms for note in notes[1:]), 1)
        return Setting(events={n: _noted_pace(game, ms) for n, ms in delays})

    def vary(self, subject: Subject, rng: Random) -> Setting:
        length = len(subject.trial.steps)
        if subject.game.can("timing"):
            events = _pauses(subject.game, length, 12, rng)
            pace = [1, rng.choice(TICK_MS)] if subject.game.real_time else rng.choice(STEADY)
            return Setting({"pace": pace}, events)
        events = {rng.randint(1, length or 1): [1, ms] for ms in REAL_DELAYS_MS}
        if rng.random() < 0.1:
            events[rng.randint(1, length or 1)] = [1, LONG_REAL_DELAY_MS]
        return Setting({}, events)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "pace" in setting.options:
            if not plan.game.can("timing"):
                raise Unavailable("the game no longer offers the 'timing' capability.")
            plan.pace = _pace(setting.options["pace"])
            plan.frame_ms = plan.pace.ms
        plan.paces = {n: _pace(pair) for n, pair in setting.events.items()}

    def plainer(self, judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
        """A live game runs frames and a replay none, which may be all that sets them apart."""
        still = {self.name: NO_FRAMES}
        if judge.game.real_time:  # There, every tick has a frame, and the replay is the plainer.
            if self.name in trial.checks and judge.game.records and failure.kind == "desync":
                yield replace(trial, a={}, b={}, replayed=True)
        elif trial.replayed and not trial.checks and failure.kind == "desync":
            if judge.game.can("timing") and not judge.failure(replace(trial, a=still)):
                yield replace(trial, b=still, replayed=False)

    def describe(self, setting: Setting) -> str:
        paces = [("every key", setting.options["pace"])] if "pace" in setting.options else []
        paces += [(f"key {n}", pace) for n, pace in sorted(setting.events.items())]
        return "; ".join(f"{plural(f, 'frame')} of {ms} ms after {key}" for key, (f, ms) in paces)
