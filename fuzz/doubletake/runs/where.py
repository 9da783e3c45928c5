"""Where a run takes place: in a process of its own, or in a lane of a process that it shares.

A game that offers lanes can hold many games in one process, which saves starting a process for
each. But those games may affect each other, so a failure in a lane is always confirmed alone.
"""

from ..checks.plan import Plan
from ..drivers.connect import open_session
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..drivers.setup import Setup
from ..model.outcome import Transcript
from ..model.target import MAIN
from .ending import NOT_QUIT, conclude, noting_stops


class Where:
    """This base class has no lanes, so it gives every run a process of its own."""

    records = True  # Whether games in its lanes write recordings.

    def lane(self, plan: Plan, moving: bool) -> Session | None:
        """Returns an unused lane for the plan, or None if it needs a process of its own.

        `moving` says that the run has begun elsewhere, and is about to load a save here.
        """
        return None

    def release(self, lane: Session, plan: Plan, transcript: Transcript) -> None:
        """Takes back a lane whose run has reached its end."""


OWN_PROCESS = Where()


class SpareLanes(Where):
    """Plain processes that stay up for the many quick runs of a diagnosis."""

    def __init__(self, launcher: Launcher) -> None:
        self._launcher = launcher
        self._last_lanes: dict[bool, Session] = {}  # By the cheat, which holds for a process.

    def lane(self, plan: Plan, moving: bool) -> Session | None:
        is_usual = plan.build == MAIN and plan.folder_name == Setup.folder_name
        special = plan.args, plan.environment, plan.shimmed, plan.prelude
        if not is_usual or any(special) or plan.used_home is not None:
            return None
        last = self._last_lanes.get(plan.cheat)
        if not last or last.connection.gone or last.lane + 1 == plan.game.lanes:
            if last:
                last.close()
            last = open_session(self._launcher, plan)
        self._last_lanes[plan.cheat] = last.beside(last.lane + 1)
        return self._last_lanes[plan.cheat]

    def release(self, lane: Session, plan: Plan, transcript: Transcript) -> None:
        if not transcript.over:
            transcript.recording = lane.recording()
            with noting_stops(transcript):  # Leaving a game completes its recording.
                lane.reset(plan.seed)

    def close(self) -> None:
        for session in self._last_lanes.values():
            session.close()


class SharedProcess(Where):
    """One process for the second runs of a group of cases, which agree on its settings."""

    def __init__(self, launcher: Launcher, records: bool) -> None:
        self._launcher, self.records = launcher, records
        self._lanes: list[Session] = []

    @property
    def is_gone(self) -> bool:
        return bool(self._lanes) and self._lanes[0].connection.gone

    def lane(self, plan: Plan, moving: bool) -> Session | None:
        if moving:
            return None
        if self._lanes:
            self._lanes.append(self._lanes[0].beside(len(self._lanes)))
        else:
            self._lanes.append(open_session(self._launcher, plan))
        return self._lanes[-1]

    def quit(self, runs: list[tuple[Session, Transcript]], by_keys: bool) -> Transcript:
        """Ends the process, and completes the transcripts of the runs that are still in it.

        It returns what the process did as a whole, since a game may fail as it quits.
        """
        first, whole = self._lanes[0], Transcript()
        conclude([(first, whole)], by_keys)
        for session, transcript in runs:
            if session.connection is first.connection:
                transcript.captures, transcript.killed = whole.captures, whole.killed
                if session is first:
                    transcript.recording = whole.recording
                elif whole.unrecorded != NOT_QUIT:
                    transcript.recording = session.recording()
        return whole

    def close(self) -> None:
        if self._lanes:
            self._lanes[0].close()
