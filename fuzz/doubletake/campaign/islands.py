"""Passes what each case's search has learnt on to a later case.

The cases take turns at a number of islands. A case waits for the one before it on its own island,
and knows nothing of those in between. So it does not depend on how many workers ran beside it.

A quarter of the islands are deep: each keeps one seed, and its corpus grows all night. The others
keep only what they learnt of the keys, and play each case on a new seed.
"""

from dataclasses import replace
from typing import Any

from ..model.batch import BatchResult
from ..model.case import Case
from ..model.game import Game
from ..model.reach import Brief
from ..store.database import Database
from .reached import Reached

# How many islands there are from each case on. Few get deep soonest, and more keep more workers
# busy. The last number is that of --generation. All were chosen by judgement.
FIRST_ISLANDS, SECOND_ISLANDS = 8, 32
SECOND_FROM, LAST_FROM = 512, 4096
DEEP = 0, 3  # Of every eight. One number is odd, since some bots play only every second case.

ISLAND = "island "  # With a number, it names a fact.
# Of the corpora that islands have given up, the furthest is kept for corpus.json, under a number
# that no case has. A fact says how far it got.
RETIRED_ISLAND, RETIRED = -1, "retired"
WALKS = "walks"  # Cases, each with the route that it walks: see inheritance.py.


class Islands:
    def __init__(self, game: Game, most: int, database: Database, reached: Reached) -> None:
        self._game, self._most = game, most
        self._walking = {case % FIRST_ISLANDS for case, _ in database.fact(WALKS, ())}
        self.stored: dict[int, str] = database.numbered_facts(ISLAND)
        self._reached = reached
        self._retired: list[float] = database.fact(RETIRED, [])

    def _count(self, case: int) -> int:
        if case >= LAST_FROM:
            return self._most
        return SECOND_ISLANDS if case >= SECOND_FROM else FIRST_ISLANDS

    def _island(self, case: int) -> int:
        return case % self._count(case)

    def awaited_by(self, case: int) -> int:
        """Returns the last case that must be merged before this one begins. It may be negative."""
        earlier = range(case - 1, case - self._count(case), -1)
        same = (n for n in earlier if n >= 0 and self._island(n) == self._island(case))
        return next(same, case - self._count(case))

    def brief(self, case: Case, deadline: float | None) -> Case:
        island = self._island(case.number)
        brief = Brief(
            self.stored.get(island, "null"),
            island % FIRST_ISLANDS in DEEP or island in self._walking,
            self._reached.code_until(self.awaited_by(case.number)),
            deadline is not None,
            deadline,
            covers=bool(self._game.code_layout),
        )
        return replace(case, brief=brief)

    def merge(self, result: BatchResult, seconds: float) -> dict[str, Any]:
        """Takes the next result in order, and returns the facts that change with it."""
        facts = self._reached.merge(result, seconds)
        for finds in result.finds:
            island = self._island(finds.case)
            if [*finds.retired] > self._retired:
                self._retired = facts[RETIRED] = [*finds.retired]
                facts[f"{ISLAND}{RETIRED_ISLAND}"] = self.stored[island]
            self.stored[island] = facts[f"{ISLAND}{island}"] = finds.island
        return facts
