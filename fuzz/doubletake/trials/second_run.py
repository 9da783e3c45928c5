"""Second runs: a case's recording is replayed, or its steps are taken again under a variation."""

import contextlib
from dataclasses import dataclass, replace
from typing import Sequence

from ..checks import CHECKS, make_plan
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..drivers.session import Session, open_session
from ..model.moment import Moment
from ..model.outcome import Outcome, Transcript
from ..model.trial import Trial, Variation
from . import compare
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
            failure = (
                compare.of_replay(live, playback, trial, game.target.keys) if playback else None
            )
            record.add(trial, Outcome(failure, live, playback), checks)

    def play(self, mixes: Sequence[tuple[Record, Variation]], record: bool) -> None:
        """One after another, in the lanes of a process for as long as that lasts."""
        game, waiting = self.judge.game, list(mixes)
        while waiting:
            seats = self._fill_process(waiting, record)
            for seat in seats:
                first, second = seat.record.first, seat.second
                outcome = Outcome(compare.of_runs(first, second), first, second)
                seat.record.add(seat.trial, outcome, seat.checks, seat.neighbours)
                if not outcome.failure and game.filmed and game.target.state.fields:
                    self._compare_frames(seat)
            sound = [s for s in seats if record and s.second.recording and not s.record.symptoms]
            again = [replace(s.trial, a=s.trial.b, b={}, replayed=True) for s in sound]
            self._verify([(s.record, t, s.second) for s, t in zip(sound, again)], self.plain)

    def _compare_frames(self, seat: _Seat) -> None:
        """Pixels count only under variations that cannot rightly change them."""
        trial, first = seat.trial, seat.record.first
        failure = compare.of_frames(first, seat.second)
        quiet = [name for name in seat.checks if not CHECKS[name].shows]
        if failure and len(quiet) < len(seat.checks):
            trial = replace(trial, b={**trial.a, **{name: trial.b[name] for name in quiet}})
            second = self.judge.play(self.launcher, trial, "b", first) if quiet else first
            failure = compare.of_frames(first, second)
        if failure:
            seat.record.add_failure(trial, failure, quiet)

    def _fill_process(self, waiting: list[tuple[Record, Variation]], record: bool) -> list[_Seat]:
        game = self.judge.game
        seats: list[_Seat] = []
        with contextlib.ExitStack() as stack:
            while waiting:
                case, mix = waiting.pop(0)
                trial = replace(case.trial, b={**case.player.habits, **mix}, replayed=False)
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
            seat.second.film = whole.film
            if whole.unrecorded != NOT_QUIT:
                seat.second.recording = seat.session.recording()
        if whole.stop:
            alone = (s for s in seats if self.judge.suited_to(whole.stop.kind).failure(s.trial))
            for seat in (seats[1:] and [*alone]) or seats[-1:]:
                seat.second.stop = seat.second.stop or whole.stop
