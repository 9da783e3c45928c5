"""Decides how one explorer case behaves, by making a choice for each question that comes up.

A question is, for example, what to do about the glyph `m`. Its choices include to hunt it and to
keep two cells away. Some questions are asked anew in each **context**: the value of one of the
game's marks, such as whether the player is hungry.
"""

import functools
import math
from dataclasses import dataclass
from random import Random
from typing import Mapping, Sequence

from ..model.target import Glyphs

Choices = Mapping[str, str]  # By question.
# By question and choice: how well it has done, and the standard error of that.
Advice = Mapping[str, Mapping[str, tuple[float, float]]]


@dataclass(frozen=True)
class Attitude:
    """What to do about a glyph."""

    seeks: bool = False
    bumps: bool = False  # Once it is adjacent.
    clearance: int = 0  # No step may end this near to it.


ATTITUDES = {
    "ignore": Attitude(),
    "take": Attitude(seeks=True, bumps=True),
    **{f"hunt {n}": Attitude(seeks=True, bumps=True, clearance=n) for n in (1, 2)},
    **{f"fend {n}": Attitude(bumps=True, clearance=n) for n in (1, 2)},
    **{f"shun {n}": Attitude(clearance=n) for n in (1, 2, 3)},
}

# The odds of each choice, before any advice.
_FOOD = {"take": 15, "ignore": 1}
_DOSE = {"take": 4, "ignore": 1, "shun 1": 1, "shun 2": 1, "shun 3": 2}
_STRANGE = {"ignore": 1, "take": 4, "hunt 1": 4, "hunt 2": 2, "fend 1": 2, "fend 2": 2, "shun 3": 1}
_REMEDIES = {"none": 12, "all": 4, "all backwards": 3}
_FIDGETING = {"0": 8, "0.02": 2, "0.1": 1}
_REACH = {"1": 1, "3": 1, "5": 2}
_SLOPE = {"follow": 2, "ignore": 1}
_TURNING = {"0": 4, "0.012": 2, "0.06": 1}

_ODDS_WORTH = 0.1  # In merit, of odds that are e times better.
_DARING = (0.2, 0.4, 1.0)  # How far a case may stray from the advice, in standard errors.
_UNTRIED = 0.0, 0.5


class Tactics:
    """Makes each choice when it first comes up, by Thompson sampling, and sticks to it."""

    def __init__(self, advice: Advice, glyphs: Glyphs, rng: Random) -> None:
        self.choices: dict[str, str] = {}
        self._advice, self._glyphs, self._rng = advice, glyphs, rng
        self.context = ""
        self.attitude = functools.cache(self._attitude)
        self._daring = rng.choice(_DARING)

    def _choose(self, question: str, odds: Mapping[str, int]) -> str:
        def guess(choice: str) -> float:
            merit, error = self._advice.get(question, {}).get(choice, _UNTRIED)
            prior = _ODDS_WORTH * math.log(odds[choice])
            return self._rng.gauss(merit, error * self._daring) + prior

        if question not in self.choices:
            self.choices[question] = max(odds, key=guess)
        return self.choices[question]

    def change_context(self, context: str) -> None:
        self.context = context
        self.attitude.cache_clear()

    def question(self, glyph: str) -> str:
        """Names the question about a glyph. A dose may cure in one context, and not in another."""
        return f"glyph {glyph} {self.context}" if glyph in self._glyphs.dose else f"glyph {glyph}"

    def _attitude(self, glyph: str) -> Attitude:
        glyphs = self._glyphs
        odds = _DOSE if glyph in glyphs.dose else _FOOD if glyph in glyphs.food else _STRANGE
        return ATTITUDES[self._choose(self.question(glyph), odds)]

    def remedies(self, keys: Sequence[str]) -> Sequence[str]:
        """Returns the extra keys to try one after another, for as long as this context lasts."""
        if not keys:
            return ()
        choice = self._choose(f"keys {self.context}", {**_REMEDIES, **dict.fromkeys(keys, 1)})
        return {"none": (), "all": keys, "all backwards": keys[::-1]}.get(choice, (choice,))

    def fidgeting(self) -> float:
        """Returns the chance, at each step, of pressing one of the extra keys."""
        return float(self._choose("fidgeting", _FIDGETING))

    def reach(self) -> int:
        """Says how far off a thing other than food may be, for the bot to go out of its way."""
        return int(self._choose("reach", _REACH))

    def follows_slope(self) -> bool:
        """Says whether the bot heads the way in which its goal has been rising."""
        return self._choose("slope", _SLOPE) == "follow"

    def turning(self) -> float:
        """Returns the chance, at each step, of taking a new heading."""
        return float(self._choose("turning", _TURNING))
