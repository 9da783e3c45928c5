"""The judge runs trials. Every run whose steps are known starts here, and is compared here.

    start, play   One side of a trial, live.
    replay        Side b, if that is the game's own playback.
    compare       Two finished runs. `perform` plays both sides and then compares them.
    recurs        A trial several times over. `failure` is the short form.
"""

import contextlib
from dataclasses import dataclass, field, replace
from typing import Callable, Collection, Iterator

from ..checks import CHECKS, leading_side, make_plan
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..model.batch import Tell, tell_nobody
from ..model.game import Game
from ..model.moment import Moment
from ..model.observation import digest_of, number_in
from ..model.outcome import DIFFERENCES, VISUAL, Failure, Outcome, Playback, Transcript
from ..model.rate import Rate, Until
from ..model.step import Hold
from ..model.target import State
from ..model.trial import Trial
from ..support.cores import on_one_core
from ..support.scratch import Scratch
from . import compare
from .run import Run
from .where import OWN_PROCESS, SpareLanes, Where
from .work import Work

# A timeout counts as a hang only if it recurs alone with this many times the limit. The factor is
# chosen by judgement, so that a machine with a few jobs to each core reports no false hang.
CONFIRMING_TIMEOUT_SCALE = 4.0
MOST_SHIFT = 32  # Frames: two for each of 16 keys, which is a long way through a menu.
NO_CLOCK = (
    "the game ran on during the extra keys, and the runs fell out of step. Name the variable that "
    "counts its ticks as 'clock' under [state]"
)


