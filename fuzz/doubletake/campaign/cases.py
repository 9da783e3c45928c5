"""The cases of a campaign, in order, and what the explorer learns from them."""

from typing import Any, Iterator

from ..bots.archive import Archive
from ..model.batch import BatchResult
from ..model.case import BATCH_SIZE, REAL_TIME, SCOUT, Case, make_case
from ..model.game import Game
from ..store.database import Database
from .settings import Settings


def learned(game: Game, database: Database) -> Archive:
    """The archive, with all that the kept cases found."""
    archive = Archive(game, database.fact("archive"))
    for found in database.fact("discoveries", []):
        archive.merge(found)
    return archive


class Cases:
    def __init__(self, game: Game, settings: Settings, database: Database) -> None:
        self._game, self._settings = game, settings
        self._archive = Archive(game, database.fact("archive"))
        # The explorer's cases of one generation all start from the same archive.
        self._discoveries: list[Any] = database.fact("discoveries", [])
        self._generation = settings.generation or BATCH_SIZE
        self.merged = database.totals()[1]
        self._dealt: set[int] = set()  # The first case of each batch that is out.

    def _batch(self, first: int) -> range:
        # Cases that share no process gain nothing from waiting for each other.
        stop = first + (BATCH_SIZE - first % BATCH_SIZE if self._game.cases_at_once > 1 else 1)
        return range(first, min(stop, self._settings.cases or stop))

    def _case(self, number: int) -> Case:
        settings = self._settings
        assert settings.seed is not None and settings.bot
        left_to_us = settings.bot in ("mixed", SCOUT)
        bot = REAL_TIME if self._game.real_time and left_to_us else settings.bot
        case = make_case(self._game.target, settings.seed, number, bot, settings.steps)
        return case.after(self._game.opening)

    def deal(self, ahead: int) -> Iterator[list[Case]]:
        """Those of the next so many batches that are not out yet, and need not wait."""
        numbers = self._batch(self.merged)
        for _ in range(ahead):
            if numbers and (first := numbers[0]) not in self._dealt:
                if self._case(first).bot != "explorer":
                    self._dealt.add(first)
                    yield [*map(self._case, numbers)]
                elif first // self._generation == self.merged // self._generation:
                    self._dealt.add(first)
                    yield [
                        self._archive.direct(self._case(n), self._settings.steps) for n in numbers
                    ]
            numbers = self._batch(numbers.stop)

    def merge(self, result: BatchResult) -> dict[str, Any]:
        """Takes the next result in order, and returns the facts that change with it."""
        self._dealt.remove(self.merged)
        self.merged += len(result.cases)
        self._discoveries = self._discoveries + result.discoveries
        if not self._discoveries or self.merged % self._generation:
            return {"discoveries": self._discoveries} if result.discoveries else {}
        for found in self._discoveries:
            self._archive.merge(found)
        self._discoveries = []
        return {"archive": self._archive.to_json(), "discoveries": []}
