"""Runs a trial alone: each side in a process of its own, looked at after every step."""

import contextlib
from dataclasses import dataclass, replace
from typing import Callable, Collection, Iterator

from ..checks import CHECKS, make_plan
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..model.batch import Tell, tell_nobody
from ..model.game import Game
from ..model.moment import Moment
from ..model.outcome import DIFFERENCES, VISUAL, Failure, Outcome, Playback, Transcript
from ..model.trial import Trial
from ..support.cores import on_one_core
from ..support.scratch import Scratch
from . import compare
from .run import Run
from .spare_lanes import SpareLanes

CONFIRMING_PATIENCE = 4.0  # A timeout is a hang only if it recurs alone with this much longer.


@dataclass(frozen=True)
class Judge:
    """All that a worker has, and so the first argument of every task."""

    game: Game
    scratch: Scratch
    checks: tuple[str, ...] = ()  # Those that were asked for, and can run.
    launch: Callable[[Scratch, float], Launcher] = Launcher
    patience: float = CONFIRMING_PATIENCE
    stepwise: bool = False  # Sends one step at a time, which tells the very step of a stop.
    pinpoints: bool = False  # Does so only in a rerun, if the game has stopped.
    attempts: int = 1  # How often a trial may be run before it counts as passing.
    visual: bool = False  # Pixels that differ are a failure, though the state agrees.
    spare_lanes: SpareLanes | None = None
    tell: Tell = tell_nobody

    def but(
        self, patience: float | None = None, attempts: int | None = None, pinpoints: bool = False
    ) -> "Judge":
        return replace(
            self,
            patience=patience or self.patience,
            attempts=attempts or self.attempts,
            stepwise=self.stepwise and not pinpoints,
            pinpoints=pinpoints or self.pinpoints,
        )

    def suited_to(self, kind: str) -> "Judge":
        return replace(self, stepwise=kind not in DIFFERENCES, visual=kind == VISUAL)

    @contextlib.contextmanager
    def launcher(self) -> Iterator[Launcher]:
        """The files of its processes last as long as the block."""
        # A scripted game spends its time on round trips; any other may well want its threads.
        core = on_one_core() if self.game.scripted else contextlib.nullcontext()
        with core, self.scratch.room() as room:
            yield self.launch(room, self.patience)

    @contextlib.contextmanager
    def hasty(self) -> Iterator["Judge"]:
        """For guesses: it saves on processes where it can."""
        with self.launcher() as launcher, contextlib.closing(SpareLanes(launcher)) as lanes:
            yield replace(self, spare_lanes=lanes if self.game.cases_at_once > 1 else None)

    def can_play_b(self, trial: Trial) -> bool:
        """A build for another processor may have a replay command, and nothing else."""
        return bool(self.game.resolve(make_plan(self.game, trial, "b").build)[1].play)

    def begin(self, launcher: Launcher, trial: Trial, side: str, looks: Collection[Moment]) -> Run:
        plan, spare = make_plan(self.game, trial, side), self.spare_lanes
        return Run(launcher, plan, looks, spare=spare, stepwise=self.stepwise)

    def play(
        self, launcher: Launcher, trial: Trial, side: str, first: Transcript | None = None
    ) -> Transcript:
        with contextlib.closing(self.begin(launcher, trial, side, {*trial.moments()})) as run:
            transcript = run.finish(first)
        unsure = transcript.ended or (transcript.stop and self.pinpoints)
        if unsure and self.game.scripted and not self.stepwise:
            again = replace(self, stepwise=True).play(launcher, trial, side, first)
            return again if again.stop or not transcript.stop else transcript
        return transcript

    def replay(self, launcher: Launcher, trial: Trial, live: Transcript) -> Playback:
        assert live.recording
        plan = make_plan(self.game, trial, "b")
        return replays.verify(launcher, plan, live.recording, live.length(len(trial.steps)))

    def _compare(self, launcher: Launcher, trial: Trial) -> Outcome:
        a = self.play(launcher, trial, "a")
        if (failure := a.failure("a")) or a.refusal or (trial.replayed and not a.recording):
            return Outcome(failure, a)
        if not trial.replayed:
            b = self.play(launcher, trial, "b", a)
            failure = compare.of_runs(a, b) or (compare.of_frames(a, b) if self.visual else None)
            return Outcome(failure, a, b)
        playback = self.replay(launcher, trial, a)
        return Outcome(compare.of_replay(a, playback, trial, self.game.target.keys), a, playback)

    def perform(self, launcher: Launcher, trial: Trial) -> Outcome:
        """Runs the trial once."""
        outcome = self._compare(launcher, trial)
        for name in sorted(trial.checks):
            if outcome.failure:
                outcome = replace(outcome, failure=CHECKS[name].review(self, trial, outcome))
        return outcome

    def outcome(self, trial: Trial) -> Outcome:
        """Of the first attempt that fails, or else of the last."""
        for _ in range(self.attempts):
            with self.launcher() as launcher:
                if (outcome := self.perform(launcher, trial)).failure:
                    break
        return outcome

    def failure(self, trial: Trial) -> Failure | None:
        return self.outcome(trial).failure