@dataclass(frozen=True)
class Judge:
    """It is all that a worker has, and so it is the first argument of every task."""

    game: Game
    scratch: Scratch
    checks: tuple[str, ...] = ()  # The checks that were asked for, and can run.
    launch: Callable[[Scratch, float], Launcher] = Launcher
    timeout_scale: float = CONFIRMING_TIMEOUT_SCALE
    stepwise: bool = False  # It sends one step at a time, which tells the very step of a stop.
    pinpoints: bool = False  # It does so only in a rerun, after the game has stopped.
    attempts: int = 1  # How often `failure` runs a trial before that counts as passing.
    visual: bool = False  # Screens that differ are a failure, even if the state agrees.
    only_a: bool = False  # Run b is left out, so that only a stop is a failure.
    where: Where = OWN_PROCESS
    work: Work = field(default_factory=Work, compare=False)  # It counts the runs, for budgets.
    tell: Tell = tell_nobody

    def with_usual_timeouts(self) -> "Judge":
        return replace(self, timeout_scale=1.0)

    def reading(self, state: State | None) -> "Judge":
        """Returns a judge that compares this state, if there is one."""
        return replace(self, game=self.game.reading(state)) if state else self

    def drawing(self, draws: bool = True) -> "Judge":
        return replace(self, game=replace(self.game, is_undrawn=not draws))

    def for_experiments(self) -> "Judge":
        """Returns a judge with short timeouts, whose findings must be confirmed afterwards."""
        return replace(self, timeout_scale=1.0, stepwise=False, pinpoints=True)

    def suited_to(self, kind: str) -> "Judge":
        """Returns a judge for rerunning a failure of that kind."""
        return replace(self, stepwise=kind not in DIFFERENCES, visual=kind == VISUAL)

    @contextlib.contextmanager
    def in_spare_lanes(self) -> Iterator["Judge"]:
        """Gives a judge for guesses, which shares processes if the game allows."""
        if self.game.cases_at_once == 1:
            yield self
            return
        with self.launcher() as launcher, contextlib.closing(SpareLanes(launcher)) as lanes:
            yield replace(self, where=lanes)

    @contextlib.contextmanager
    def launcher(self) -> Iterator[Launcher]:
        """The files of the processes that it starts last as long as the block."""
        # A scripted game spends its time on round trips; any other may well want its threads.
        core = on_one_core() if self.game.scripted else contextlib.nullcontext()
        with core, self.scratch.room() as room:
            yield self.launch(room, self.timeout_scale)

    # One run.

    @contextlib.contextmanager
    def start(
        self,
        launcher: Launcher,
        trial: Trial,
        side: str,
        looks: Collection[Moment] = (),
        led_by: Transcript | None = None,
        compared: bool = True,
    ) -> Iterator[Run]:
        """Gives a live run that has taken no step yet. It takes a checkpoint at each of `looks`.

        `led_by` is as for `Run`, and `compared` as for `Setup`.
        """
        plan = make_plan(self.game, trial, side)
        plan.compared = compared
        run = Run(launcher, plan, looks, self.where, self.stepwise, led_by)
        with contextlib.closing(run):
            yield run
        self.work.add_run(self.game, plan.steps, run.is_in_lane, run.transcript.stop)

    def play(
        self, launcher: Launcher, trial: Trial, side: str, other: Transcript | None = None
    ) -> Transcript:
        """Plays a side to its end. `other` is the trial's other run, if that has been played."""
        with self.start(launcher, trial, side, {*trial.moments()}, other) as run:
            transcript = run.finish(other)
        is_unsure = transcript.ended or (transcript.stop and self.pinpoints)
        if is_unsure and self.game.scripted and not self.stepwise:
            again = replace(self, stepwise=True).play(launcher, trial, side, other)
            return again if again.stop or not transcript.stop else transcript
        return transcript

    def first_run(self, trial: Trial) -> Transcript:
        """Plays run a alone, for an experiment. Its recording does not outlast the call."""
        with self.launcher() as launcher:
            return self.play(launcher, trial, "a")

    def replay(self, launcher: Launcher, trial: Trial, live: Transcript) -> Playback:
        assert live.recording
        plan = make_plan(self.game, trial, "b")
        playback = replays.verify(launcher, plan, live.recording, live.length(len(trial.steps)))
        self.work.add_run(self.game, plan.steps, False, playback.stop)
        return playback

    # Two runs.

    def compare(self, trial: Trial, a: Transcript, b: Transcript | Playback) -> Outcome:
        if isinstance(b, Transcript):
            failure = compare.of_runs(a, b)
            if self.visual and not failure:
                failure = compare.of_frames(a, b)
        else:
            failure = compare.of_replay(a, b, trial, self.game)
            if self.visual and not failure:
                failure = compare.of_played_frames(a, b, self.game)
        return Outcome(failure, a, b)

    def _is_only_shifted(self, launcher: Launcher, trial: Trial, outcome: Outcome) -> bool:
        """Whether run b only shows what run a does some frames off, for lack of a clock."""
        game, failure, b = self.game, outcome.failure, outcome.b
        if not game.facts.ticks_are_frames or game.traits.clock_runs or leading_side(trial) != "b":
            return False
        if not (failure and failure.kind == "desync" and isinstance(b, Transcript)):
            return False
        ours, theirs = (run.checkpoints.get(failure.moment) for run in (outcome.a, b))
        frame = number_in(ours, "step")
        if frame is None or number_in(theirs, "step") is None:
            return False
        steps = trial.steps[: failure.moment.steps]
        idling = Trial(trial.seed, trial.cheat, (*steps, Hold((), MOST_SHIFT)), trial.a)
        captures = self.play(launcher, idling, "a").captures[: frame + MOST_SHIFT + 1]
        later = {digest_of(capture.checkpoint) for capture in captures[frame:]}
        if len(later) == 1:  # The game waits for its player, so no number of frames shifts it.
            return False
        return digest_of(theirs) in {*later, digest_of(captures[max(0, frame - 1)].checkpoint)}

    def reviewed(self, launcher: Launcher, trial: Trial, outcome: Outcome) -> Outcome:
        """Returns the outcome without its failure, if that is no fault of the game's."""
        if self._is_only_shifted(launcher, trial, outcome):
            return Outcome(None, replace(outcome.a, lost=NO_CLOCK), outcome.b)
        for name in sorted(trial.checks):
            if outcome.failure:
                outcome = replace(outcome, failure=CHECKS[name].review(self, trial, outcome))
        return outcome

    def perform(self, launcher: Launcher, trial: Trial) -> Outcome:
        """Runs both sides of the trial once."""
        leader = None  # If run b presses keys of its own, then run a must keep to its clock.
        if self.game.traits.clock_runs and leading_side(trial) == "b":
            leader = self.play(launcher, trial, "b")
        a = self.play(launcher, trial, "a", leader)
        is_unrecorded = trial.replayed and not a.recording
        if a.failure("a") or a.refusal or is_unrecorded or self.only_a:
            outcome = Outcome(a.failure("a"), a)
        elif trial.replayed:
            outcome = self.compare(trial, a, self.replay(launcher, trial, a))
        else:
            outcome = self.compare(trial, a, leader or self.play(launcher, trial, "b", a))
        return self.reviewed(launcher, trial, outcome)

    # Many runs.

    def recurs(self, trial: Trial, runs: int, until: Until = Until.END) -> Rate:
        """Performs the trial up to `runs` times, and counts its failures."""
        failures, tries = [], 0
        while tries < runs:
            with self.launcher() as launcher:
                outcome = self.perform(launcher, trial)
            tries += 1
            if outcome.failure:
                failures.append(outcome.failure)
            if until is (Until.FAILURE if outcome.failure else Until.PASS):
                break
        return Rate(trial, tuple(failures), tries, outcome)

    def outcome(self, trial: Trial) -> Outcome:
        """Returns that of the first attempt that fails, or else that of the last."""
        return self.recurs(trial, self.attempts, Until.FAILURE).last

    def failure(self, trial: Trial) -> Failure | None:
        return self.outcome(trial).failure
