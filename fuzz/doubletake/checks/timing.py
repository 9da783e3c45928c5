"""Frames and milliseconds between keys: on the game's virtual clock, or else real delays.

Also how fast the clocks run inside a step, for rules that stop when their time is up.
"""

from dataclasses import replace
from random import Random
from typing import Any, Iterator, Sequence

from ..model.case import Case
from ..model.game import Game
from ..model.note import Note
from ..model.outcome import Failure, Outcome
from ..model.step import Pace
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from ..support.text import plural
from .base import Judging, scattered
from .plan import Plan
from .shimmed import Steadied, preload, shim_is_lacking
from .subject import Subject

# Frames, and the milliseconds of each.
STEADY = ([0, 0], [1, 1], [1, 16], [2, 33], [1, 250], [1, 1000])
PAUSES = ([0, 0], [1, 0], [3, 7], [12, 16], [4, 130], [2, 5000], [1, 3_600_000])
REAL_DELAYS_MS = (5, 20, 60, 150)
LONG_REAL_DELAY_MS = 1100  # Enough for a clock that counts in seconds.
TICK_MS = (5, 8, 25, 33, 50, 100)  # In real time, each tick has one frame.
MANY_FRAMES = [7, 16]
NO_FRAMES = Setting({"pace": [0, 0]})

# How many microseconds each reading of a clock takes. See remote/shim/vary/clock_speed.c.
READING = "reading"
READINGS = (100_000, 5000, 300)
READING_EVERY = 3  # Processes.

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


def _is_held_to_playback(game: Game) -> bool:
    """Other pauses may rightly make another game, as when a key interrupts a roguelike's travel."""
    return game.facts.playback_observed and game.records


class Timing(Steadied):
    name = "timing"
    differs = "Frames and milliseconds between keys; the clocks' speed"
    shows = True
    cosmetic = True
    interrupts = False
    steady = {READING: 20}
    sways = tuple((READING, microseconds) for microseconds in READINGS)

    def missing(self, game: Game) -> str | None:
        if game.real_time and not game.can("timing"):
            return "the game must offer the 'timing' capability"
        if (game.facts.ticks_are_frames or game.traits.clock_runs) and not game.records:
            return (
                "in frames of another length, keys land on other ticks: it needs a 'replay' command"
            )
        return super().missing(game)

    def _paces_clocks(self, game: Game) -> bool:
        return game.has_state and not shim_is_lacking() and READING not in self.gaps(game)

    def controls(self, game: Game) -> dict[str, Setting]:
        return {READING: Setting({READING: None})} if self._paces_clocks(game) else {}

    def can_steady(self, judge: Judging) -> bool:
        game = judge.game
        if game.facts.ticks_are_frames:
            return False
        return super().can_steady(judge) and self._paces_clocks(game)

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if not game.can("timing") or rng.random() < 0.6 or game.traits.clock_runs:
            return Setting()
        return Setting(events=_pauses(game, length, 25, rng))

    def mixes(self, game: Game) -> bool:
        return not _is_held_to_playback(game)

    def dealt(self, game: Game, serial: int) -> Setting:
        turn, rest = divmod(serial, READING_EVERY)
        if rest or _is_held_to_playback(game) or not self._paces_clocks(game):
            return Setting()
        return Setting({READING: READINGS[turn % len(READINGS)]})

    def own_trials(self, subject: Subject, case: Case) -> Iterator[Trial]:
        rng = case.rng(self.name)
        if _is_held_to_playback(subject.game) and (not subject.number or rng.random() < self.share):
            setting = self.vary(subject, rng)
            if self._paces_clocks(subject.game) and rng.random() < 1 / READING_EVERY:
                setting = Setting({**setting.options, READING: min(READINGS)}, setting.events)
            yield subject.trial.with_setting("a", self.name, setting)

    def attempts(self, subject: Subject) -> Iterator[Trial]:
        yield from super().attempts(subject)
        played = subject.trial
        for serial in range(len(READINGS) * READING_EVERY):
            if setting := self.dealt(subject.game, serial):
                yield replace(played, b={**played.a, self.name: setting}, replayed=False)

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
        preload(plan, {name: setting.options[name] for name in setting.options.keys() & {READING}})

    def review(self, judge: Judging, trial: Trial, outcome: Outcome) -> Failure | None:
        """A wait for a time on the false clock, by a call that the shim does not know, is long."""
        failure = outcome.failure
        if failure and failure.kind == "hang":
            own = trial.side(failure.side).get(self.name, Setting())
            if READING in own.options:
                options = {name: value for name, value in own.options.items() if name != READING}
                real = trial.with_setting(failure.side, self.name, Setting(options, own.events))
                return judge.failure(real)
        return failure

    def may_rightly_differ(self, judge: Judging, trial: Trial) -> bool:
        """A key may cut a move short, so long as each run's own recording brings it back."""
        if not judge.game.records:
            return False
        own = judge.outcome(replace(trial, a=trial.b, b={}, replayed=True))
        return not (own.failure or own.shortfall)

    def plainer(self, judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
        """A live game runs frames and a replay none, which may be all that sets them apart."""
        still = {self.name: NO_FRAMES}
        if judge.game.real_time:  # There, every tick has a frame, and the replay is the plainer.
            if self.name in trial.checks and judge.game.records and failure.kind == "desync":
                yield replace(trial, a={}, b={}, replayed=True)
        elif trial.replayed and not trial.checks and failure.kind == "desync":
            if judge.game.can("timing") and not judge.failure(replace(trial, a=still)):
                yield replace(trial, b=still, replayed=False)

    def extremes(self, game: Game) -> Iterator[Setting]:
        """A menu, a redraw and an earlier game all add frames, and a replay has none."""
        if game.can("timing") and not game.real_time:
            yield Setting({"pace": MANY_FRAMES})

    def describe(self, setting: Setting) -> str:
        paces = [("every key", setting.options["pace"])] if "pace" in setting.options else []
        paces += [(f"key {n}", pace) for n, pace in sorted(setting.events.items())]
        parts = [f"{plural(f, 'frame')} of {ms} ms after {key}" for key, (f, ms) in paces]
        if microseconds := setting.options.get(READING):
            parts.append(f"{microseconds / 1000:g} ms between any two readings of a clock")
        return "; ".join(parts)
