"""Second runs: a case's recording is replayed, or its steps are taken again under a variation."""

import contextlib
from dataclasses import dataclass, replace
from typing import Sequence

from ..checks import CHECKS, leading_side, make_plan
from ..drivers import replays
from ..drivers.connect import open_session
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.moment import Moment
from ..model.outcome import Outcome, Playback, Transcript
from ..model.trial import Setting, Trial, Variation
from . import compare, recordings
from .judge import Judge
from .record import Record
from .run import NOT_QUIT, Run, conclude


@dataclass
class _Seat:
    record: Record
    trial: Trial
    checks: Sequence[str]
    session: Session
    second: Transcript
    neighbours: tuple[Trial, ...]


def _trial_of(record: Record, mix: Variation) -> Trial:
    return replace(record.trial, b={**record.player.habits, **mix}, replayed=False)


@dataclass(frozen=True)
class SecondRuns:
    judge: Judge
    launcher: Launcher
    plain: Sequence[str]  # The checks that a run counts for if nothing varies it.

    def replay(self, records: Sequence[Record], variation: Variation) -> None:
        runs = [(record, replace(record.trial, b=variation), record.first) for record in records]
        self._verify(runs, [*variation] or self.plain)

    def _verify(
        self, runs: Sequence[tuple[Record, Trial, Transcript]], checks: Sequence[str]
    ) -> None:
        game = self.judge.game
        recorded = [(trial, live.recording) for _, trial, live in runs if live.recording]
        plans = [make_plan(game, trial, "b") for trial, _ in recorded]
        files = [file for _, file in recorded]
        longest = max((live.length(len(trial.steps)) for _, trial, live in runs), default=0)
        playbacks = iter(replays.verify_all(self.launcher, plans, files, longest))
        for record, trial, live in runs:
            playback = next(playbacks) if live.recording else None
            outcome = Outcome(None, live, playback)
            if playback:
                failure = compare.of_replay(live, playback, trial, game)
                outcome = replace(outcome, failure=failure)
            self.add(record, trial, outcome, checks)

    def add(
        self,
        record: Record,
        trial: Trial,
        outcome: Outcome,
        checks: Sequence[str],
        neighbours: tuple[Trial, ...] = (),
    ) -> None:
        """Notes what came of a trial, and looks closer at one that passed."""
        doubt, second = "", outcome.b
        if isinstance(second, Playback) and not outcome.failure:
            doubt = recordings.shortfall(self.judge, self.launcher, record, outcome.a, second)
        record.add(trial, outcome, checks, neighbours, doubt)
        game = self.judge.game
        has_both = game.facts.playback_observed and game.has_state and game.target.compare_screens
        if has_both and not outcome.failure:
            if isinstance(second, Transcript):
                self._compare_screens(record, trial, outcome.a, second, checks)
            elif second and game.traits.playback_looks_alike and not trial.checks:
                if failure := compare.of_played_frames(outcome.a, second, game):
                    record.add_failure(trial, failure, checks)

    def _compare_screens(
        self, record: Record, trial: Trial, a: Transcript, b: Transcript, checks: Sequence[str]
    ) -> None:
        """The state may leave something out, so screens count wherever they would without it."""
        quiet = [name for name in checks if CHECKS[name].compares_screens(self.judge.game)]
        failure = compare.of_frames(a, b) if quiet else None
        if failure and len(quiet) < len(checks):
            trial = replace(trial, b={**trial.a, **{name: trial.b[name] for name in quiet}})
            failure = replace(self.judge, visual=True).perform(self.launcher, trial).failure
        if failure:
            record.add_failure(trial, failure, quiet)

    def play(self, mixes: Sequence[tuple[Record, Variation]], record: bool) -> None:
        """One after another, in the lanes of a process for as long as that lasts."""
        waiting = []
        for case, mix in mixes:
            trial = _trial_of(case, mix)
            if self.judge.game.traits.clock_runs and leading_side(trial):
                # Run a must keep to the clock of run b, so the case's first run will not do.
                self.add(case, trial, self.judge.perform(self.launcher, trial), [*mix])
            else:
                waiting.append((case, mix))
        while waiting:
            seats = self._fill_process(waiting, record)
            for seat in seats:
                self.add(seat.record, *self._judged(seat), seat.checks, seat.neighbours)
            sound = [s for s in seats if record and s.second.recording and not s.record.symptoms]
            again = [replace(s.trial, a=s.trial.b, b={}, replayed=True) for s in sound]
            self._verify([(s.record, t, s.second) for s, t in zip(sound, again)], self.plain)

    def _judged(self, seat: _Seat) -> tuple[Trial, Outcome]:
        trial, first = seat.trial, seat.record.first
        outcome = Outcome(compare.of_runs(first, seat.second), first, seat.second)
        if not outcome.failure or outcome.failure.kind != "desync":
            return trial, outcome
        if self.judge.game.facts.unmodified:
            return trial, self.judge.reviewed(self.launcher, trial, outcome)
        if seat.record.symptoms:  # Its first run has failed already, so nothing is excused.
            return trial, outcome
        for name in seat.checks:
            if CHECKS[name].may_rightly_differ(self.judge, trial):
                without = trial.with_setting("b", name, trial.a.get(name, Setting()))
                return without, self.judge.perform(self.launcher, without)
        return trial, outcome

    def _fill_process(self, waiting: list[tuple[Record, Variation]], record: bool) -> list[_Seat]:
        game = self.judge.game
        seats: list[_Seat] = []
        with contextlib.ExitStack() as stack:
            while waiting:
                case, mix = waiting.pop(0)
                trial = _trial_of(case, mix)
                plan = make_plan(game, trial, "b")
                if not seats:
                    session = open_session(self.launcher, plan)
                    stack.callback(session.close)
                lane = session.beside(len(seats)) if seats else session
                run = Run(self.launcher, plan, case.player.looks, seat=lane, record=record)
                with contextlib.closing(run):
                    # Rules that start on garbage may hang, and each hang is a long wait.
                    run.advance(Moment(0, late=True))
                    if not compare.of_runs(case.first, run.transcript):
                        run.finish(case.first)
                others = tuple(seat.record.trial for seat in seats)
                seat = _Seat(case, trial, [*mix] or self.plain, run.session, run.transcript, others)
                seats.append(seat)
                if session.connection.gone:
                    return seats
            self._quit(session, seats)
        return seats

    def _quit(self, session: Session, seats: Sequence[_Seat]) -> None:
        """A game may fail as it quits, or report a failure and play on."""
        whole = Transcript()
        staying = [seat for seat in seats if seat.session.connection is session.connection]
        quits = all(seat.record.first.unrecorded != NOT_QUIT for seat in seats)
        conclude([(session, whole)], quits)
        for seat in staying:
            seat.second.film, seat.second.killed = whole.film, whole.killed
            if seat.session is session:
                seat.second.recording = whole.recording
            elif whole.unrecorded != NOT_QUIT:
                seat.second.recording = seat.session.recording()
        if whole.stop:
            alone = (s for s in seats if self.judge.suited_to(whole.stop.kind).failure(s.trial))
            for seat in (seats[1:] and [*alone]) or seats[-1:]:
                seat.second.stop = seat.second.stop or whole.stop
