"""What a check may know when it varies a case that has been played once."""

import functools
from bisect import bisect_left
from dataclasses import dataclass, field
from typing import Mapping

from ..model.game import Game
from ..model.observation import Timeline
from ..model.trial import Trial

RARE_CASES = 6  # Of a batch.


@dataclass(frozen=True)
class Subject:
    game: Game
    number: int
    trial: Trial  # As it was played, with a second run that varies nothing.
    looks: tuple[int, ...]  # After how many steps the first run was looked at.
    pauses: tuple[int, ...] = ()  # After how many steps it showed no player, as after a death.
    timeline: Timeline = ()
    # How many cases of its batch reached each value of each mark, by their indices.
    reached: Mapping[tuple[int, int], int] = field(default_factory=dict)

    @functools.cached_property
    def rarities(self) -> list[tuple[int, int]]:
        """The values of marks that this case came to, and few others did."""
        return [
            (index, value)
            for index, values in enumerate(zip(*(values for _, values in self.timeline)))
            if not self.game.marks[index].climbs
            for value in sorted({*values} - {values[0]})
            if self.reached.get((index, value), 0) <= RARE_CASES
        ]

    def looks_while(self, index: int, value: int) -> list[int]:
        ends = [*(count for count, _ in self.timeline[1:]), len(self.trial.steps) + 1]
        return [
            look
            for (start, values), end in zip(self.timeline, ends)
            if values[index] == value
            for look in self.looks[bisect_left(self.looks, start) : bisect_left(self.looks, end)]
        ]
