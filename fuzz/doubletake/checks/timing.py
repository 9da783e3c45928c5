"""Frames and milliseconds between keys: on the game's virtual clock, or else real delays.

Also how fast the clocks run inside a step, for rules that stop when their time is up.
"""

from dataclasses import replace
from random import Random
from typing import Any, Iterator

from ..model.game import Game
from ..model.outcome import Failure, Outcome
from ..model.step import Pace
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from ..support.text import plural
from .base import Check, Circumstances, Judging, Part, Schedule, controls, scattered
from .plan import Plan
from .played_case import PlayedCase
from .shimmed import preload, shim_is_lacking

# All of these values are chosen by judgement, to span what real machines and players do.
# A pair is a number of frames, and the milliseconds of each.
STEADY = ([0, 0], [1, 1], [1, 16], [2, 33], [1, 250], [1, 1000])
PAUSES = ([0, 0], [1, 0], [3, 7], [12, 16], [4, 130], [2, 5000], [1, 3_600_000])
REAL_DELAYS_MS = (5, 20, 60, 150)
LONG_REAL_DELAY_MS = 1100  # Enough for a clock that counts in seconds.
TICK_MS = (5, 8, 25, 33, 50, 100)  # In real time, each tick has one frame.
DEMO_FRAME_MS = (8, 33, 100)  # For the playback of a player's demo.
HABIT_SHARE = 0.4  # Of first runs, those that have a player's pauses.
HABIT_ONE_IN, VARIED_ONE_IN = 25, 12  # Steps, of which one gets a pause.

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


class Timing(Check):
    name = "timing"
    differs = "Frames and milliseconds between keys; the clocks' speed"
    changes_screen = True
    cosmetic = True
    interrupts = False
    changes_play = True  # A key may cut a move short.

    def missing(self, game: Game) -> str | None:
        if game.real_time and not game.can("timing"):
            return "the game must offer the 'timing' capability"
        if (game.facts.ticks_are_frames or game.traits.clock_runs) and not game.records:
            return (
                "in frames of another length, keys land on other ticks: it needs a 'replay' command"
            )
        return super().missing(game)

    def parts(self, game: Game) -> dict[str, Part]:
        if not game.has_state or shim_is_lacking():
            return {}
        return {READING: Part(control=Setting({READING: None}))}

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if not game.can("timing") or rng.random() < 1 - HABIT_SHARE or game.traits.clock_runs:
            return Setting()
        return Setting(events=_pauses(game, length, HABIT_ONE_IN, rng))

    def recreate(self, game: Game, circumstances: Circumstances) -> Setting:
        delays = enumerate((note.delay_ms for note in circumstances.notes[1:]), 1)
        return Setting(events={n: _noted_pace(game, ms) for n, ms in delays})

    def schedule(self, game: Game) -> Schedule:
        if _is_held_to_playback(game):
            return Schedule(0)
        if READING not in controls(self, game):
            return Schedule(self.share)
        rotation = []
        for microseconds in READINGS:
            rotation += [Setting({READING: microseconds})] + [Setting()] * (READING_EVERY - 1)
        return Schedule(self.share, rotation)

    def trials(self, case: PlayedCase) -> Iterator[Trial]:
        rng = case.rng(self.name)
        if case.trial.demo:
            if case.number < len(DEMO_FRAME_MS):
                pace = Setting({"pace": [1, DEMO_FRAME_MS[case.number]]})
                yield replace(case.trial, b={self.name: pace})
        elif _is_held_to_playback(case.game) and (not case.number or rng.random() < self.share):
            setting = self.vary(case, rng)
            if READING in controls(self, case.game) and rng.random() < 1 / READING_EVERY:
                setting = Setting({**setting.options, READING: min(READINGS)}, setting.events)
            yield case.trial.with_setting("a", self.name, setting)

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        length = len(case.trial.steps)
        if case.game.can("timing"):
            events = _pauses(case.game, length, VARIED_ONE_IN, rng)
            pace = [1, rng.choice(TICK_MS)] if case.game.real_time else rng.choice(STEADY)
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
        """A game may hang on the false clock, if it waits by a call that the shim does not know.

        So a hang counts only if the trial also fails on the real clock.
        """
        failure = outcome.failure
        if failure and failure.kind == "hang":
            own = trial.side(failure.side).get(self.name, Setting())
            if READING in own.options:
                real = trial.with_setting(failure.side, self.name, own.without(READING))
                return judge.failure(real)
        return failure

    def describe(self, setting: Setting) -> str:
        paces = [("every step", setting.options["pace"])] if "pace" in setting.options else []
        paces += [(f"step {n}", pace) for n, pace in sorted(setting.events.items())]
        parts = [f"{plural(f, 'frame')} of {ms} ms after {key}" for key, (f, ms) in paces]
        if microseconds := setting.options.get(READING):
            parts.append(f"{microseconds / 1000:g} ms between any two readings of a clock")
        return "; ".join(parts)
