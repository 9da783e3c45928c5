"""Runs a trial alone: each side in a process of its own, looked at after every step."""

import contextlib
from dataclasses import dataclass, replace
from typing import Callable, Collection, Iterator

from ..checks import CHECKS, leading_side, make_plan
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..model.batch import Tell, tell_nobody
from ..model.game import Game
from ..model.moment import Moment
from ..model.observation import digest_of, number_in
from ..model.outcome import DIFFERENCES, VISUAL, Failure, Outcome, Playback, Transcript
from ..model.step import Hold
from ..model.trial import Trial
from ..support.cores import on_one_core
from ..support.scratch import Scratch
from . import compare
from .run import Run
from .spare_lanes import SpareLanes

CONFIRMING_PATIENCE = 4.0  # A timeout is a hang only if it recurs alone with this much longer.
MOST_SHIFT = 32  # Frames: two for each of 16 keys, which is a long way through a menu.
NO_CLOCK = (
    "the game ran on during the extra keys, and the runs fell out of step. Name the variable that "
    "counts its ticks as 'clock' under [state]"
)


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
    visual: bool = False  # Screens that differ are a failure, though the state agrees.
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

    def begin(
        self,
        launcher: Launcher,
        trial: Trial,
        side: str,
        looks: Collection[Moment],
        led_by: Transcript | None = None,
    ) -> Run:
        plan, spare = make_plan(self.game, trial, side), self.spare_lanes
        return Run(launcher, plan, looks, spare=spare, stepwise=self.stepwise, led_by=led_by)

    def play(
        self, launcher: Launcher, trial: Trial, side: str, first: Transcript | None = None
    ) -> Transcript:
        """`first` is the trial's other run, if that has been played."""
        with contextlib.closing(
            self.begin(launcher, trial, side, {*trial.moments()}, first)
        ) as run:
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
        b = None
        if self.game.traits.clock_runs and leading_side(trial) == "b":
            b = self.play(launcher, trial, "b")
        a = self.play(launcher, trial, "a", b)
        if (failure := a.failure("a")) or a.refusal or (trial.replayed and not a.recording):
            return Outcome(failure, a)
        if not trial.replayed:
            b = b or self.play(launcher, trial, "b", a)
            failure = compare.of_runs(a, b) or (compare.of_frames(a, b) if self.visual else None)
            return Outcome(failure, a, b)
        playback = self.replay(launcher, trial, a)
        failure = compare.of_replay(a, playback, trial, self.game)
        if self.visual and not failure:
            failure = compare.of_played_frames(a, playback, self.game)
        return Outcome(failure, a, playback)

    def _is_only_shifted(self, launcher: Launcher, trial: Trial, outcome: Outcome) -> bool:
        """With no clock to follow: whether run b shows what run a does some frames off."""
        game, failure, b = self.game, outcome.failure, outcome.b
        if not game.facts.ticks_are_frames or game.traits.clock_runs or leading_side(trial) != "b":
            return False
        if not (failure and failure.kind == "desync" and isinstance(b, Transcript)):
            return False
        ours, theirs = (run.checkpoints.get(failure.moment) for run in (outcome.a, b))
        frames = [number_in(checkpoint, "step") for checkpoint in (ours, theirs)]
        if frames[0] is None or frames[1] is None:
            return False
        steps = trial.steps[: failure.moment.steps]
        idling = Trial(trial.seed, trial.cheat, (*steps, Hold((), MOST_SHIFT)), trial.a)
        film = self.play(launcher, idling, "a").film[: frames[0] + MOST_SHIFT + 1]
        later = {digest_of(take.checkpoint) for take in film[frames[0] :]}
        if len(later) == 1:  # The game waits for its player, so no number of frames shifts it.
            return False
        return digest_of(theirs) in {*later, digest_of(film[max(0, frames[0] - 1)].checkpoint)}

    def reviewed(self, launcher: Launcher, trial: Trial, outcome: Outcome) -> Outcome:
        """Without its failure, if that is no fault of the game's."""
        if self._is_only_shifted(launcher, trial, outcome):
            return Outcome(None, replace(outcome.a, lost=NO_CLOCK), outcome.b)
        for name in sorted(trial.checks):
            if outcome.failure:
                outcome = replace(outcome, failure=CHECKS[name].review(self, trial, outcome))
        return outcome

    def perform(self, launcher: Launcher, trial: Trial) -> Outcome:
        """Runs the trial once."""
        return self.reviewed(launcher, trial, self._compare(launcher, trial))

    def outcome(self, trial: Trial) -> Outcome:
        """Of the first attempt that fails, or else of the last."""
        for _ in range(self.attempts):
            with self.launcher() as launcher:
                if (outcome := self.perform(launcher, trial)).failure:
                    break
        return outcome

    def failure(self, trial: Trial) -> Failure | None:
        return self.outcome(trial).failure
