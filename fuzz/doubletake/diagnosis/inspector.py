"""Looks at either run of a trial at any moment: its state, its screen and its random draws.

The game is played again from its start for each look, because looking may disturb it. A live run is
stopped at the moment and asked. A playback is seen in one of three ways:

- If its ticks are frames, it runs under a session like a live game, and is asked in the same way.
- If the host only observes it, the host writes out the state at the matching capture.
- Otherwise the game's replay command reports on the step, if the target file has 'inspect_args'.
"""

import contextlib
import dataclasses
import functools
from typing import Callable, Collection, TypeVar

from ..checks import leading_side, make_plan
from ..drivers import replays
from ..drivers.connect import open_session
from ..drivers.connection import Refused, Stopped
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.alignment import Alignment, FirstDifference
from ..model.divergence import Inspection
from ..model.moment import START, Moment
from ..model.observation import number_in
from ..model.outcome import Playback, Transcript
from ..model.screen import Screen
from ..model.step import Hold, Steps
from ..model.trial import Demo, Trial
from ..runs import compare
from ..runs.judge import Judge
from ..runs.run import Run

T = TypeVar("T")


def _fill_in(seen: Inspection, session: Session) -> Inspection:
    """Asks for one part after another, so `seen` keeps the earlier ones if the game stops."""
    game = session.game
    seen.checkpoint = session.checkpoint()
    if game.can("dump"):
        seen.state = session.ask("dump").get("state")
    if game.can("screen"):
        seen.screen = session.ask("screen")
    elif session.screen:
        seen.screen = dataclasses.asdict(session.screen)
    # Where screens are all that is compared, their rows say more than their hash.
    if seen.screen and not (game.has_state or seen.screen.get("frame")):
        rows = Screen.from_reply(seen.screen).masked_rows(session.target)
        if game.checkpoints_are_screens:
            seen.state = {"screen": [row.rstrip() for row in rows]}
        else:
            seen.checkpoint = {"screen": rows}
    return seen


def inspect(session: Session) -> Inspection:
    """Returns all that the game can tell of itself now."""
    return _fill_in(Inspection(), session)


