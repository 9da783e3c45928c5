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
from ..bots.places import Assignment, Focus, ending_of
from ..drivers.connection import Refused, Stopped
from ..model.case import Case
from ..model.game import Game
from ..model.observation import Observation, state_of
from ..model.outcome import Stop
from ..model.step import LOOK, Script, Step, press, presses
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
        self._extra = {*presses(game.target.keys.extra)}
        self._note(arrival, 0)

    def take(self, seen: Observation) -> None:
        """Takes what came of its last script. A key that did nothing is left out of the route."""
        states = [*map(state_of, seen.checkpoints)]
        if states and states[0] == states[1] and seen.view == self._seen.view and not seen.marks:
            self.steps.pop()
            self._bot.take_back()
        else:
            self._note(seen, len(self.steps) - 1)

    def _note(self, seen: Observation, before: int) -> None:
        self._seen = seen
        for taken, marks in seen.marks:
            self._timeline.append((before + taken, marks))
            self._bot.note(marks, before + taken)

    @property
    def marks(self) -> Sequence[int]:
        return self._timeline[-1][1] if self._timeline else ()

    def next_script(self) -> Script:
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
        return (LOOK, step, LOOK) if step in self._extra else (step,)

    def _dismissal(self) -> Step | None:
        keys = self._game.target.keys.dismiss
        if ending_of(self._game, self.marks) or not keys or self._dismissals == MOST_DISMISSALS:
            return None
        self._dismissals += 1
        return press(keys[(self._dismissals - 1) % len(keys)])

    def discoveries(self) -> Any:
        return self._bot.discoveries(self.steps, self._timeline)


class Exploration:
    """Adds what it finds to `archive`. New games take the seeds of `cases` in turn."""

    def __init__(
        self,
        game: Game,
        lanes: Lanes,
        archive: Archive,
        cases: Sequence[Case],
        rng: Random,
        focus: Focus | None = None,
    ) -> None:
        self.steps = 0  # Those that were chosen, and not played again.
        self.stops: list[tuple[Trial, Stop]] = []  # Crashes and hangs.
        self.ends: list[tuple[Sequence[Step], Sequence[int]]] = []  # Each burst's route and marks.
        self._replayed_before = lanes.replayed
        self._game, self._lanes, self._archive, self._rng = game, lanes, archive, rng
        self._cases, self._focus = itertools.cycle(cases), focus
        self._routes: dict[int, tuple[Case, Sequence[Step]]] = {}  # What each lane has been sent.
        self._bursts: dict[int, _Burst] = {}

    @property
    def spent(self) -> float:
        return self.steps + REPLAY_COST * (self._lanes.replayed - self._replayed_before)

    def run(self, budget: float, is_over: Callable[[], bool] = lambda: False) -> None:
        """Searches until `spent` has reached the budget, or the game has hung."""
        while self.spent < budget and not self.has_hung and not is_over():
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
    def has_hung(self) -> bool:
        """Each further hang would take as long."""
        return bool(self.stops) and self.stops[-1][1].kind == "hang"

    def _step_all(self) -> None:
        scripts = [*map(self._next_script, range(min(MOST_LANES, self._lanes.count)))]
        self.steps += len(scripts)
        for lane, seen in enumerate(self._lanes.play(scripts)):
            if scripts[lane]:
                self._bursts[lane].take(seen)

    def _next_script(self, lane: int) -> Script:
        if lane in self._bursts:
            if script := self._bursts[lane].next_script():
                return script
            self._end_burst(lane)
        case = self._archive.direct(next(self._cases), self._rng, self._focus)
        self._routes[lane] = case, case.prefix
        arrival = self._lanes.go_to(lane, case.seed, case.prefix)
        burst = self._bursts[lane] = _Burst(self._game, case, self._rng, arrival)
        self._routes[lane] = case, burst.steps
        return burst.next_script()

    def _end_burst(self, lane: int) -> None:
        burst = self._bursts.pop(lane)
        self._archive.learn(burst.discoveries())
        self.ends.append((burst.steps, burst.marks))

    def _end_bursts(self) -> None:
        for lane in [*self._bursts]:
            self._end_burst(lane)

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
