"""Deals a campaign's cases in batches, and merges what the explorer learns from them.

The explorer's cases come in generations. All cases of one generation start from the same archive,
and their discoveries are merged only when it is complete. So a case does not depend on how many
workers ran beside it.
"""

import json
from dataclasses import replace
from typing import Any, Iterator

from ..bots.archive import Archive
from ..model.batch import BatchResult
from ..model.case import BATCH_SIZE, REAL_TIME, SCOUT, Case, Lookahead, make_case
from ..model.game import Game
from ..model.playthrough import Playthrough
from ..runs.exploring import can_explore_ahead
from ..store.database import Database
from .islands import WALKS, Islands
from .settings import Settings

# These are chosen by judgement. With --bot explorer, the generations of the first cases are small,
# since two searches get deep sooner than many that start from the same archive.
FIRST_CASES, FIRST_GENERATIONS = 384, 2 * BATCH_SIZE
# A search checks nothing, so a short campaign of mixed bots has none. Without --hours, they begin
# with this case.
MIXED_FROM = 512
# Without the search, one case in so many plays on from a recorded route.
BRANCH_PERIOD = 8


def learned(game: Game, database: Database) -> Archive:
    """Returns the archive with everything that the committed cases found."""
    archive = Archive(game, database.fact("archive"))
    for found in database.fact("discoveries", []):
        archive.merge(found)
    return archive


def searches(game: Game, bot: str | None) -> bool:
    """Whether the search may lead this bot's cases."""
    return game.facts.unknown_controls or (bot == SCOUT and not game.real_time)


class Cases:
    def __init__(
        self, game: Game, settings: Settings, database: Database, islands: Islands
    ) -> None:
        self._islands = islands
        self._walks = {n: Playthrough.from_json(own) for n, own in database.fact(WALKS, ())}
        self._game, self._settings = game, settings
        self._archive = Archive(game, database.fact("archive"))
        self._discoveries: list[Any] = database.fact("discoveries", [])  # Of this generation.
        self._stored = ""  # The archive as JSON, once a search ahead has needed that.
        self.merged = database.totals()[1]  # How many cases have their results in.
        self._dealt: set[int] = set()  # The first case of each batch that is being played.

    def _batch(self, first: int) -> range:
        # Cases that share no process gain nothing from waiting for each other.
        shares = self._game.cases_at_once > 1 and not searches(self._game, self._settings.bot)
        stop = first + (BATCH_SIZE - first % BATCH_SIZE if shares else 1)
        return range(first, min(stop, self._settings.cases or stop))

    def _bot(self, number: int) -> str:
        bot, game = self._settings.bot, self._game
        assert bot
        if game.real_time and bot in ("mixed", SCOUT):
            return REAL_TIME
        if game.facts.unknown_controls and bot == "mixed":
            return "classic" if game.target.glyphs.player and number % 2 else SCOUT
        return bot

    def _case(self, number: int) -> Case:
        seed, steps = self._settings.seed, self._settings.steps
        assert seed is not None
        case = make_case(self._game.target, seed, number, self._bot(number), steps)
        if number in self._walks:
            return self._walks[number].as_case(case)
        if self._walks and number % BRANCH_PERIOD == 1 and not self._keeps_routes(case):
            return case.rng("route").choice([*self._walks.values()]).branch(case)
        return case.after(self._game.opening)

    def _keeps_routes(self, case: Case) -> bool:
        """Whether the case's bot has taken in the routes that were walked."""
        if case.bot == "explorer":  # On its way along a route, it sees nothing but marks.
            return bool(self._game.marks and self._generation_of(case.number))
        return searches(self._game, case.bot)

    def _generation_of(self, number: int) -> int:
        """Returns the first case of that case's generation."""
        first, size = 0, self._settings.generation or BATCH_SIZE
        if self._settings.bot == "explorer" and can_explore_ahead(self._game):
            if number < FIRST_CASES:
                size = min(size, FIRST_GENERATIONS)
            else:
                first = FIRST_CASES
        return number - (number - first) % size

    def _for_explorer(self, case: Case, deadline: float | None) -> Case:
        is_wanted = self._settings.bot == "explorer" or deadline or case.number >= MIXED_FROM
        if not (is_wanted and can_explore_ahead(self._game)):
            return self._archive.direct(case, case.rng("start"))
        self._stored = self._stored or json.dumps(self._archive.to_json())
        return replace(case, lookahead=Lookahead(self._stored, deadline))

    def deal(self, ahead: int, deadline: float | None) -> Iterator[list[Case]]:
        """Yields those of the next `ahead` batches that are ready and have not been dealt yet.

        With --hours, `deadline` says when their searches must end.
        """
        numbers = self._batch(self.merged)
        for _ in range(ahead):
            if numbers and numbers.start not in self._dealt:
                cases = map(self._case, numbers)
                bot = self._case(numbers.start).bot
                if bot != "explorer" and searches(self._game, bot):
                    if self._islands.awaited_by(numbers.start) < self.merged:
                        self._dealt.add(numbers.start)
                        yield [self._islands.brief(case, deadline) for case in cases]
                elif bot != "explorer":
                    self._dealt.add(numbers.start)
                    yield list(cases)
                elif self._generation_of(numbers.start) == self._generation_of(self.merged):
                    self._dealt.add(numbers.start)
                    yield [self._for_explorer(case, deadline) for case in cases]
            numbers = self._batch(numbers.stop)

    def merge(self, result: BatchResult, seconds: float) -> dict[str, Any]:
        """Takes the next result in order, and returns the facts that change with it."""
        self._dealt.remove(self.merged)
        self.merged += len(result.cases)
        return self._merge_discoveries(result) | self._islands.merge(result, seconds)

    def _merge_discoveries(self, result: BatchResult) -> dict[str, Any]:
        self._discoveries = self._discoveries + result.discoveries
        if not self._discoveries or self._generation_of(self.merged) != self.merged:
            return {"discoveries": self._discoveries} if result.discoveries else {}
        for found in self._discoveries:
            self._archive.merge(found)
        self._discoveries, self._stored = [], ""
        return {"archive": self._archive.to_json(), "discoveries": []}
