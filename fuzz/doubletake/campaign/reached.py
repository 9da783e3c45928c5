"""Sums up what a campaign's cases have reached, and chooses the recordings that it keeps."""

import bisect
from typing import Any, Sequence

from ..model import recording
from ..model.batch import BatchResult
from ..model.code_map import LINES
from ..model.reach import Extent, Finds
from ..model.recording import Covered, Footprint
from ..store import reach_facts
from ..store.database import Database

# Without coverage, games that differ may look alike. So many of the first are kept all the same.
KEPT_BLINDLY = 10
LCOV_BYTES = 16  # For each line. comedown's coverage.info takes 15.


class Reached:
    def __init__(self, database: Database) -> None:
        self.reach = reach_facts.reach(database)
        self._code: list[int] = []  # The points that were reached, in the order of their cases.
        self._cases: list[int] = []  # The case of each.
        self._known: set[int] = set()
        for case, points in sorted(reach_facts.points_by_case(database).items()):
            self._add_code(case, points)
        self._kept = reach_facts.footprints(database)

    @property
    def due_bytes(self) -> int:
        """About what the recordings and coverage.info will take on disk."""
        lcov = LCOV_BYTES * self.reach.total if self.reach.unit == LINES else 0
        return lcov + sum(footprint.size for footprint in self._kept)

    def code_until(self, case: int) -> list[int]:
        """Returns the points that this case and those before it have reached."""
        return self._code[: bisect.bisect_right(self._cases, case)]

    def _add_code(self, case: int, points: Sequence[int]) -> list[int]:
        fresh = [point for point in dict.fromkeys(points) if point not in self._known]
        self._known.update(fresh)
        self._code += fresh
        self._cases += [case] * len(fresh)
        return fresh

    def _add_case(self, extent: Extent, finds: Finds | None, seconds: float) -> dict[str, Any]:
        points = [*(finds.code if finds else ()), *extent.played, *extent.checked]
        fresh = self._add_code(extent.case, points)
        self.reach.add(extent, finds, len(self._code), seconds)
        return reach_facts.of_points(extent.case, fresh)

    def _footprint(self, extent: Extent, size: int) -> Footprint:
        levels = extent.levels
        if not self.reach.unit and extent.case < KEPT_BLINDLY:
            levels |= {f"case {extent.case}"}
        return Footprint(extent.case, size, recording.bits_of(extent.played), levels)

    def _keep_recordings(self, extents: Sequence[Extent]) -> dict[str, Any]:
        offered = {own.case: own.recording for own in extents if own.recording}
        new = [self._footprint(own, own.recording.size) for own in extents if own.recording]
        if not any(map(Covered(self._kept).gain, new)):
            return {}
        before, self._kept = self._kept, recording.greedy_cover([*self._kept, *new])
        return reach_facts.of_recordings(before, self._kept, offered)

    def merge(self, result: BatchResult, seconds: float) -> dict[str, Any]:
        """Takes the next result in order, and returns the facts that change with it."""
        facts, finds = self._keep_recordings(result.extents), {f.case: f for f in result.finds}
        for extent in result.extents:
            facts.update(self._add_case(extent, finds.get(extent.case), seconds))
        return facts | reach_facts.of_reach(self.reach)
