"""Finds the first point at which the whole state differs, and what differs there."""

import contextlib
import itertools
import re
from dataclasses import dataclass, field
from typing import Any

from ..checks import plan_side
from ..compare import step_of
from ..driving import replays
from ..driving.launcher import Launcher
from ..driving.link import Refused, Stopped
from ..driving.run import Recording, Run
from ..lab import Lab
from ..trial import Trial
from .diff import Difference, differences

MAX_DIFFERENCES = 5000


@dataclass
class Snapshot:
    """One side at one point. Whatever the game cannot tell is None."""

    look: Any = None
    state: Any = None
    draws: list[Any] | None = None  # Since the point before.
    screen: Any = None


@dataclass(frozen=True)
class Divergence:
    point: int
    a: Snapshot
    b: Snapshot
    fields: list[Difference] = field(default_factory=list)

    @property
    def sections(self) -> set[str]:
        """The top-level parts of the state that differ."""
        return {re.split(r"[.[]", difference.path)[0] for difference in self.fields}

    @property
    def hidden(self) -> bool:
        """Whether the checkpoints differ although the dumps agree."""
        return bool(self.fields) and self.a.state is not None and self.a.state == self.b.state

    def first_differing_draw(self) -> int | None:
        if self.a.draws is None or self.b.draws is None:
            return None
        a, b = self.a.draws, self.b.draws
        for index, (x, y) in enumerate(itertools.zip_longest(a, b)):
            if _essence(x) != _essence(y) or _swapped(a[index : index + 2], b[index : index + 2]):
                return index
        return None


def _swapped(a: list[Any], b: list[Any]) -> bool:
    """Whether two lines drew in the other order, so that each got the other's number."""
    lines = [[draw.get("line") for draw in side] for side in (a, b)]
    return lines[0] != lines[1] and lines[0] == lines[1][::-1]


def _essence(draw: Any) -> Any:
    # Not the line: two builds may number them differently.
    return draw and (draw.get("function"), draw.get("value"))


def _compare(a: Snapshot, b: Snapshot) -> list[Difference]:
    def without_step(look: Any) -> Any:
        return {name: value for name, value in look.items() if name != "step"}

    found: list[Difference] = []
    if a.state is not None and b.state is not None:
        found = list(itertools.islice(differences(a.state, b.state), MAX_DIFFERENCES))
    if not found and a.look and b.look:
        found = list(differences(without_step(a.look), without_step(b.look)))
    return found


class Microscope:
    """Takes snapshots of a trial. Each comes from a run of its own, as looking may disturb."""

    def __init__(
        self, lab: Lab, launcher: Launcher, trial: Trial, until: int | None = None
    ) -> None:
        self._lab, self._launcher, self._trial = lab, launcher, trial
        self.points = [point for point in trial.points() if until is None or point <= until]
        self._seen: dict[int, Divergence] = {}
        self._recording: Recording | None = None
        if trial.replayed:
            self._recording = lab.play(launcher, trial, "a")

    def _before(self, point: int) -> int | None:
        index = self.points.index(point)
        return self.points[index - 1] if index else None

    def _live(self, side: str, point: int) -> Snapshot:
        plan, snapshot = plan_side(self._lab.game, self._trial, side), Snapshot()
        before = self._before(point)
        with contextlib.closing(Run(self._launcher, plan, frozenset(self.points))) as run:
            with contextlib.suppress(Stopped, Refused):
                run.advance(before or 0)
                traced = run.link if before is not None and run.link.game.can("trace") else None
                if traced and not run.over:
                    run.op("trace")
                run.advance(point)
                if not run.over:
                    self._examine(run, snapshot, traced is run.link)
        return snapshot

    def _examine(self, run: Run, snapshot: Snapshot, traced: bool) -> None:
        game = run.link.game
        if traced:
            snapshot.draws = run.op("trace")["draws"]
        snapshot.look = run.link.play(run.lane, ["?"])["checkpoints"][0][1]
        if game.can("dump"):
            snapshot.state = run.op("dump")["state"]
        if game.can("screen"):
            snapshot.screen = run.op("screen")
        elif screen := run.link.screen:
            snapshot.screen = {
                "width": screen.width,
                "height": screen.height,
                "cells": screen.cells,
            }

    def _replayed(self, recording: Recording, point: int) -> Snapshot:
        step = step_of(recording.looks.get(point))
        if step is None or not recording.replay:
            return Snapshot()
        plan = plan_side(self._lab.game, self._trial, "b")
        told = replays.inspect(self._launcher, plan, recording.replay, step)
        stepped = step != step_of(recording.looks.get(self._before(point) or 0))
        draws = told.get("draws") if stepped or "draws" not in told else []
        return Snapshot(None, told.get("state"), draws, told.get("screen"))

    def at(self, point: int) -> Divergence:
        if point not in self._seen:
            a = self._live("a", point)
            recording = self._recording
            b = self._replayed(recording, point) if recording else self._live("b", point)
            self._seen[point] = Divergence(point, a, b, _compare(a, b))
        return self._seen[point]

    def _from_checkpoints(self, seen: Divergence) -> Divergence:
        """Without dumps, the values that a replay's verdict gives in clear."""
        if seen.fields or not self._recording or not self._recording.replay:
            return seen
        plan = plan_side(self._lab.game, self._trial, "b")
        verdict = replays.verify(self._launcher, plan, self._recording.replay).details
        mismatch = verdict.get("mismatch") or {
            "expected": seen.a.look,
            "actual": verdict.get("last"),
        }
        looks = mismatch.get("expected"), mismatch.get("actual")
        found = list(differences(*looks)) if all(looks) else []
        return Divergence(seen.point, seen.a, seen.b, found)

    def locate(self, noticed: int) -> Divergence:
        """The start of the difference that was noticed at a point, which may be long before."""
        high = max(i for i, point in enumerate(self.points) if point <= noticed)
        if not self._lab.game.can("dump") or not self.at(self.points[high]).fields:
            return self._from_checkpoints(self.at(self.points[high]))
        # It is usually recent, so the search gallops back before it bisects.
        stride, low = 1, high - 1
        while low >= 0 and self.at(self.points[low]).fields:
            high, stride = low, stride * 2
            low = max(-1, high - stride)
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self.at(self.points[middle]).fields else (middle, high)
        return self.at(self.points[high])

    def lasts(self, point: int) -> bool | None:
        """Whether the sides still differ at the end; None if that cannot be told."""
        if point // 2 >= len(self._trial.keys):
            return None
        end = self.at(self.points[-1])
        comparable = (end.a.look and end.b.look) or (end.a.state and end.b.state)
        return bool(end.fields) if comparable else None
