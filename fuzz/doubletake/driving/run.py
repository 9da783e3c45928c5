"""Plays a plan whose keys are known, and notes what the game looks like on the way."""

import contextlib
import sys
from bisect import bisect_right
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Collection, Iterator

from .launcher import Launcher
from .link import Link, Stopped
from .plan import Plan
from .process import Stop


@dataclass
class Recording:
    """What one live run showed."""

    looks: dict[int, Any] = field(default_factory=dict)  # Checkpoints or screens, by point.
    replay: Path | None = None  # The game's own file, if it is complete.
    reached: int = 0  # The last point that the run was asked to reach.
    ended: bool = False  # The game exited with 0 on the way there.
    stop: Stop | None = None
    complaint: tuple[int, str, str] | None = None  # From a check: point, summary, details.
    doubt: str = ""  # From a check: what it could not do, so that a pass proves less.
    log: str = ""


def _eventful_points(plan: Plan, looks: Collection[int]) -> list[int]:
    """In order, the points at which a run does more than add a key to its script."""
    events = (2 * count + 1 for count in (*plan.asides, *plan.actions))
    return sorted({0, *looks, *events, *(2 * count for count in plan.paces), sys.maxsize})


class Run:
    def __init__(
        self,
        launcher: Launcher,
        plan: Plan,
        points: Collection[int],
        *,
        seat: tuple[Link, int] | None = None,
        record: bool = True,
        stepwise: bool = False,
    ) -> None:
        """`seat` is a lane of a shared process. `stepwise` tells the very key of a crash."""
        self.launcher, self.plan, self.points = launcher, plan, points
        self.link, self.lane = seat or (Link(launcher, plan, plan.build), 0)
        self.recording = Recording()
        self.point = -1
        self.notes: dict[str, Any] = {}  # For a check's own use, from one event to the next.
        self._owns_link = seat is None
        self._record = record
        self._stepwise = stepwise or not self.link.game.scripted
        self._words: list[str] = []
        self._awaited: list[int] = []
        in_bulk = not self._stepwise and plan.view_radius is None
        self._eventful = _eventful_points(plan, points) if in_bulk else None

    @property
    def over(self) -> bool:
        return self.recording.ended or self.recording.stop is not None

    def advance(self, to: int) -> None:
        """Plays on to a point, or as far as the game lasts."""
        with self._noting_stops():
            while self.point < to and not self.over:
                self._skip_plain_keys(to)
                self.point += 1
                self._reach(self.point)
            self._flush()

    def _skip_plain_keys(self, to: int) -> None:
        """Gathers in one go the keys before the next point that needs attention, or before `to`."""
        if self._eventful is None:
            return
        stop = min(to, self._eventful[bisect_right(self._eventful, self.point)])
        keys, pace = self.plan.keys[max(0, self.point) // 2 : max(0, stop - 1) // 2], self.plan.pace
        self._words += [key + pace for key in keys] if pace else keys
        self.point = stop - 1

    def _reach(self, point: int) -> None:
        plan, count = self.plan, point >> 1
        if point & 1:
            if count in plan.asides or count in plan.actions:
                self._act(count)
        elif count:
            self._words.append(plan.keys[count - 1] + plan.paces.get(count, plan.pace))
            if self._stepwise or plan.view_radius is not None:
                self._flush(plan.view_radius)
        else:
            self._open()
        if point in self.points and (not plan.only_last_look or point > 2 * len(plan.keys)):
            self._words.append("?")
            self._awaited.append(point)
            if self._stepwise:
                self._flush()

    def _open(self) -> None:
        self.recording.replay = self._new_record() if self.lane else self.link.replay
        self.link.open(self.plan, self.lane, self.recording.replay)
        for action in self.plan.prelude:
            action(self)

    def _act(self, count: int) -> None:
        if count in self.plan.asides and (self._flush(0) if self._words else self.in_play()):
            self._words.append(self.plan.asides[count])
        if count in self.plan.actions or self._stepwise:
            self._flush()
        for action in self.plan.actions.get(count, ()):
            action(self)

    def _flush(self, radius: int | None = None) -> str:
        """Sends the words gathered so far, and returns the view that was asked for."""
        if not self._words:
            return ""
        script, awaited = " ".join(self._words), self._awaited
        self._words, self._awaited = [], []
        reply = self.link.play(self.lane, [script], radius)
        for point, (_, look) in zip(awaited, reply.get("checkpoints", ())):
            self.recording.looks[point] = look
        return "" if radius is None else str(reply["views"][0])

    def _new_record(self) -> Path | None:
        return self.launcher.scratch.new_path(".replay") if self._record else None

    @contextlib.contextmanager
    def _noting_stops(self) -> Iterator[None]:
        try:
            yield
        except Stopped as stopped:
            self.recording.stop, self.recording.ended = stopped.stop, stopped.stop is None
        self.recording.reached = max(self.point, 0)

    # For the checks' actions.

    def op(self, name: str, **fields: Any) -> Any:
        return self.link.op(name, self.lane, **fields)

    def press(self, script: str) -> None:
        self.link.play(self.lane, [script])

    def in_play(self) -> bool:
        return bool(self.link.view(self.lane, 0))

    def reset(self, seed: int, record: bool = True) -> None:
        self.recording.replay = self._new_record() if record else None
        self.link.reset(self.lane, seed, self.recording.replay)

    def move_to_new_process(self) -> None:
        self.close()
        build = self.plan.build if self.plan.later_build is None else self.plan.later_build
        self.link, self.lane, self._owns_link = Link(self.launcher, self.plan, build), 0, True
        self.recording.replay = self.link.replay
        self.link.open(self.plan, 0, None)

    def complain(self, summary: str, details: str = "") -> None:
        self.recording.complaint = self.recording.complaint or (self.point, summary, details)

    # For the owner.

    def finish(self) -> Recording:
        """Plays to the end, and quits unless the process is shared."""
        self.advance(2 * len(self.plan.keys) + 1)
        if self._owns_link and not self.over:
            with self._noting_stops():
                if not self.link.quit():
                    self.recording.replay = None
        self.close()
        return self.recording

    def close(self) -> None:
        if self._owns_link:
            self.recording.log = self.link.close()
