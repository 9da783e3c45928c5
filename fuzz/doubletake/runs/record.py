"""Keeps, for one case, which checks it passed, which were cut short, and what failed."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Iterator, Sequence

from ..checks import CHECKS
from ..model import batch, script
from ..model.batch import CaseResult
from ..model.cause import Symptom
from ..model.observation import digest_of
from ..model.outcome import Failure, Outcome, Transcript
from ..model.reach import Finds
from ..model.trial import Trial
from ..search.signs import ENOUGH_SCREENS
from .player import Player

MAX_DETAILS = 4096  # Characters of a failure's log. The ledger may hold many symptoms.


@dataclass
class Record:
    player: Player
    trial: Trial  # The trial of its first run.
    neighbours: tuple[Trial, ...] = ()  # The other games in the process of that run.
    symptoms: list[Symptom] = field(default_factory=list)
    checked: set[str] = field(default_factory=set)
    cut_short: dict[str, str] = field(default_factory=dict)  # Why, by check; "" for the first run.
    scouted: dict[str, int] = field(default_factory=dict)  # The search's steps and screens.
    finds: Finds | None = None
    past_menus: bool | None = None  # Whether it got past the game's menus, if that was in doubt.
    experiments: dict[object, str] = field(default_factory=dict)  # See recordings.shortfall.
    tell: batch.Tell = batch.tell_nobody

    @property
    def first(self) -> Transcript:
        return self.player.transcript

    def add_failure(
        self,
        trial: Trial,
        failure: Failure,
        checks: Sequence[str] = (),
        neighbours: tuple[Trial, ...] = (),
    ) -> None:
        failure = replace(failure, details=failure.details[-MAX_DETAILS:])
        varied = any(CHECKS[name].varies for name in checks)
        number, beside = self.player.case.number, neighbours or self.neighbours
        self.symptoms.append(Symptom(number, trial, failure, tuple(checks), varied, beside))
        self.tell(batch.Sighting.of(self.symptoms[-1]))

    def add(
        self,
        trial: Trial,
        outcome: Outcome,
        checks: Sequence[str],
        neighbours: tuple[Trial, ...] = (),
        doubt: str = "",
    ) -> None:
        """A check counts only if both runs went the whole way, and its variation took place.

        `doubt` says why the comparison could not have failed, if it could not.
        """
        if outcome.failure:
            self.add_failure(trial, outcome.failure, checks, neighbours)
        for name in checks:
            why = outcome.shortfall or outcome.undone.get(name) or doubt
            if why and not outcome.failure:
                self.cut_short[name] = why
            else:
                self.checked.add(name)

    def result(self) -> CaseResult:
        case, steps = self.player.case, self.trial.steps
        digest = hashlib.sha256(script.spell(steps).encode()).hexdigest()[:12]
        checks = tuple(sorted(self.checked))
        return CaseResult(case.number, case.bot, case.seed, case.cheat, len(steps), digest, checks)

    def _captures_show_play(self) -> bool:
        """'start' keys may fail to start a game, and a menu has state and frames too."""
        game, captures = self.player.game, self.first.captures
        if game.target.state.clock:
            return len({capture.clock for capture in captures}) > 1
        if game.judged_by_pixels:
            enough = min(ENOUGH_SCREENS, self.player.case.length // 2)
            return len({capture.frame for capture in captures}) >= enough
        return True

    def signs_of_play(self) -> Iterator[str]:
        """Yields the signs in `batch.WITHOUT_PLAY` that the case shows, until one is lacking."""
        enough = min(batch.FEWEST_STEPS, self.player.case.length)
        checkpoints = [checkpoint for checkpoint in self.first.checkpoints.values() if checkpoint]
        states: set[str] = set()
        for checkpoint in checkpoints:
            if len(states) < enough:
                states.add(digest_of(checkpoint))
        moved = len(states) >= min(enough, max(2, len(checkpoints)))
        in_play = self.player.in_play and self.past_menus is not False
        in_play = in_play and self._captures_show_play()
        for sign, shown in zip(batch.WITHOUT_PLAY, (in_play, self.first.answered >= enough, moved)):
            if not shown:
                return
            yield sign

    def tallies(self) -> Iterator[tuple[str, str]]:
        player = self.player
        yield from ((batch.PLAYED, sign) for sign in self.signs_of_play())
        for name in self.cut_short.keys() - self.checked:
            yield batch.SHORT, batch.shortfall(name, self.cut_short[name])
        for path, reason in self.first.left_out.items():
            yield batch.LEFT_OUT, f"{path}\t{reason}"
        for mark, values in zip(player.game.marks, zip(*(values for _, values in player.timeline))):
            for value in (value for value in set(values) if 0 <= value < len(mark.labels)):
                yield batch.MARK, f"{mark.name}={mark.labels[value]}"
                if not player.case.cheat:
                    yield batch.HONEST_MARK, f"{mark.name}={mark.labels[value]}"
        for checkpoint in self.first.checkpoints.values():
            match checkpoint:
                case {"player": [int(x), int(y)]}:
                    yield batch.TRAIL, f"{x // batch.TRAIL_CELL},{y // batch.TRAIL_CELL}"
