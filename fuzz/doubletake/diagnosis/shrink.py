"""Shrinks a failing trial.

A *pass* only proposes candidates. One loop, `Shrinker.consider`, runs each candidate and keeps it
if it is simpler and still fails. The passes are repeated until none helps, or the budget is spent.
"""

import json
from dataclasses import replace
from typing import Callable, Iterator

from .. import checks
from ..checks import CHECKS
from ..model.game import Game
from ..model.keys import COMPASS
from ..model.outcome import Failure
from ..model.step import Step, Steps, press
from ..model.trial import Setting, Trial
from ..runs.work import Budget
from . import shrink_holds

Predicate = Callable[[Trial], Failure | None]
Pass = Callable[[Trial], Iterator[Trial]]


def complexity(trial: Trial) -> tuple[int, int, bool, tuple[int, int], int]:
    """A trial is simpler with fewer steps, then fewer events, no cheat, less held and less text."""
    settings = [*trial.a.values(), *trial.b.values()]
    parts = sum(len(setting.events) + len(setting.options) for setting in settings)
    held = shrink_holds.weight(trial.steps)
    return checks.length(trial), parts, trial.cheat, held, len(json.dumps(trial.to_json()))


def _widths(count: int) -> Iterator[int]:
    while count:
        yield count
        count = (count + 1) // 2 if count > 1 else 0


def keep_few_steps(trial: Trial) -> Iterator[Trial]:
    """Many bugs need no history at all, so the shortest candidates come first."""
    count = len(trial.steps)
    for kept in (0, 1, 2, 4, 8):
        if kept < count:
            yield trial.spliced(kept, count)
            yield trial.spliced(0, count - kept)


def drop_events(trial: Trial) -> Iterator[Trial]:
    for side, name, setting in trial.settings():
        positions = sorted(setting.events)
        for width in _widths(len(positions)):
            for start in range(0, len(positions), width):
                events = {
                    n: setting.events[n] for n in positions[:start] + positions[start + width :]
                }
                yield trial.with_setting(side, name, Setting(setting.options, events))


class Shrinker:
    def __init__(
        self,
        trial: Trial,
        failure: Failure,
        fails: Predicate,
        game: Game,
        budget: Budget,
        shortcuts: Pass = lambda trial: iter(()),
    ) -> None:
        """`shortcuts` is a pass that knows where the steps lead."""
        self.best, self.failure, self._shortcuts = trial, failure, shortcuts
        self._fails = fails
        self._game = game
        ways = zip(game.target.keys.directions, COMPASS.values())
        self._ways: dict[Step, tuple[int, int]] = {press(key): way for key, way in ways if key}
        self._budget, self._least = budget, complexity(trial)
        self._rejected: set[str] = set()

    def _splits_combo(self, trial: Trial) -> bool:
        keys = self._game.target.keys
        return bool(keys.combos) and shrink_holds.splits_combo(trial.steps, keys)

    def consider(self, candidate: Trial) -> bool:
        if self._budget.is_spent or (own := complexity(candidate)) >= self._least:
            return False
        if self._splits_combo(candidate) and not self._splits_combo(self.best):
            return False
        name = json.dumps(candidate.to_json())
        if name in self._rejected or not (failure := self._fails(candidate)):
            self._rejected.add(name)
            return False
        self.best, self.failure, self._least = candidate, failure, own
        self.consider(candidate.up_to(failure.moment.steps))
        return True

    def _exhaust(self, proposals: Pass) -> None:
        while not self._budget.is_spent and any(map(self.consider, proposals(self.best))):
            pass

    def _sweep(self, replacements: Callable[[Steps], Iterator[Steps]]) -> None:
        """Tries to replace spans of steps, widest first, and carries on from where it succeeded."""
        for width in _widths(len(self.best.steps)):
            start = 0
            while start < len(self.best.steps) and not self._budget.is_spent:
                trial, stop = self.best, min(start + width, len(self.best.steps))
                options = replacements(trial.steps[start:stop])
                if not any(self.consider(trial.spliced(start, stop, new)) for new in options):
                    start += max(1, width // 2)

    def _straightened(self, span: Steps) -> Iterator[Steps]:
        """Yields direct ways to where the span's steps lead."""
        x, y = (sum(self._ways.get(step, (0, 0))[axis] for step in span) for axis in (0, 1))
        way: list[Step] = []
        while (x or y) and len(way) < len(span):
            step, (dx, dy) = min(
                self._ways.items(), key=lambda item: (x - item[1][0]) ** 2 + (y - item[1][1]) ** 2
            )
            way.append(step)
            x, y = x - dx, y - dy
        yield tuple(way)
        yield tuple(reversed(way))

    def _soften(self, trial: Trial) -> Iterator[Trial]:
        yield replace(trial, cheat=False)
        source = checks.isolated_source(trial)
        for side, name, setting in trial.settings():
            if source and name == source.check:  # Without these settings it is flaky again.
                continue
            check = CHECKS[name]
            for softer in (*check.milder(setting), *check.smaller(self._game, setting)):
                yield trial.with_setting(side, name, softer)

    def run(self) -> tuple[Trial, Failure]:
        self.consider(self.best.up_to(self.failure.moment.steps))
        before = None
        while before != self.best and not self._budget.is_spent:
            before = self.best
            self._exhaust(keep_few_steps)
            self._exhaust(shrink_holds.keep_last_holds)
            self._exhaust(drop_events)
            self._exhaust(self._shortcuts)
            self._exhaust(shrink_holds.drop_controls)
            self._sweep(lambda span: iter([()]))
            if self._game.real_time:
                self._sweep(shrink_holds.merged)
                self._sweep(shrink_holds.lighter)
            else:
                self._sweep(self._straightened)
            self._exhaust(self._soften)
        return self.best, self.failure
