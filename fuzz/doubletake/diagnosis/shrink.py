"""Shrinks a failing trial. Passes only propose; one loop judges, and remembers its verdicts."""

import json
import time
from dataclasses import replace
from typing import Callable, Iterator

from .. import checks
from ..checks import CHECKS
from ..checks.ui_keys import UiKeys
from ..compare import Failure
from ..keys import COMPASS
from ..target import KeyMap, Keys
from ..trial import Setting, Trial

Predicate = Callable[[Trial], Failure | None]
Pass = Callable[[Trial], Iterator[Trial]]


def complexity(trial: Trial) -> tuple[int, int, bool, int]:
    """The one order of "simpler": fewer keys, fewer events, no cheat, less to read."""
    settings = [*trial.a.values(), *trial.b.values()]
    parts = sum(len(setting.events) + len(setting.options) for setting in settings)
    return checks.length(trial), parts, trial.cheat, len(json.dumps(trial.to_json()))


def _widths(count: int) -> Iterator[int]:
    while count:
        yield count
        count = (count + 1) // 2 if count > 1 else 0


def keep_few_keys(trial: Trial) -> Iterator[Trial]:
    """Many bugs need no history at all, so the shortest candidates come first."""
    count = len(trial.keys)
    for kept in (0, 1, 2, 4, 8):
        if kept < count:
            yield trial.spliced(kept, count)
            yield trial.spliced(0, count - kept)


def drop_events(trial: Trial) -> Iterator[Trial]:
    for side in "ab":
        for name, setting in trial.side(side).items():
            positions = sorted(setting.events)
            for width in _widths(len(positions)):
                for start in range(0, len(positions), width):
                    kept = positions[:start] + positions[start + width :]
                    events = {n: setting.events[n] for n in kept}
                    yield trial.with_setting(side, name, Setting(setting.options, events))


def soften_settings(trial: Trial) -> Iterator[Trial]:
    yield replace(trial, cheat=False)
    for side in "ab":
        for name, setting in trial.side(side).items():
            for softer in (*CHECKS[name].milder(setting), *CHECKS[name].smaller(setting)):
                yield trial.with_setting(side, name, softer)


class Shrinker:
    def __init__(
        self, trial: Trial, failure: Failure, fails: Predicate, keys: KeyMap, seconds: float
    ) -> None:
        self.best, self.failure = trial, failure
        self._fails = fails
        self._steps = {key: step for key, step in zip(keys.directions, COMPASS.values()) if key}
        self._asides = [" ".join(sequence) for sequence in keys.ui]
        self._deadline = time.monotonic() + seconds
        self._rejected: set[str] = set()

    @property
    def _time_left(self) -> bool:
        return time.monotonic() < self._deadline

    def consider(self, candidate: Trial) -> bool:
        if not self._time_left or complexity(candidate) >= complexity(self.best):
            return False
        name = json.dumps(candidate.to_json())
        if name in self._rejected or not (failure := self._fails(candidate)):
            self._rejected.add(name)
            return False
        self.best, self.failure = candidate, failure
        self.consider(candidate.up_to(failure.point))
        return True

    def _exhaust(self, proposals: Pass) -> None:
        while any(map(self.consider, proposals(self.best))):
            pass

    def _sweep(self, replacements: Callable[[Keys], Iterator[Keys]]) -> None:
        """Tries to replace spans of keys, widest first, and carries on from where it succeeded."""
        for width in _widths(len(self.best.keys)):
            start = 0
            while start < len(self.best.keys) and self._time_left:
                trial, stop = self.best, min(start + width, len(self.best.keys))
                options = replacements(trial.keys[start:stop])
                if not any(self.consider(trial.spliced(start, stop, keys)) for keys in options):
                    start += max(1, width // 2)

    def _straightened(self, span: Keys) -> Iterator[Keys]:
        """Direct ways to where the span's steps lead."""
        x, y = (sum(self._steps.get(key, (0, 0))[axis] for key in span) for axis in (0, 1))
        way: list[str] = []
        while (x or y) and len(way) < len(span):
            key, (dx, dy) = min(
                self._steps.items(), key=lambda step: (x - step[1][0]) ** 2 + (y - step[1][1]) ** 2
            )
            way.append(key)
            x, y = x - dx, y - dy
        yield tuple(way)
        yield tuple(reversed(way))

    def _swap_asides(self, trial: Trial) -> Iterator[Trial]:
        """A sequence of UI keys is harmless only when whole, so it is swapped, never cut."""
        for side in "ab":
            if setting := trial.side(side).get(UiKeys.name):
                for script in self._asides:
                    swapped = Setting(events=dict.fromkeys(setting.events, script))
                    candidate = trial.with_setting(side, UiKeys.name, swapped)
                    if checks.length(candidate) < checks.length(trial):
                        yield candidate

    def run(self) -> tuple[Trial, Failure]:
        self.consider(self.best.up_to(self.failure.point))
        before = None
        while before != self.best and self._time_left:
            before = self.best
            self._exhaust(keep_few_keys)
            self._exhaust(drop_events)
            self._sweep(lambda span: iter([()]))
            self._sweep(self._straightened)
            self._exhaust(soften_settings)
            self._exhaust(self._swap_asides)
        return self.best, self.failure
