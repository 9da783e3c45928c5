"""Plays a plan whose steps are known, and notes what the game shows on the way."""

import contextlib
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import Any, Collection, Iterator

from ..checks.plan import Plan
from ..drivers import endings
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session, open_session
from ..model.moment import START, Moment
from ..model.observation import Observation
from ..model.outcome import Transcript
from ..model.step import LOOK, Look, Step, paced
from .spare_lanes import SpareLanes

NOT_QUIT = "the game did not quit, so its recording could not be replayed"
NOT_WRITTEN = "the game wrote no recording where 'reset' asked for one"
_UNBORN = Moment(-1, late=True)


@contextlib.contextmanager
def noting_stops(*transcripts: Transcript) -> Iterator[None]:
    try:
        yield
    except Stopped as stopped:
        for transcript in transcripts:
            transcript.stop, transcript.ended = stopped.stop, not stopped.stop
    except Refused as refusal:
        for transcript in transcripts:
            transcript.refusal = str(refusal)


def conclude(seats: list[tuple[Session, Transcript]], quit: bool = True) -> None:
    """Ends a process whose games have been played, and notes their recordings."""
    session, first = seats[0]
    complete = first.ended
    if quit and not first.over:
        with noting_stops(*(transcript for _, transcript in seats)):
            complete = session.quit()
    log = session.close()
    reported = endings.reported(log)
    for session, transcript in seats:
        transcript.log, transcript.stop = log, transcript.stop or reported
        transcript.recording = session.recording() if complete else None
        if not transcript.recording:
            transcript.unrecorded = NOT_WRITTEN if complete else NOT_QUIT
        transcript.film = session.film()


class Run:
    def __init__(
        self,
        launcher: Launcher,
        plan: Plan,
        looks: Collection[Moment],
        *,
        seat: Session | None = None,
        spare: SpareLanes | None = None,
        record: bool = True,
        stepwise: bool = False,
    ) -> None:
        """`seat` is a lane of a shared process. `stepwise` tells the very step of a crash."""
        self.launcher, self.plan = launcher, plan
        self._spare, self._record = spare, record
        self._seat = seat or (spare.take(plan) if spare else None)
        self.session = self._seat or open_session(launcher, plan)
        self.transcript = Transcript(undone=dict(plan.owed))
        self.notes: dict[str, Any] = {}
        self._end = Moment(len(plan.steps), late=True)
        self._looks = {self._end} & {*looks} if plan.only_last_look else looks
        game = self.session.game
        self._stepwise = stepwise or not game.scripted
        self._steps = (
            [paced(step, plan.pace) for step in plan.steps] if plan.pace else [*plan.steps]
        )
        for n in (n for n in plan.paces if 0 < n <= len(plan.steps)):
            self._steps[n - 1] = paced(plan.steps[n - 1], plan.paces[n])
        self._moment = _UNBORN
        self._script: list[Step | Look] = []  # Gathered, and not yet sent...
        self._awaited: list[Moment] = []  # ...and the moments of its looks.
        watches_alone = game.can("watch") and not game.real_time
        self._one_by_one = self._stepwise or (plan.view_radius is not None and not watches_alone)
        self._radius = None if self._one_by_one else plan.view_radius  # Of all its scripts.
        # Between these moments, steps are only added to the script.
        eventful = {START, self._end, *self._looks}
        eventful.update(Moment(n, late=True) for n in (*plan.asides, *plan.actions))
        eventful.update(map(Moment, range(len(plan.steps) + 1)) if self._one_by_one else ())
        self._eventful = sorted(eventful)

    def advance(self, to: Moment) -> None:
        """Plays on to a moment, or as far as the game lasts."""
        to = min(to, self._end)
        if self.transcript.over:
            return
        with noting_stops(self.transcript):
            while self._moment < to:
                self._reach(min(to, self._eventful[bisect_right(self._eventful, self._moment)]))
            self._send()
        # The game stopped before the first look that did not come back.
        self.transcript.reached = next(iter(self._awaited), max(START, self._moment))

    def _reach(self, moment: Moment) -> None:
        self._script += self._steps[max(0, self._moment.steps) : moment.steps]
        self._moment = moment
        if moment.late:
            self._act(moment.steps)
        elif moment == START:
            self.session.begin(self.plan, self._new_recording() if self.session.lane else None)
            for action in self.plan.prelude:
                action(self)
        elif self._one_by_one:
            self._send(self.plan.view_radius)
        if moment in self._looks:
            self._script.append(LOOK)
            self._awaited.append(moment)
            if self._stepwise:
                self._send()

    def _act(self, count: int) -> None:
        if count in self.plan.asides:
            if self._send(0).view if self._script else self.session.in_play():
                check, steps = self.plan.asides[count]
                self._script += steps
                self.transcript.undone.pop(check, None)
        if count in self.plan.actions or self._stepwise:
            self._send()
        for action in self.plan.actions.get(count, ()):
            action(self)

    def _send(self, radius: int | None = None) -> Observation:
        script, self._script = self._script, []
        radius = radius if self._radius is None else self._radius
        try:
            seen = self.session.apply(script, radius) if script else Observation()
        except Stopped as stopped:
            for seen in stopped.seen:
                self._keep(seen)
            if not stopped.seen:  # Nothing tells how far it came.
                self._awaited = []
            raise
        self._keep(seen)
        self.transcript.answered = max(0, self._moment.steps)
        return seen

    def _keep(self, seen: Observation) -> None:
        self.transcript.checkpoints.update(zip(self._awaited, seen.checkpoints))
        del self._awaited[: len(seen.checkpoints)]

    def _new_recording(self) -> Path | None:
        return self.launcher.new_recording(self.session.target) if self._record else None

    # What a check's actions may do.

    def reset(self, seed: int, record: bool = True) -> None:
        self.session.reset(seed, self._new_recording() if record else None)

    def move_to_new_process(self) -> None:
        self.close()
        later = self.plan.later_build
        setup = self.plan if later is None else replace(self.plan, build=later)
        self._seat = self._spare.take(setup) if self._spare else None
        earlier, self.session = self.session, self._seat or open_session(self.launcher, setup)
        self.session.begin(setup)
        self.session.follow(earlier)

    def complain(self, summary: str, details: str = "") -> None:
        self.transcript.complaint = self.transcript.complaint or (self._moment, summary, details)

    # For the owner.

    @property
    def is_seated(self) -> bool:
        """Whether it is in a shared process, which is then for the owner to conclude."""
        return self.session is self._seat

    def finish(self, first: Transcript | None = None) -> Transcript:
        """Plays to the end. A second run is held to ending as the `first` did."""
        if first and first.ended:
            self.advance(Moment(max(0, first.answered - 1)))
        self.advance(self._end)
        if first and first.ended and not self.transcript.over:
            with noting_stops(self.transcript):  # It may have answered, and then exited.
                self.session.apply(self.plan.steps[-1:])
        if not self.is_seated:
            conclude([(self.session, self.transcript)], not first or first.unrecorded != NOT_QUIT)
        elif self._spare and not self.transcript.over:
            self.transcript.recording = self.session.recording()
            with noting_stops(self.transcript):  # To leave a game completes its recording.
                self.reset(self.plan.seed, record=False)
        return self.transcript

    def close(self) -> None:
        if not self.is_seated:
            log = self.session.close()
            self.transcript.stop = self.transcript.stop or endings.reported(log)
