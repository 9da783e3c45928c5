"""What a check may know about a case that has been played once, when it chooses how to vary it."""

import functools
from bisect import bisect_left
from dataclasses import dataclass, field
from random import Random
from typing import Mapping

from ..model.case import News
from ..model.game import Game
from ..model.observation import Timeline
from ..model.trial import Trial

RARE_CASES = 6  # Of the 32 in a batch. Chosen by judgement, as are the next two.
NEWS_SHARE = 0.5  # Of a check's events, those that come just after something new.
NEWS_DELAYS = (0, 0, 1, 2, 4)  # In steps. A transition may begin at once, or take a moment.


@dataclass(frozen=True)
class PlayedCase:
    game: Game
    number: int
    trial: Trial  # As it was played, with a second run that varies nothing.
    looks: tuple[int, ...]  # After how many steps the first run took a checkpoint.
    pauses: tuple[int, ...] = ()  # After how many steps it showed no player, as after a death.
    timeline: Timeline = ()
    # How many cases of its batch reached each value of each mark, by the mark's index and value.
    reached: Mapping[tuple[int, int], int] = field(default_factory=dict)
    campaign_seed: int = 0
    news: News = ()

    def rng(self, purpose: str) -> Random:
        return Random(f"{self.campaign_seed}/{self.number}/{purpose}")

    def favouring_news(self, count: int, rng: Random) -> int:
        """Returns that number of steps, or as often one of `looks` just after something new.

        A game is least ready for a save or a pause while it changes level or meets a new thing.
        """
        if not self.news or rng.random() >= NEWS_SHARE:
            return count
        due = rng.choice(rng.choice(self.news)) + rng.choice(NEWS_DELAYS)
        return self.looks[min(bisect_left(self.looks, due), len(self.looks) - 1)]

    @functools.cached_property
    def rare_states(self) -> list[tuple[int, int]]:
        """The marks and values that this case came to, and few others did."""
        return [
            (index, value)
            for index, values in enumerate(zip(*(values for _, values in self.timeline)))
            if not self.game.marks[index].climbs
            for value in sorted({*values} - {values[0]})
            if self.reached.get((index, value), 0) <= RARE_CASES
        ]

    def looks_while(self, index: int, value: int) -> list[int]:
        """Returns those of `looks` at which the mark had that value."""
        ends = [*(count for count, _ in self.timeline[1:]), len(self.trial.steps) + 1]
        return [
            look
            for (start, values), end in zip(self.timeline, ends)
            if values[index] == value
            for look in self.looks[bisect_left(self.looks, start) : bisect_left(self.looks, end)]
        ]
