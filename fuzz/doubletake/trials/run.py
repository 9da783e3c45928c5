"""Plays a plan whose steps are known, and notes what the game shows on the way."""

import contextlib
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import Any, Collection, Iterator, NoReturn

from ..checks.plan import Plan
from ..drivers import endings
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.moment import START, Moment
from ..model.observation import Observation
from ..model.outcome import Transcript
from ..model.step import LOOK, Look, Step, paced
from .following import Follower, OutOfStep, moments_of
from .spare_lanes import SpareLanes

NOT_QUIT = "the game did not quit, so its recording could not be replayed"
NOT_WRITTEN = "the game wrote no recording where 'reset' asked for one"
NO_RECORDING = "the game wrote no recording"
EMPTY = "the game's recording was empty"
TORN = "the game was killed while its recording was half written"
NAME_QUIT_KEYS = ". Under [keys], name the 'quit' keys, so that it can finish the file"
# A file of a multiple of one of these sizes ends where a buffer did: stdio's, or libstdc++'s.
BUFFER_BYTES = 4096, 8191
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
    except OutOfStep as lost:
        for transcript in transcripts:
            transcript.lost = str(lost)


def _flaw_of(recording: Path, killed: bool) -> str:
    """Why an unmodified game's recording cannot be played back. It was never asked to make one."""
    remedy = NAME_QUIT_KEYS if killed else ""
    if not recording.exists():
        return NO_RECORDING + remedy
    if not recording.is_file():
        return ""
    if not (size := recording.stat().st_size):
        return EMPTY + remedy
    return TORN + remedy if killed and any(size % own == 0 for own in BUFFER_BYTES) else ""


def conclude(seats: list[tuple[Session, Transcript]], quit: bool = True) -> None:
    """Ends a process whose games have been played, and notes their recordings."""
    session, first = seats[0]
    complete = first.ended
    if quit and not first.over:
        with noting_stops(*(transcript for _, transcript in seats)):
            complete = session.quit()
    log = session.close()
    reported = endings.reported(log, session.target.ok_messages)
    for session, transcript in seats:
        transcript.log, transcript.stop = log, transcript.stop or reported
        transcript.recording = session.recording() if complete else None
        if not transcript.recording:
            transcript.unrecorded = NOT_WRITTEN if complete else NOT_QUIT
        transcript.killed = not (transcript.ended or session.target.keys.quit)
        if transcript.recording and session.game.facts.unmodified:
            transcript.unrecorded = _flaw_of(transcript.recording, transcript.killed)
            if transcript.unrecorded:
                transcript.recording = None
        transcript.film = [*transcript.film, *session.film()]
        transcript.left_out = session.left_out()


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
        led_by: Transcript | None = None,
    ) -> None:
        """`seat` is a lane of a shared process. `stepwise` tells the very step of a crash.

        `led_by` is what came of the plan's leader, if that has been played already.
        """
        self.launcher, self.plan = launcher, plan
        self._follower = None
        if plan.leader:
            self._follower = Follower(plan.leader, led_by or _lead(launcher, plan.leader))
        self._spare, self._record = spare, record
        self._seat = seat or (spare.take(plan) if spare else None)
        self.session = self._seat or open_session(launcher, plan)
        self.transcript = Transcript(undone=dict(plan.owed))
        self.notes: dict[str, Any] = {}
        self._end = Moment(len(plan.steps), late=True)
        self._looks = {self._end} & {*looks} if plan.only_last_look else looks
        game = self.session.game
        if game.checkpoints_are_screens:  # A menu or a save may leave a message for a step.
            self._looks = {*self._looks} - {Moment(n, True) for n in (*plan.asides, *plan.actions)}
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
        eventful.update(self._follower.moments if self._follower else ())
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
        steps = self._steps[max(0, self._moment.steps) : moment.steps]
        self._moment = moment
        if steps and self._follower and self._follower.guides(moment):
            self._send()
            self._follower.take(self.session, steps[0], moment)
            self.transcript.answered = moment.steps
        else:
            self._script += steps
        if moment.late:
            self._act(moment.steps)
        elif moment == START:
            self.session.begin(self.plan, self._new_recording() if self.session.lane else None)
            for action in self.plan.prelude:
                action(self)
        elif self._one_by_one:
            self._send(self.plan.view_radius)
        if self._follower and self._follower.must_catch_up(moment):
            self._send()
            self._follower.catch_up(self.session, moment)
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
        checkpoints = seen.checkpoints
        if earlier := len(self.transcript.film):  # A step counts the takes of the whole film.
            checkpoints = [{**own, "step": own.get("step", 0) + earlier} for own in checkpoints]
        self.transcript.checkpoints.update(zip(self._awaited, checkpoints))
        del self._awaited[: len(seen.checkpoints)]

    def _new_recording(self) -> Path | None:
        return self.launcher.new_recording(self.session.target) if self._record else None

    # What a check's actions may do.

    def reset(self, seed: int, record: bool = True) -> None:
        self.session.reset(seed, self._new_recording() if record else None)

    def move_to_new_process(self, save: Path | None = None, resumes: bool = False) -> None:
        self.close()
        self.transcript.film = [*self.transcript.film, *self.session.film()]
        setup = replace(self.plan, save=save, resumes=resumes)
        if self.plan.later_build is not None:
            setup.build = self.plan.later_build
        self._seat = self._spare.take(setup) if self._spare else None
        earlier, self.session = self.session, self._seat or open_session(self.launcher, setup)
        self.session.begin(setup)
        self.session.follow(earlier)

    def abandon(self, why: str) -> NoReturn:
        raise OutOfStep(why)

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
            reported = endings.reported(log, self.session.target.ok_messages)
            self.transcript.stop = self.transcript.stop or reported


def _lead(launcher: Launcher, plan: Plan) -> Transcript:
    """Plays a leader for its follower's sake. `launcher` may be a debugger's, so it is not used."""
    plain = Launcher(launcher.scratch, launcher.patience)
    with contextlib.closing(Run(plain, plan, moments_of(plan))) as run:
        return run.finish()
