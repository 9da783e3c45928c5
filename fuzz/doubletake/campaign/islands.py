"""Passes what each case's search has learnt on to a later case, and sums up what was reached.

The cases take turns at a number of islands. A case waits for the one before it on its own island,
and knows nothing of those in between. So it does not depend on how many workers ran beside it.

A quarter of the islands are deep: each keeps one seed, and its corpus grows all night. The others
keep only what they learnt of the keys, and play each case on a new seed.
"""

import bisect
from dataclasses import replace
from typing import Any

from ..model.case import Case
from ..model.code_map import CodeMap
from ..model.game import Game
from ..model.reach import Brief, Finds, Reach
from ..store.database import Database
from ..support import typed

# How many islands there are from each case on. Few get deep soonest, and more keep more workers
# busy. The last number is that of --generation. All were chosen by judgement.
FIRST_ISLANDS, SECOND_ISLANDS = 8, 32
SECOND_FROM, LAST_FROM = 512, 4096
DEEP = 0, 3  # Of every eight. One number is odd, since some bots play only every second case.

# The names of facts. A number follows the first two.
ISLAND, CODE, REACH = "island ", "code ", "reach"
WALKS = "walks"  # Cases, each with the route that it walks: see inheritance.py.


class Islands:
    def __init__(self, game: Game, code: CodeMap | None, most: int, database: Database) -> None:
        self._most = most
        self._walking = {case % FIRST_ISLANDS for case, _ in database.fact(WALKS, ())}
        self.stored: dict[int, str] = database.numbered_facts(ISLAND)
        self.code: list[int] = []  # The points that were reached, in the order of their cases.
        self._cases: list[int] = []  # The case of each.
        self._known: set[int] = set()
        for case, points in sorted(database.numbered_facts(CODE).items()):
            self._add_code(case, points)
        hints = game.target.search
        self.reach = Reach(unseen=[*hints.progress, *hints.place])
        if stored := database.fact(REACH):
            self.reach = typed.load(Reach, stored)
        elif code:
            self.reach.unit, self.reach.total = code.unit, code.total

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
            self.code[: bisect.bisect_right(self._cases, self.awaited_by(case.number))],
            deadline is not None,
            deadline,
        )
        return replace(case, brief=brief)

    def _add_code(self, case: int, points: Any) -> list[int]:
        fresh = [point for point in points if point not in self._known]
        self._known.update(fresh)
        self.code += fresh
        self._cases += [case] * len(fresh)
        return fresh

    def merge(self, finds: Finds, seconds: float) -> dict[str, Any]:
        """Takes the finds of the next case, and returns the facts that change with them."""
        island = self._island(finds.case)
        self.stored[island] = finds.island
        facts: dict[str, Any] = {f"{ISLAND}{island}": finds.island}
        if fresh := self._add_code(finds.case, finds.code):
            facts[f"{CODE}{finds.case}"] = fresh
        self.reach.add(finds, len(self.code), seconds)
        return {**facts, REACH: typed.dump(self.reach)}
