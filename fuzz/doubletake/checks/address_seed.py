"""Tells a game that takes its seed from an address from one whose rules depend on addresses.

Both play differently when the heap check moves their blocks, but only the second has a bug. A seed
comes from the value of one address. A sort depends on the order of several, and a hash table on the
values of several. So the experiments here move the first blocks far away, in the same order, and
ask how many of them matter.
"""

from bisect import bisect_left
from dataclasses import replace

from ..model.cause import Cause, FalseAlarm
from ..model.step import Steps
from ..model.trial import Setting
from .base import Judging
from .heap import Heap

ALL_BLOCKS = 1 << 24
SEEDED_BY_ADDRESS = (
    "the game takes its seed from the address of a block of memory, so other addresses rightly "
    "give another game. Give it a seed instead, with {seed} in 'play'"
)


def false_alarm(judge: Judging, cause: Cause, steps: Steps) -> FalseAlarm | None:
    """`steps` are the whole case's, since its first few may have taken only one block."""
    game, trial = judge.game, replace(cause.trial, steps=steps)
    if not game.facts.virtual_system or game.seeded:
        return None
    if cause.failure.kind != "desync" or cause.flaky or Heap.name not in trial.checks:
        return None

    def with_moved(count: int) -> Setting:
        return Setting({"orderly": "rising", "moved": count})

    def differ(moved_in_a: int, moved_in_b: int) -> bool:
        pair = trial.with_setting("a", Heap.name, with_moved(moved_in_a))
        pair = pair.with_setting("b", Heap.name, with_moved(moved_in_b))
        return judge.for_experiments().failure(pair) is not None

    if not differ(0, ALL_BLOCKS):
        return None
    first = bisect_left(range(ALL_BLOCKS), True, key=lambda count: differ(0, count))
    if any(differ(first, later) for later in (ALL_BLOCKS, first + 1, first + 2, first + 4)):
        return None
    return FalseAlarm(SEEDED_BY_ADDRESS, f"{Heap.name}:addresses")
