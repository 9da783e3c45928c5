"""The cases of a campaign, in order, and what the explorer learns from them."""

from typing import Any

from ..bots.archive import Archive
from ..model.batch import BatchResult
from ..model.case import BATCH_SIZE, Case, make_case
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
        self.dealt = self.merged = database.totals()[1]

    def next_batch(self) -> list[Case]:
        """Empty past the end, or while the generation before has not been merged."""
        game, settings, first = self._game, self._settings, self.dealt
        assert settings.seed is not None and settings.bot
        # Cases that share no process gain nothing from waiting for each other.
        stop = first + (BATCH_SIZE - first % BATCH_SIZE if game.cases_at_once > 1 else 1)
        numbers = range(first, min(stop, settings.cases or stop))
        plain = (
            make_case(game.target, settings.seed, n, settings.bot, settings.turns) for n in numbers
        )
        cases = []
        for case in plain:
            if (
                case.bot == "explorer"
                and first // self._generation > self.merged // self._generation
            ):
                return []
            cases.append(
                self._archive.direct(case, settings.turns) if case.bot == "explorer" else case
            )
        self.dealt += len(cases)
        return cases

    def merge(self, result: BatchResult) -> dict[str, Any]:
        """Takes the next result in order, and returns the facts that change with it."""
        self.merged += len(result.cases)
        self._discoveries = self._discoveries + result.discoveries
        if not self._discoveries or self.merged % self._generation:
            return {"discoveries": self._discoveries} if result.discoveries else {}
        for found in self._discoveries:
            self._archive.merge(found)
        self._discoveries = []
        return {"archive": self._archive.to_json(), "discoveries": []}
