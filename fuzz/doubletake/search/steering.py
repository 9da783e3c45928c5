"""Finds the numbers that say where the player is: those that answer to steering.

Such a number moves both ways by small amounts, and the move that was made foretells which way. A
speed or a heading is foretold too, but it never gets far from where it began.
"""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Hashable, Iterable, NamedTuple, Sequence

from ..model.observation import PLAYER_AXES

FEWEST_CHANGES, FEWEST_VALUES = 12, 4
FEWEST_EACH_WAY = 0.1  # Of its changes.
LEAST_RANGE = 2.5  # Times its usual change.
LEAST_ANSWER = 0.3  # The share of its changes' directions that the moves explain.
MOST_OVERLAP = 0.7  # The correlation beyond which two numbers are one axis.
LEAP = 2.5  # Times a large change. A number that moves so far at once was put there.


class Axis(NamedTuple):
    name: str
    cell: float  # The size of one place along it.
    leap: float


@dataclass
class _Trace:
    """One number's changes, by the count of moves so far."""

    changes: dict[int, float]
    values: set[float]

    def size(self, quantile: float) -> float:
        sizes = sorted(abs(change) for change in self.changes.values())
        return sizes[int(quantile * (len(sizes) - 1))]

    def wanders(self) -> bool:
        count, rises = len(self.changes), sum(change > 0 for change in self.changes.values())
        return (
            count >= FEWEST_CHANGES
            and len(self.values) >= FEWEST_VALUES
            and min(rises, count - rises) >= FEWEST_EACH_WAY * count
            and max(self.values) - min(self.values) >= LEAST_RANGE * self.size(0.5)
        )

    def overlap(self, other: "_Trace") -> float:
        ours, theirs = self.changes, other.changes
        agreement = sum(math.copysign(1, ours[n] * theirs[n]) for n in ours if n in theirs)
        return abs(agreement) / min(len(ours), len(theirs))


class Survey:
    """Collects the changes of all numbers over some moves."""

    def __init__(self) -> None:
        self.moves: list[Hashable] = []
        self._traces: dict[str, _Trace] = defaultdict(lambda: _Trace({}, set()))

    def note(self, name: str, old: float, new: float) -> None:
        """Notes a change that the last of `moves` made."""
        trace = self._traces[name]
        trace.changes[len(self.moves) - 1] = new - old
        trace.values.add(new)

    def _answer(self, trace: _Trace) -> float:
        """Returns the share of pairs of changes after the same move that agree, less the rest."""
        signs = defaultdict(list)
        for count, change in trace.changes.items():
            signs[self.moves[count]].append(1 if change > 0 else -1)
        explained = sum(
            (sum(own) ** 2 - len(own)) / (len(own) - 1) for own in signs.values() if len(own) > 1
        )
        return explained / len(trace.changes)

    def _axis(self, name: str) -> Axis:
        trace = self._traces[name]
        return Axis(name, trace.size(0.5), LEAP * trace.size(0.9))

    def named_axes(self, names: Iterable[str]) -> list[Axis]:
        """Measures the numbers that a user has named, as far as they have moved."""
        return [self._axis(name) for name in names if name in self._traces]

    def axes(self, order: Sequence[str], known: Sequence[Axis]) -> list[Axis]:
        """Returns up to two. `order` has the names as they lie in memory. `known` win a tie."""
        wandering = {name: trace for name, trace in self._traces.items() if trace.wanders()}
        answers = {name: self._answer(trace) for name, trace in wandering.items()}
        kept = {axis.name: axis for axis in known}
        ranked = sorted(
            (name for name in wandering if answers[name] >= LEAST_ANSWER),
            # One that moves more often is the player, and not the camera or a follower.
            key=lambda n: (n in PLAYER_AXES, n in kept, answers[n] * len(wandering[n].changes)),
            reverse=True,
        )
        if not ranked:
            return []
        # Where things fall, the height answers little to steering. It lies next to the other axis.
        at = order.index(ranked[0])
        neighbours = [*order[at + 1 : at + 2], *order[max(0, at - 1) : at]]
        second = (
            name
            for name in (
                *PLAYER_AXES,
                *(n for n in neighbours if n in ranked),
                *ranked,
                *neighbours,
            )
            if name in wandering and wandering[name].overlap(wandering[ranked[0]]) < MOST_OVERLAP
        )
        names = [ranked[0], *filter(None, [next(second, "")])]
        return [kept.get(name) or self._axis(name) for name in sorted(names)]
