"""The second runs of a batch. Each case's first run serves as run a of all its trials."""

import contextlib
from dataclasses import dataclass, replace
from typing import Sequence

from ..checks import CHECKS, leading_side, make_plan
from ..checks.selection import compares_screens
from ..drivers import replays
from ..drivers.launcher import Launcher
from ..drivers.session import Session
from ..model.moment import Moment
from ..model.outcome import Outcome, Playback, Transcript
from ..model.trial import Setting, Trial, Variation
from . import compare, recordings
from .ending import NOT_QUIT
from .judge import Judge
from .record import Record
from .where import SharedProcess


@dataclass(frozen=True)
class _Pair:
    """A trial of a case, and the checks that it counts for."""

    record: Record
    trial: Trial
    checks: Sequence[str]
    a: Transcript


@dataclass(frozen=True)
class SecondRuns:
    judge: Judge
    launcher: Launcher
    plain: Sequence[str]  # The checks that a run counts for if nothing varies it.

    def add(
        self,
        record: Record,
        trial: Trial,
        outcome: Outcome,
        names: Sequence[str],
        neighbours: tuple[Trial, ...] = (),
    ) -> None:
        """Notes what came of a trial of those checks, and looks closer at one that passed."""
        doubt, b, game = "", outcome.b, self.judge.game
        if isinstance(b, Playback) and not outcome.failure:
            doubt = recordings.shortfall(self.judge, self.launcher, record, outcome.a, b)
        record.add(trial, outcome, names, neighbours, doubt)
        has_both = game.facts.playback_observed and game.has_state and game.target.compare_screens
        if has_both and not outcome.failure:
            if isinstance(b, Transcript):
                self._compare_screens(record, trial, outcome.a, b, names)
            elif b and game.traits.playback_looks_alike and not trial.checks:
                if failure := compare.of_played_frames(outcome.a, b, game):
                    record.add_failure(trial, failure, names)

    def _compare_screens(
        self, record: Record, trial: Trial, a: Transcript, b: Transcript, names: Sequence[str]
    ) -> None:
        """The state may leave something out, so screens count wherever they would without it."""
        quiet = [name for name in names if compares_screens(CHECKS[name], self.judge.game)]
        failure = compare.of_frames(a, b) if quiet else None
        if failure and len(quiet) < len(names):
            trial = replace(trial, b={**trial.a, **{name: trial.b[name] for name in quiet}})
            failure = replace(self.judge, visual=True).perform(self.launcher, trial).failure
        if failure:
            record.add_failure(trial, failure, quiet)

    def _compare(self, pair: _Pair, b: Transcript | Playback) -> Outcome:
        """Only a desync is reviewed here. To rerun a hang would hold up the batch."""
        outcome = self.judge.compare(pair.trial, pair.a, b)
        if outcome.failure and outcome.failure.kind == "desync":
            return self.judge.reviewed(self.launcher, pair.trial, outcome)
        return outcome

    # Playbacks.

    def replay(self, records: Sequence[Record], variation: Variation) -> None:
        """Has the game replay each case's recording, under one variation."""
        names = [*variation] or self.plain
        self._replay([_Pair(r, replace(r.trial, b=variation), names, r.first) for r in records])

    def _replay(self, pairs: Sequence[_Pair]) -> None:
        """All the recordings go to one process, if the replay command takes several."""
        recorded = [(pair.trial, pair.a.recording) for pair in pairs if pair.a.recording]
        plans = [make_plan(self.judge.game, trial, "b") for trial, _ in recorded]
        files = [file for _, file in recorded]
        longest = max((pair.a.length(len(pair.trial.steps)) for pair in pairs), default=0)
        playbacks = iter(replays.verify_all(self.launcher, plans, files, longest))
        for pair in pairs:
            outcome = Outcome(None, pair.a)
            if pair.a.recording:
                outcome = self._compare(pair, next(playbacks))
            self.add(pair.record, pair.trial, outcome, pair.checks)

    # Live runs.

    def play(self, mixes: Sequence[tuple[Record, Variation]], record: bool) -> None:
        """Takes each case's steps again under its variation, sharing processes where it can.

        With `record`, the second runs are recorded too, and their own recordings are replayed.
        """
        game, waiting = self.judge.game, []
        for case, mix in mixes:
            trial = replace(case.trial, b={**case.player.habits, **mix}, replayed=False)
            if game.traits.clock_runs and leading_side(trial):
                # Run a must keep to the clock of run b, so the case's first run will not do.
                self.add(case, trial, self.judge.perform(self.launcher, trial), [*mix])
            else:
                waiting.append(_Pair(case, trial, [*mix] or self.plain, case.first))
        while waiting:
            seconds = self._play_in_one_process(waiting[: game.cases_at_once], record)
            played, waiting = waiting[: len(seconds)], waiting[len(seconds) :]
            sound = []
            for count, (pair, b) in enumerate(zip(played, seconds)):
                neighbours = tuple(earlier.record.trial for earlier in played[:count])
                self.add(pair.record, *self._judge_live(pair, b), pair.checks, neighbours)
                if record and b.recording and not pair.record.symptoms:
                    sound.append(_Pair(pair.record, pair.trial.replaying_b(), self.plain, b))
            self._replay(sound)

    def _play_in_one_process(self, pairs: Sequence[_Pair], record: bool) -> list[Transcript]:
        """Returns run b of each pair, for as many pairs as the process lasts."""
        runs: list[tuple[Session, Transcript]] = []
        with contextlib.closing(SharedProcess(self.launcher, record)) as process:
            judge = replace(self.judge, where=process)
            for pair in pairs:
                with judge.start(self.launcher, pair.trial, "b", pair.record.player.looks) as run:
                    # Rules that start on garbage may hang, and each hang is a long wait.
                    run.advance(Moment(0, late=True))
                    if not compare.of_runs(pair.a, run.transcript):
                        run.finish(pair.a)
                runs.append((run.session, run.transcript))
                if process.is_gone:
                    return [b for _, b in runs]
            by_keys = all(pair.a.unrecorded != NOT_QUIT for pair in pairs)
            stop = process.quit(runs, by_keys).stop
        seconds = [b for _, b in runs]
        if stop:  # It goes to the runs that also stop alone, or else to the last.
            judge, guilty = self.judge.suited_to(stop.kind), []
            if len(pairs) > 1:
                guilty = [b for pair, b in zip(pairs, seconds) if judge.failure(pair.trial)]
            for b in guilty or seconds[-1:]:
                b.stop = b.stop or stop
        return seconds

    def _judge_live(self, pair: _Pair, b: Transcript) -> tuple[Trial, Outcome]:
        """If a check has rightly made another game of it, the other checks are run without it."""
        trial, outcome, game = pair.trial, self._compare(pair, b), self.judge.game
        is_desync = outcome.failure and outcome.failure.kind == "desync"
        changing = [name for name in pair.checks if CHECKS[name].changes_play]
        if is_desync and changing and game.records and not pair.record.symptoms:
            own = self.judge.outcome(trial.replaying_b())
            if not (own.failure or own.shortfall):
                for name in changing:
                    trial = trial.with_setting("b", name, trial.a.get(name, Setting()))
                outcome = self.judge.perform(self.launcher, trial)
        return trial, outcome
