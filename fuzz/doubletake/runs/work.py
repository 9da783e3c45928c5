"""Counts runs, so that a budget ends at the same point however busy the machine is.

A budget is given in seconds, and each run is charged what a run of its length usually takes. The
charges were measured while shrinking bugs in comedown, in the mill and in one SDL game, on one core
of a busy cloud machine, and then rounded.
"""

import time
from dataclasses import dataclass
from typing import Iterable

from ..model.game import Game
from ..model.outcome import Stop
from ..model.step import Steps
from ..model.ticks import count_ticks

LANE_SECONDS, PROCESS_SECONDS, WINDOW_SECONDS = 0.001, 0.02, 0.1  # To start a run in each.
SCRIPTED_STEP_SECONDS, SINGLE_STEP_SECONDS, FRAME_SECONDS = 10e-6, 100e-6, 300e-6
SEARCHED_STEP_SECONDS = 70e-6
HANG_SECONDS = 1.0
# The real clock ends a budget only after this many times its seconds, as it may in a heavy game.
BACKSTOP = 3


@dataclass
class Work:
    seconds: float = 0.0  # The sum of the charges so far.

    def add_run(self, game: Game, steps: Steps, in_lane: bool, stop: Stop | None) -> None:
        if game.facts.ticks_are_frames:
            self.seconds += WINDOW_SECONDS + count_ticks(steps) * FRAME_SECONDS
        else:
            is_quick = game.scripted and not game.facts.unmodified
            length = count_ticks(steps) if game.real_time else len(steps)
            self.seconds += LANE_SECONDS if in_lane else PROCESS_SECONDS
            self.seconds += length * (SCRIPTED_STEP_SECONDS if is_quick else SINGLE_STEP_SECONDS)
        if stop and stop.kind == "hang":
            self.seconds += HANG_SECONDS

    def add_search(self, steps: float, stops: Iterable[Stop]) -> None:
        self.seconds += steps * SEARCHED_STEP_SECONDS
        self.seconds += HANG_SECONDS * sum(stop.kind == "hang" for stop in stops)


class Budget:
    def __init__(self, work: Work, seconds: float) -> None:
        self._work, self._limit = work, work.seconds + seconds
        self._deadline = time.monotonic() + BACKSTOP * seconds

    @property
    def is_spent(self) -> bool:
        return self._work.seconds >= self._limit or time.monotonic() >= self._deadline
