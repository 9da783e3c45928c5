"""Takes any lane of a ported game to the end of a route: by the nearest snapshot, then by steps.

`returning` does this for the one game of a process. Here many games share a process, and their
routes begin on many seeds, so a snapshot is known by its seed and by the text of its steps.
"""

from typing import NamedTuple

from ..drivers.connect import open_session
from ..drivers.connection import Refused
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..drivers.snapshots import Snapshots, snapshots_of
from ..model.game import Game
from ..model.observation import Observation, Timeline
from ..model.script import spell
from ..model.step import Script, Steps

# A snapshot is taken this far before a route's end, since later visits may stop a little short.
STEPS_BEFORE_END = 30
RECENT_CHANGES = 32  # Of the marks. A snapshot remembers only these.
RESTART_COST = 2000  # In steps of a script.


class _Snapshot(NamedTuple):
    slot: int
    depth: int
    timeline: Timeline


class Lanes:
    """Any call may raise Stopped or Refused. After `close`, the next starts another process."""

    def __init__(self, launcher: Launcher, game: Game, cheat: bool, radius: int) -> None:
        self.replayed = 0  # Steps, and what restores and restarts are worth in steps.
        self._launcher, self._game, self._cheat, self._radius = launcher, game, cheat, radius
        self._snapshots = snapshots_of(game, launcher.new_folder())
        # Lane 0 is always recorded, which takes time, so it rests if there are others.
        self._first = min(1, game.cases_at_once - 1)
        self.count = game.cases_at_once - self._first
        self._sessions: dict[int, Session] = {}
        self._process: Session | None = None
        self._kept: dict[str, _Snapshot] = {}  # The one that was used longest ago comes first.

    def close(self) -> None:
        if self._process:
            self._process.close()
        self._process = None
        self._sessions.clear()
        if not self._snapshots.outlast_process:
            self._kept.clear()

    def stop_using_snapshots(self) -> None:
        self._snapshots = Snapshots()
        self._kept.clear()

    def play(self, scripts: list[Script]) -> list[Observation]:
        """Plays one script in each lane, from the first on."""
        return self._sessions[0].apply_each(scripts, self._radius, marks=True)

    def _begin(self, lane: int, seed: int) -> Session:
        setup = Setup(self._game, seed, self._cheat, compared=False)
        if lane in self._sessions and self._game.can("reset"):
            self._sessions[lane].reset(seed)
            return self._sessions[lane]
        if lane in self._sessions:
            self.close()
        if not self._process:
            self.replayed += RESTART_COST
            self._process = open_session(self._launcher, setup)
        session = self._process.beside(self._first + lane) if self._first else self._process
        self._sessions[lane] = session
        session.begin(setup)
        return session

    def replay(self, seed: int, steps: Steps) -> Timeline:
        """Plays a route from its start in the first lane, and returns all changes of its marks."""
        session = self._begin(0, seed)
        self.replayed += len(steps)
        seen = session.apply(steps, self._radius, marks=True)
        session.ask("hello")  # A game may answer its last key, and then crash.
        return seen.marks

    def _name(self, lane: int, seed: int, steps: Steps) -> str:
        """The name of a route begins with the name of each start of that route."""
        return f"{'' if self._snapshots.are_shared else lane}/{seed} {spell(steps)} "

    def _restore(self, lane: int, seed: int, steps: Steps) -> _Snapshot | None:
        """It leaves at least one step to play, so that the game reports its view."""
        name = self._name(lane, seed, steps[:-1])
        if not (nearest := max(filter(name.startswith, self._kept), key=len, default=None)):
            return None
        session = self._sessions.get(lane) or self._begin(lane, seed)
        snapshot = self._kept[nearest] = self._kept.pop(nearest)
        self.replayed += self._snapshots.cost
        try:
            self._snapshots.restore(session, snapshot.slot)
        except Refused:
            self.stop_using_snapshots()
            return None
        return snapshot

    def _keep(self, session: Session, name: str, depth: int, timeline: Timeline) -> None:
        slot = len(self._kept)
        if slot >= self._snapshots.slots:
            slot = self._kept.pop(next(iter(self._kept))).slot
        try:
            self._snapshots.take(session, slot)
            self._kept[name] = _Snapshot(slot, depth, timeline)
        except Refused:
            self.stop_using_snapshots()

    def _play_on(self, session: Session, steps: Steps, done: int, past: Timeline) -> Observation:
        self.replayed += len(steps) - done
        seen = session.apply(steps[done:], self._radius, marks=True)
        # A game reports its marks when they differ from its last report, maybe of another route.
        changes = seen.marks or [(len(steps) - done, session.ask("marks")["marks"])]
        seen.marks = [*past, *((done + n, marks) for n, marks in changes)][-RECENT_CHANGES:]
        return seen

    def go_to(self, lane: int, seed: int, steps: Steps) -> Observation:
        """Returns the view at the end of the steps, and the last changes of the marks."""
        nearest = self._restore(lane, seed, steps)
        session = self._sessions[lane] if nearest else self._begin(lane, seed)
        if not steps:
            return Observation(session.view(self._radius))
        _, done, timeline = nearest or (0, 0, ())
        depth = len(steps) - STEPS_BEFORE_END
        if self._snapshots.slots and depth - done > self._snapshots.cost:
            seen = self._play_on(session, steps[:depth], done, timeline)
            done, timeline = depth, seen.marks
            if seen.view:  # A save may not hold an open prompt.
                self._keep(session, self._name(lane, seed, steps[:depth]), depth, timeline)
        return self._play_on(session, steps, done, timeline)
