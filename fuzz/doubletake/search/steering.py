"""Finds the numbers that say where the player is: those that answer to steering.

Such a number moves both ways by small amounts, and the move that was made foretells which way. A
speed is foretold too, but it never gets far from where it began.

In a car or a first-person game, the way depends on the heading, so no move foretells it. There the
place is a pair of numbers that glide far, and whose path turns back when the player does.
"""

import itertools
import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from typing import Hashable, Iterable, Iterator, NamedTuple, Sequence

from ..model.observation import PLAYER_AXES

FEWEST_CHANGES, FEWEST_VALUES = 12, 4
FEWEST_EACH_WAY = 0.1  # Of its changes.
LEAST_RANGE = 2.5  # Times its usual change.
LEAST_ANSWER = 0.3  # The share of its changes' directions that the moves explain.
MOST_OVERLAP = 0.7  # The correlation beyond which two numbers are one axis.
LEAP = 2.5  # Times a large change. A number that moves so far at once was put there.
# Of a number that glides: the share of its changes that keep the direction, and its least range.
LEAST_INERTIA, LEAST_GLIDE = 0.58, 12
MOST_GLIDERS = 12  # Each pair of them is tested.
MOST_UNLIKE = 3  # The ratio between the usual changes of one place's two axes.
LEAST_EVIDENCE = 4  # In standard errors. Chance seldom reaches it, even in hundreds of tests.
SOME_EVIDENCE = 3  # Once one pair has more, any pair with this much may be the better one.
TWINS_DIFFER = 2  # The names or addresses of one place's axes differ in so many characters at most.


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

    def inertia(self) -> float:
        changes = self.changes
        kept = [changes[n] * changes[n - 1] > 0 for n in changes if n - 1 in changes]
        return statistics.fmean(kept) if len(kept) >= FEWEST_CHANGES else 0

    def glides(self) -> bool:
        reach = max(self.values) - min(self.values)
        return self.inertia() >= LEAST_INERTIA and reach >= LEAST_GLIDE * self.size(0.5)

    def overlap(self, other: "_Trace") -> float:
        ours, theirs = self.changes, other.changes
        agreement = sum(math.copysign(1, ours[n] * theirs[n]) for n in ours if n in theirs)
        return abs(agreement) / min(len(ours), len(theirs))


def _evidence(samples: Iterable[tuple[Hashable, float]]) -> float:
    """Says by how many standard errors the most telling cause shifts an effect of -1 or 1."""
    effects = defaultdict(list)
    for cause, effect in samples:
        effects[cause].append(effect)
    usual = statistics.fmean(itertools.chain([0], *effects.values()))
    shifts = (abs(statistics.fmean(own) - usual) * math.sqrt(len(own)) for own in effects.values())
    return max(shifts, default=0) / math.sqrt(1 - usual**2)


class Survey:
    """Collects the changes of all numbers over some moves."""

    def __init__(self) -> None:
        self.moves: list[str] = []  # Each names the controls that it steers with.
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

    def _turns_back(self, x: _Trace, y: _Trace) -> float:
        """Returns the evidence that a change of controls reverses the path of a pair.

        A move is left out between the two that are compared, since a player takes time to stop.
        """
        path = {n: complex(x.changes.get(n, 0), y.changes.get(n, 0)) for n in x.changes | y.changes}
        samples = (
            (frozenset(self.moves[n - 2 : n + 1]), math.copysign(1, (path[n] / path[n - 2]).real))
            for n in path
            if n - 2 in path and self.moves[n - 1] == self.moves[n]
        )
        return _evidence(samples)

    def _gliding_pairs(self) -> Iterator[tuple[str, str]]:
        """Yields the pairs that may be a place along a heading, the likeliest first."""
        traces = {
            name: trace
            for name, trace in self._traces.items()
            if trace.wanders() and trace.glides() and self._answer(trace) < LEAST_ANSWER
        }
        ranked = sorted(traces, key=lambda n: -traces[n].inertia() * len(traces[n].changes))
        for x, y in itertools.combinations(ranked[:MOST_GLIDERS], 2):
            small, large = sorted([traces[x].size(0.9), traces[y].size(0.9)])
            if large <= MOST_UNLIKE * small and traces[x].overlap(traces[y]) < MOST_OVERLAP:
                yield x, y

    def candidates(self) -> list[tuple[Axis, Axis]]:
        """Returns pairs for a later survey to put to the test, with `along_heading`."""
        found = []
        for pair in self._gliding_pairs():
            # Many moves only turn, so a usual change would make the places too small.
            cell = 2 * max(self._traces[name].size(0.7) for name in pair)
            leap = LEAP * max(self._traces[name].size(1) for name in pair)
            x, y = (Axis(name, cell, leap) for name in sorted(pair))
            found.append((x, y))
        return found

    def along_heading(self, pairs: Sequence[tuple[Axis, Axis]]) -> list[Axis]:
        """Returns the pair that follows the steering, if one does. The moves must go to and fro."""
        traces = self._traces
        if all(self._turns_back(traces[x.name], traces[y.name]) < LEAST_EVIDENCE for x, y in pairs):
            return []
        least_leap = min(x.leap for x, _ in pairs)

        def merit(pair: tuple[Axis, Axis]) -> tuple[bool, bool, bool, int]:
            """A copy of the place, such as a monster's target, may leap, or lag behind."""
            x, y = (axis.name for axis in pair)
            follows = self._turns_back(traces[x], traces[y]) >= SOME_EVIDENCE
            are_twins = sum(a != b for a, b in itertools.zip_longest(x, y)) <= TWINS_DIFFER
            changes = len(traces[x].changes) + len(traces[y].changes)
            return follows, are_twins, pair[0].leap < 2 * least_leap, changes

        return [*max(pairs, key=merit)]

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
        if ranked[0] in PLAYER_AXES:  # An @ has both, though it may have moved along one so far.
            leap = self._axis(ranked[0]).leap
            leaps = {name: self._axis(name).leap for name in PLAYER_AXES if name in wandering}
            return [kept.get(name) or Axis(name, 1, leaps.get(name, leap)) for name in PLAYER_AXES]
        # Where things fall, the height answers little to steering. It lies next to the other axis.
        at = order.index(ranked[0])
        neighbours = [*order[at + 1 : at + 2], *order[max(0, at - 1) : at]]
        second = (
            name
            for name in (*(n for n in neighbours if n in ranked), *ranked, *neighbours)
            if name in wandering and wandering[name].overlap(wandering[ranked[0]]) < MOST_OVERLAP
        )
        names = [ranked[0], *filter(None, [next(second, "")])]
        return [kept.get(name) or self._axis(name) for name in sorted(names)]
