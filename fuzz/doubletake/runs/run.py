"""A live run: it takes the steps of a plan, and notes what the game shows on the way.

Round trips to the game are the main cost. So steps are gathered into a script, which is sent only
when an answer is needed: before a check's action, for example, or at the end.
"""

import contextlib
from bisect import bisect_right
from dataclasses import replace
from pathlib import Path
from typing import Any, Collection, NoReturn

from ..checks.plan import Plan
from ..drivers import endings
from ..drivers.connect import open_session
from ..drivers.connection import Stopped
from ..drivers.launcher import Launcher
from ..model.moment import START, Moment
from ..model.observation import Observation
from ..model.outcome import Transcript
from ..model.step import LOOK, Look, Step, paced
from .ending import NOT_QUIT, conclude, noting_stops
from .following import Follower, OutOfStep, moments_of
from .where import OWN_PROCESS, Where

_BEFORE_START = Moment(-1, late=True)


def _paced_steps(plan: Plan) -> list[Step]:
    steps = [paced(step, plan.pace) for step in plan.steps] if plan.pace else [*plan.steps]
    for count, pace in plan.paces.items():
        if 0 < count <= len(steps):
            steps[count - 1] = paced(plan.steps[count - 1], pace)
    return steps


class Run:
    def __init__(
        self,
        launcher: Launcher,
        plan: Plan,
        looks: Collection[Moment],
        where: Where = OWN_PROCESS,
        stepwise: bool = False,
        led_by: Transcript | None = None,
    ) -> None:
        """It takes a checkpoint at each of `looks`. `stepwise` tells the very step of a crash.

        `led_by` is the run of the plan's leader, if that has been played already.
        """
        self.launcher, self.plan, self._where = launcher, plan, where
        self._follower = None
        if plan.leader:
            self._follower = Follower(plan.leader, led_by or _lead(launcher, plan.leader))
        self._lane = where.lane(plan, moving=False)
        self.session = self._lane or open_session(launcher, plan)
        self.transcript = Transcript(undone=dict(plan.undone))
        self.notes: dict[str, Any] = {}
        self._steps, self._moment = _paced_steps(plan), _BEFORE_START
        self._end = Moment(len(plan.steps), late=True)
        self._script: list[Step | Look] = []  # What has been gathered, and not yet sent...
        self._awaited: list[Moment] = []  # ...and the moments of its looks.

        game = self.session.game
        events = {Moment(count, late=True) for count in (*plan.extra_steps, *plan.actions)}
        self._looks = {self._end} & {*looks} if plan.only_last_look else looks
        if game.checkpoints_are_screens:  # A menu or a save may leave a message for a step.
            self._looks = {*self._looks} - events
        self._stepwise = stepwise or not game.scripted
        # A plan may read a view after every step. Only some games can do that inside a script.
        views_in_script = game.can("watch") and not game.real_time
        self._one_by_one = self._stepwise or (plan.view_radius is not None and not views_in_script)
        self._script_radius = None if self._one_by_one else plan.view_radius

        # Between these moments, steps are only added to the script.
        eventful = {START, self._end, *self._looks, *events}
        if self._one_by_one:
            eventful.update(map(Moment, range(len(plan.steps) + 1)))
        if self._follower:
            eventful.update(self._follower.moments)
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
        if count in self.plan.extra_steps:
            in_play = self._send(0).view if self._script else self.session.in_play()
            if in_play:
                check, steps = self.plan.extra_steps[count]
                self._script += steps
                self.transcript.undone.pop(check, None)
        if count in self.plan.actions or self._stepwise:
            self._send()
        for action in self.plan.actions.get(count, ()):
            action(self)

    def _send(self, radius: int | None = None) -> Observation:
        script, self._script = self._script, []
        radius = radius if self._script_radius is None else self._script_radius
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
        if earlier := len(self.transcript.captures):  # Captures are counted across loads.
            checkpoints = [{**own, "step": own.get("step", 0) + earlier} for own in checkpoints]
        self.transcript.checkpoints.update(zip(self._awaited, checkpoints))
        del self._awaited[: len(seen.checkpoints)]

    def _new_recording(self) -> Path | None:
        return self.launcher.new_recording(self.session.target) if self._where.records else None

    # What a check's actions may do.

    def reset(self, seed: int, record: bool = True) -> None:
        self.session.reset(seed, self._new_recording() if record else None)

    def move_to_new_process(self, save: Path | None = None, resumes: bool = False) -> None:
        self.close()
        self.transcript.captures = [*self.transcript.captures, *self.session.captures()]
        setup = replace(self.plan, save=save, resumes=resumes)
        if self.plan.later_build is not None:
            setup.build = self.plan.later_build
        self._lane = self._where.lane(setup, moving=True)
        earlier, self.session = self.session, self._lane or open_session(self.launcher, setup)
        self.session.begin(setup)
        self.session.follow(earlier)

    def abandon(self, why: str) -> NoReturn:
        raise OutOfStep(why)

    def complain(self, summary: str, details: str = "") -> None:
        self.transcript.complaint = self.transcript.complaint or (self._moment, summary, details)

    # Ending.

    @property
    def is_in_lane(self) -> bool:
        """Whether it is in a process that outlives it."""
        return self.session is self._lane

    def finish(self, other: Transcript | None = None) -> Transcript:
        """Plays to the end. If the trial's `other` run ended by itself, this one must too."""
        if other and other.ended:
            self.advance(Moment(max(0, other.answered - 1)))
        self.advance(self._end)
        if other and other.ended and not self.transcript.over:
            with noting_stops(self.transcript):  # It may have answered, and then exited.
                self.session.apply(self.plan.steps[-1:])
        if self.is_in_lane:
            self._where.release(self.session, self.plan, self.transcript)
        else:
            conclude([(self.session, self.transcript)], not other or other.unrecorded != NOT_QUIT)
        return self.transcript

    def close(self) -> None:
        if not self.is_in_lane:
            log = self.session.close()
            reported = endings.reported(log, self.session.target.ok_messages)
            self.transcript.stop = self.transcript.stop or reported


def _lead(launcher: Launcher, plan: Plan) -> Transcript:
    """Plays a leader for its follower's sake. `launcher` may be a debugger's, so it is not used."""
    plain = Launcher(launcher.scratch, launcher.timeout_scale)
    with contextlib.closing(Run(plain, plan, moments_of(plan))) as run:
        return run.finish()
