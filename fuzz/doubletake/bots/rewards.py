"""Scores how well one explorer case served each goal. The archive learns its tactics from this."""

import math
from collections import defaultdict
from typing import Callable, Iterable, Sequence

from ..model.game import Game
from .places import ANY_GOAL, ending_of, heights

SURVIVAL_WORTH = 0.3  # Times the square root of its steps. A new height is worth 1.
# Credit for whatever was close by when the game ended, or a mark rose or fell. One case's score
# says little about any one of its many choices; this says far more.
ENDED, ROSE, FELL = -1.5, 0.25, -0.3

Score = tuple[int, float, dict[str, float]]  # A goal, the score, and the credit by question.


class Rewards:
    def __init__(self, game: Game, marks: Sequence[int]) -> None:
        """`marks` are those with which the bot takes over, if they are known."""
        self._game, self._heights, self._marks = game, heights(game), marks
        self._best = {goal: height(marks) for goal, height in self._heights.items() if marks}
        self._records = {goal: 0 for goal in self._best if marks[goal]}
        self._credit: dict[int, dict[str, float]] = defaultdict(lambda: defaultdict(float))

    def note(self, marks: Sequence[int], nearby: Callable[[], Iterable[str]]) -> list[int]:
        """Returns the goals on which these marks are a new height."""
        risen = []
        before, self._marks = self._marks or marks, marks
        ended = ending_of(self._game, marks)
        credits = dict.fromkeys((ANY_GOAL, *self._heights), ENDED) if ended else {}
        for goal, height in self._heights.items():
            new, old = height(marks), height(before)
            if new != old:
                credits.setdefault(goal, ROSE if new > old else FELL)
            if new > self._best.setdefault(goal, new):
                self._best[goal] = new
                risen.append(goal)
                self._records[goal] = self._records.get(goal, 0) + 1
        if credits:
            for question in nearby():
                for goal, credit in credits.items():
                    self._credit[goal][question] += credit
        return risen

    def scores(self, steps: int, places: int) -> list[Score]:
        """Returns a score for each mark that the case could climb, and one for reaching places."""
        gains = {ANY_GOAL: math.sqrt(places), **self._records}
        survival = SURVIVAL_WORTH * math.sqrt(steps)
        return [(goal, survival + gain, dict(self._credit[goal])) for goal, gain in gains.items()]
