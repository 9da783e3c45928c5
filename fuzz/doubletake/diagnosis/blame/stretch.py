"""The stretch of a trial within which its runs diverge, and their memory at both ends of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Sequence

from ...model.bug import Bug
from ...model.moment import START, Moment
from . import matching, memory
from .memory import Leaf, Memory
from .prober import Hit, Prober, hits_of, other_side

WATCHPOINTS = 4  # As many as x86-64 has.


@dataclass(frozen=True)
class Stretch:
    """It ends at the bug's moment. A playback cannot be stopped there, so only run a is held."""

    prober: Prober
    bug: Bug
    start: Moment
    before: dict[str, Memory]  # By side.
    after: dict[str, Memory]

    @classmethod
    def of(cls, prober: Prober, bug: Bug) -> "Stretch":
        # In real time, the difference of one tick may be noticed several steps later.
        start = START if prober.judge.game.real_time else bug.moment.earlier
        before, after = {}, {}
        sides = "a" if bug.trial.replayed else "ab"
        for side in sides:
            with prober.run(bug.trial, side) as run:
                before[side] = run.memory_at(start)
                after[side] = run.memory_at(bug.moment)
        return cls(prober, bug, start, before, after)

    @cached_property
    def clock(self) -> Leaf | None:
        return matching.clock(self.prober.target, self.after["a"], self.bug.turn)

    def changed(self, side: str) -> list[Leaf]:
        return memory.differing(self.after[side], self.before[side])

    def hits(self, side: str, leaves: Sequence[Leaf], reads: bool = False) -> list[Hit]:
        """Plays a side again, and watches as many of `leaves` as there are watchpoints."""
        if not leaves:
            return []
        before = self.before[side]
        spans = [leaf.span_to_watch(before.get(leaf.path)) for leaf in leaves[:WATCHPOINTS]]
        with self.prober.run(self.bug.trial, side) as run:
            run.watch_from(self.start, spans, reads)
            run.advance(self.bug.moment)
            return hits_of(run.launcher)

    def _diverges(self, side: str, leaf: Leaf) -> bool:
        """Says whether a value differs between two live runs at the end, and did not before."""
        earlier = self.before[side].get(leaf.path)
        if earlier and earlier.differs(self.before[other_side(side)].get(leaf.path)):
            return False
        return leaf.differs(self.after[other_side(side)].get(leaf.path))

    def diverging(self) -> list[Leaf]:
        """Returns the values that the differing fields most likely stand for, the likeliest first.

        There is one for each member, since watchpoints are few and its elements share their code.
        """
        scored = []
        for side in self.after:
            for leaf in self.changed(side):
                score = matching.score(self.prober.target, leaf, self.bug.differences, side)
                is_candidate = score > 0 if self.bug.trial.replayed else self._diverges(side, leaf)
                if not is_candidate:
                    continue
                if matching.is_beside(leaf, self.clock):
                    score += matching.BESIDE_CLOCK
                scored.append((score, leaf))
        scored.sort(key=lambda entry: -entry[0])
        # A value with less than half of the best score is taken to match by chance.
        return one_per_member([leaf for score, leaf in scored if 2 * score >= scored[0][0]])


def one_per_member(leaves: Sequence[Leaf]) -> list[Leaf]:
    firsts: dict[object, Leaf] = {}
    for leaf in leaves:
        firsts.setdefault(leaf.declarations[-1:] or leaf.path, leaf)
    return [*firsts.values()]
