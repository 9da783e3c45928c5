"""The explorer's search ahead of its cases: many bursts side by side, each in a lane of its own.

The explorer chooses every step from the view before it, so each step needs a reply from the game.
One request steps all lanes, which is why this search does not run in the loop of `loop`.
"""

import contextlib
import itertools
from dataclasses import replace
from random import Random
from typing import Any, Callable, Sequence

from ..bots.archive import Archive
from ..bots.explorer import Explorer
from ..bots.places import Assignment, ending_of
from ..drivers.connection import Refused, Stopped
from ..model.case import Case
from ..model.game import Game
from ..model.observation import Observation
from ..model.outcome import Stop
from ..model.step import Step, Steps, press
from ..model.trial import Trial
from .lanes import Lanes

# A burst starts from what the finished ones have found, so few and short ones climb soonest. With
# 24 lanes and 400 steps, comedown's first victory takes more than twice as many steps.
MOST_LANES, BURST = 12, 40
REPLAY_COST = 0.12  # Of a step in a script, beside 1 for a step that the explorer chooses.
MOST_DISMISSALS = 12  # Keys in a row.


class _Burst:
    """One explorer, which plays on from the end of its case's prefix."""

    def __init__(self, game: Game, case: Case, rng: Random, arrival: Observation) -> None:
        self.case, self.steps = case, list[Step](case.prefix)
        short = replace(case.assignment or Assignment(), steps=BURST, more_steps=BURST)
        self._game, self._bot = game, Explorer(game, rng, replace(case, assignment=short))
        self._timeline: list[tuple[int, Sequence[int]]] = []
        self._dismissals = 0
        self.take(arrival, 0)

    def take(self, seen: Observation, before: int) -> None:
        """`seen` came of a script that began after `before` steps."""
        self._seen = seen
        for taken, marks in seen.marks:
            self._timeline.append((before + taken, marks))
            self._bot.note(marks, before + taken)

    def next_script(self) -> Steps:
        """Returns one step, or none if the burst is over."""
        if len(self.steps) >= self.case.length:
            return ()
        if self._seen.view:
            step, self._dismissals = self._bot.choose(self._seen), 0
        else:
            step = self._dismissal()
        if not step:
            return ()
        self.steps.append(step)
        return (step,)

    def _dismissal(self) -> Step | None:
        keys = self._game.target.keys.dismiss
        has_ended = self._timeline and ending_of(self._game, self._timeline[-1][1])
        if has_ended or not keys or self._dismissals == MOST_DISMISSALS:
            return None
        self._dismissals += 1
        return press(keys[(self._dismissals - 1) % len(keys)])

    def discoveries(self) -> Any:
        return self._bot.discoveries(self.steps, self._timeline)


class Exploration:
    """Adds what it finds to `archive`. New games take the seeds of `cases` in turn."""

    def __init__(
        self, game: Game, lanes: Lanes, archive: Archive, cases: Sequence[Case], rng: Random
    ) -> None:
        self.steps = 0  # Those that were chosen, and not played again.
        self.stops: list[tuple[Trial, Stop]] = []  # Crashes and hangs.
        self._game, self._lanes, self._archive, self._rng = game, lanes, archive, rng
        self._cases = itertools.cycle(cases)
        self._routes: dict[int, tuple[Case, Sequence[Step]]] = {}  # What each lane has been sent.
        self._bursts: dict[int, _Burst] = {}

    @property
    def spent(self) -> float:
        return self.steps + REPLAY_COST * self._lanes.replayed

    def run(self, budget: float, is_over: Callable[[], bool] = lambda: False) -> None:
        """Searches until `spent` has reached the budget, or the game has hung."""
        while self.spent < budget and not self._has_hung and not is_over():
            try:
                self._step_all()
            except (Stopped, Refused) as trouble:
                self._end_bursts()
                self._lanes.close()
                if isinstance(trouble, Refused) or trouble.stop:
                    self._find_stop()
                self._routes.clear()
        self._end_bursts()

    @property
    def _has_hung(self) -> bool:
        """Each further hang would take as long."""
        return bool(self.stops) and self.stops[-1][1].kind == "hang"

    def _step_all(self) -> None:
        scripts = [*map(self._next_script, range(min(MOST_LANES, self._lanes.count)))]
        self.steps += len(scripts)
        for lane, seen in enumerate(self._lanes.play(scripts)):
            if scripts[lane]:
                burst = self._bursts[lane]
                burst.take(seen, len(burst.steps) - 1)

    def _next_script(self, lane: int) -> Steps:
        if lane in self._bursts:
            if script := self._bursts[lane].next_script():
                return script
            self._archive.learn(self._bursts.pop(lane).discoveries())
        case = self._archive.direct(next(self._cases), self._rng)
        self._routes[lane] = case, case.prefix
        arrival = self._lanes.go_to(lane, case.seed, case.prefix)
        burst = self._bursts[lane] = _Burst(self._game, case, self._rng, arrival)
        self._routes[lane] = case, burst.steps
        return burst.next_script()

    def _end_bursts(self) -> None:
        for burst in self._bursts.values():
            self._archive.learn(burst.discoveries())
        self._bursts.clear()

    def _find_stop(self) -> None:
        """Plays each lane's route again, to learn which one stopped their process."""
        with contextlib.closing(self._lanes):
            for case, steps in self._routes.values():
                try:
                    self._lanes.replay(case.seed, tuple(steps))
                except Stopped as stopped:
                    if stopped.stop:
                        self.stops.append((Trial(case.seed, case.cheat, (*steps,)), stopped.stop))
                        return
                    self._lanes.close()
                except Refused:
                    break
        self._lanes.stop_using_snapshots()  # No route does it by itself.