class Inspector:
    """Looks at the runs of one trial. Its `moments` are those of the trial, up to `until`."""

    def __init__(
        self, judge: Judge, launcher: Launcher, trial: Trial, until: Moment | None = None
    ) -> None:
        self.game, self.trial = judge.game, trial
        self.moments = [moment for moment in trial.moments() if moment <= (until or trial.end)]
        self.held: Steps = ()  # All that was held in the live run that was last observed.
        self._judge, self._launcher = judge, launcher
        self._leading_run: Transcript | None = None

    def look(self, side: str, moment: Moment) -> Inspection:
        """Inspects that side at a moment. The result is empty if the run does not get there."""
        if moment.tick is not None:
            return self.observe(side, [moment.tick], inspect).get(moment.tick, Inspection())
        if side == "b" and self.trial.replayed:
            return self._look_at_playback(moment)
        return self.live(side, moment)

    def observe(
        self, side: str, ticks: Collection[int], look: Callable[[Session], T]
    ) -> dict[int, T]:
        """Plays a side in real time once, and returns what `look` gives after each of the ticks.

        A live run counts its own ticks. A playback is seen at those that match the ticks of run a.
        """
        if side == "b" and self.trial.replayed:
            return self._observe_playback(ticks, look)
        seen: dict[int, T] = {}
        with self._start(side) as run, contextlib.suppress(Stopped, Refused):
            run.session.watch(ticks, lambda session: seen.update({session.ticks: look(session)}))
            run.advance(self.trial.end)
            if not run.transcript.over:
                run.session.idle(max(ticks) - run.session.ticks)
        self.held = tuple(run.session.history)
        return seen

    # Live runs.

    def _start(
        self, side: str, looks: Collection[Moment] = ()
    ) -> contextlib.AbstractContextManager[Run]:
        leader, led_by = leading_side(self.trial), None
        if self.game.traits.clock_runs and leader not in ("", side):
            # This side keeps to the other's clock. The other is played only once for that.
            if not self._leading_run:
                self._leading_run = self._judge.play(self._launcher, self.trial, leader)
            led_by = self._leading_run
        judge = dataclasses.replace(self._judge, stepwise=False)
        return judge.start(self._launcher, self.trial, side, looks, led_by)

    def _before(self, moment: Moment) -> Moment:
        return self.moments[max(0, self.moments.index(moment) - 1)]

    def live(self, side: str, moment: Moment) -> Inspection:
        """Plays a side up to a moment between steps, and notes its draws since the one before."""
        seen = Inspection()
        with self._start(side, {*self.moments}) as run, contextlib.suppress(Stopped, Refused):
            run.advance(self._before(moment))
            traced = run.session if moment != START and run.session.game.can("trace") else None
            if traced and not run.transcript.over:
                traced.ask("trace")
            run.advance(moment)
            if not run.transcript.over:
                if traced is run.session:  # A load may have moved the game to another process.
                    seen.draws = run.session.ask("trace").get("draws")
                _fill_in(seen, run.session)
        return seen

    def tick_at(self, side: str, moment: Moment) -> int:
        """Counts a side's ticks up to a moment. A variation's keys take ticks, so sides differ."""
        with self._start(side) as run:
            run.advance(moment)
            return run.session.ticks

    def clock_ran_before(self, moment: Moment) -> bool:
        """Whether the game's clock went on during the leader's keys that end at this moment."""
        if not (run := self._leading_run):
            return False
        return moment == START or run.turn_at(moment) != run.turn_at(moment.earlier)

    # Playbacks.

    @functools.cached_property
    def recorded(self) -> Transcript | None:
        """Run a, if run b is a playback and run a left a recording for it."""
        if not self.trial.replayed:
            return None
        live = self._judge.play(self._launcher, self.trial, "a")
        return live if live.recording else None

    @functools.cached_property
    def playback(self) -> Playback | None:
        live = self.recorded
        return self._judge.replay(self._launcher, self.trial, live) if live else None

    @functools.cached_property
    def alignment(self) -> Alignment | None:
        """How run a and its playback match, if the host observed both."""
        if self.recorded and self.recorded.captures and self.playback:
            return compare.align(self.recorded, self.playback, self.game)
        return None

    @functools.cached_property
    def first_difference(self) -> FirstDifference | None:
        """Where an observed playback first differs from run a."""
        if not (self.alignment and self.recorded and self.playback):
            return None
        found = self.alignment.first_difference()
        if self._judge.visual and not found:
            return compare.first_difference_in_frames(self.recorded, self.playback, self.game)
        return found

    def _observe_playback(
        self, ticks: Collection[int], look: Callable[[Session], T]
    ) -> dict[int, T]:
        if not (ticks and self.alignment and self.recorded and (file := self.recorded.recording)):
            return {}
        matching = {tick: self.alignment.matching(tick) for tick in ticks}
        wanted = {*matching.values()}
        plan = make_plan(self.game, self.trial, "b")
        plan.playback = Demo(file.name, file.read_bytes())
        seen: dict[int, T] = {}
        session = open_session(self._launcher, plan)
        with contextlib.closing(session), contextlib.suppress(Stopped, Refused):
            session.watch(wanted, lambda _: seen.update({session.ticks: look(session)}))
            session.begin(plan)
            session.apply([Hold((), max(wanted), plan.frame_ms)])
        return {tick: seen[own] for tick, own in matching.items() if own in seen}

    def _look_at_playback(self, moment: Moment) -> Inspection:
        live = self.recorded
        if not (live and live.recording):
            return Inspection()
        # A checkpoint's `step` counts what the recording holds: commands, keys or frames.
        if (step := number_in(live.checkpoints.get(moment), "step")) is None:
            return Inspection()
        if self.game.facts.ticks_are_frames:
            return self.look("b", moment.at_tick(step))
        plan = make_plan(self.game, self.trial, "b")
        if self.alignment:
            plan.dump_at = index = self.alignment.matching(step)
            playback = replays.verify(self._launcher, plan, live.recording, len(plan.steps))
            if index >= len(playback.captures):
                return Inspection()
            is_mismatch = self.first_difference and self.first_difference.index == step
            same_clock = playback.captures[index].clock == live.captures[step].clock
            is_comparable = is_mismatch or (self.alignment.by_clock and same_clock)
            return Inspection(state=playback.state if is_comparable else None)
        told = replays.inspect(self._launcher, plan, live.recording, len(plan.steps), step)
        stepped = step != number_in(live.checkpoints.get(self._before(moment)), "step")
        draws = told.get("draws") if stepped or "draws" not in told else []
        return Inspection(None, told.get("state"), draws, told.get("screen"))
