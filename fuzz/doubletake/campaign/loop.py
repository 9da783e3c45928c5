"""Hands out batches, and takes their results in order."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable

from ..batch import Result
from ..bots.archive import Archive
from ..cases import BATCH_SIZE, Case, make_case
from ..game import Game
from .database import Database
from .ledger import Ledger
from .progress import Update
from .settings import Settings
from .workers import Pending, Workers


@dataclass
class Loop:
    game: Game
    settings: Settings
    out: Path
    database: Database
    ledger: Ledger
    guard: Callable[[Result], None]  # Raises if a result cannot be trusted or kept.

    def __post_init__(self) -> None:
        self.merged, self.cases, self.turns, _ = self.database.totals()
        self.archive = Archive(self.game, self.database.fact("archive"))
        # The explorer's cases of one generation all start from the same archive.
        self.discoveries: list[Any] = self.database.fact("discoveries", [])
        self._per_generation = (self.settings.generation or BATCH_SIZE) // BATCH_SIZE
        self._zero = time.monotonic() - float(self.database.fact("seconds", 0))

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._zero

    @property
    def done(self) -> float:
        """The fraction of the cases or of the hours, whichever is further."""
        cases, hours = self.settings.cases, self.settings.hours
        return max(self.cases / cases if cases else 0, self.seconds / 3600 / hours if hours else 0)

    def _cases_of(self, batch: int) -> list[Case]:
        """Empty past the end, or while the generation before has not been merged."""
        settings, first = self.settings, batch * BATCH_SIZE
        assert settings.seed is not None and settings.bot
        numbers = range(first, min(first + BATCH_SIZE, settings.cases or first + BATCH_SIZE))
        can_cheat = bool(self.game.target.cheat_args)

        def make(number: int) -> Case:
            return make_case(
                settings.seed or 0, number, settings.bot or "", settings.turns, can_cheat
            )

        if not numbers or make(first).bot != "explorer":
            return list(map(make, numbers))
        if batch // self._per_generation > self.merged // self._per_generation:
            return []
        return [self.archive.direct(make(number), settings.turns) for number in numbers]

    def run(self, workers: Workers, update: Update) -> None:
        pending: dict[int, Pending] = {}
        while not self.cases or self.done < 1:
            for batch in range(self.merged, self.merged + workers.appetite()):
                if batch not in pending and (cases := self._cases_of(batch)):
                    pending[batch] = workers.submit(cases)
            self._absorb(pending.pop(self.merged)())
            done, seconds = min(1.0, self.done), self.seconds
            left = seconds * (1 - done) / done
            update(done, left, self.cases, self.turns / seconds, len(self.ledger.bugs))
            if self.settings.fail_fast and self._has_new_bug():
                break

    def _has_new_bug(self) -> bool:
        return bool(set(self.ledger.bugs) - set(self.database.fact("known") or ()))

    def _absorb(self, result: Result) -> None:
        self.guard(result)
        facts: dict[str, Any] = {}
        bugs = self.ledger.sort(result.suspects, self.seconds)
        if result.suspects:
            self.guard(result)
            facts["ledger"] = self.ledger.to_json()
        if result.discoveries:
            facts["discoveries"] = self.discoveries = self.discoveries + result.discoveries
        if self.discoveries and (self.merged + 1) % self._per_generation == 0:
            self.close_generation()
            facts.update(archive=self.archive.to_json(), discoveries=[])
        self.database.add_batch(self.merged, result, bugs, self.seconds, facts)
        self.merged += 1
        self.cases += len(result.cases)
        self.turns += sum(case.turns for case in result.cases)

    def close_generation(self) -> None:
        for found in self.discoveries:
            self.archive.merge(found)
        self.discoveries = []
