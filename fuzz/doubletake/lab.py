"""Runs a trial alone: each side in a process of its own, looked at after every key."""

import contextlib
from dataclasses import dataclass, replace
from typing import Iterator

from . import compare
from .checks import make_plan, plan_side
from .checks.cross_build import IN_PREVIOUS, CrossBuild, spans_releases
from .compare import Failure
from .driving import replays
from .driving.launcher import Launcher
from .driving.replays import Verdict
from .driving.run import Recording, Run
from .driving.scratch import Scratch
from .game import Game
from .trial import Trial

CONFIRMING_PATIENCE = 4.0  # A timeout is a hang only if it recurs alone with this much longer.


@dataclass(frozen=True)
class Outcome:
    failure: Failure | None
    a: Recording
    b: Recording | Verdict | None = None


@dataclass(frozen=True)
class Lab:
    game: Game
    scratch: Scratch
    patience: float = CONFIRMING_PATIENCE
    stepwise: bool = False
    attempts: int = 1  # How often a trial may be run before it counts as passing.

    @contextlib.contextmanager
    def launcher(self) -> Iterator[Launcher]:
        with self.scratch.room() as room:
            yield Launcher(room, self.patience)

    def play(self, launcher: Launcher, trial: Trial, side: str) -> Recording:
        plan = plan_side(self.game, trial, side)
        run = Run(launcher, plan, frozenset(trial.points()), stepwise=self.stepwise)
        with contextlib.closing(run):
            return run.finish()

    def perform(self, launcher: Launcher, trial: Trial) -> Outcome:
        """Runs the trial once. Its files last as long as the launcher's."""
        a = self.play(launcher, trial, "a")
        in_previous = trial.a.get(CrossBuild.name) == IN_PREVIOUS
        if failure := compare.of_run(a, "a"):
            return Outcome(None if in_previous else failure, a)
        if not trial.replayed:
            b = self.play(launcher, trial, "b")
            # Under new rules an old save must still open, but may play on as it likes.
            if self.game.rules_changed and spans_releases(trial):
                return Outcome(compare.of_run(b, "b"), a, b)
            return Outcome(compare.of_runs(a, b), a, b)
        if not a.replay:
            return Outcome(None, a)
        verdict = replays.verify(launcher, plan_side(self.game, trial, "b"), a.replay)
        failure = compare.of_replay(a, verdict)
        if failure and in_previous:
            # What the last release cannot replay itself is no fault of this one.
            own = make_plan(self.game, trial.seed, trial.cheat, trial.keys, trial.a)
            declared = verdict.status == "incompatible"
            if declared or compare.of_replay(a, replays.verify(launcher, own, a.replay)):
                failure = None
        return Outcome(failure, a, verdict)

    def judge(self, trial: Trial) -> Failure | None:
        for _ in range(self.attempts):
            with self.launcher() as launcher:
                if failure := self.perform(launcher, trial).failure:
                    return failure
        return None

    def suited_to(self, kind: str) -> "Lab":
        """A lab that tells the exact key of a failure of this kind."""
        return replace(self, stepwise=kind != "desync")
