"""Says what is wrong with the one call of the heap that a failure needs.

If that call frees, the game goes on using the block. If it allocates, a member of the block may
never be set, and then still holds the byte with which the shim has filled it.
"""

import contextlib
from typing import Sequence

from ...model.bug import Bug
from ...model.suspect import Suspect
from ..probing import GameEnded
from . import matching, quoting
from .memory import Leaf
from .one_sided import brief
from .prober import CannotSearch, Hit, Prober

FRESH_BYTE = "01"  # As in remote/shim/libc/heap.c.
FREED = "(freed)"  # How the state reader shows a pointer that dangles.


def _values(prober: Prober, bug: Bug) -> Sequence[Leaf]:
    """Returns the varied run's values as late as they can be had."""
    if not bug.trial.replayed:
        with contextlib.suppress(CannotSearch, GameEnded), prober.run(bug.trial, "b") as run:
            moment = bug.moment if bug.kind == "desync" else bug.moment.earlier
            return [*run.memory_at(moment).values()]
    return []


def _freeing(prober: Prober, bug: Bug, hit: Hit) -> list[Suspect]:
    evidence = "The game plays soundly unless what this call frees is overwritten."
    if dangling := [leaf.path for leaf in _values(prober, bug) if leaf.shown == FREED]:
        evidence += f" {brief(dangling[0])} still points to freed memory."
    # The innermost may be a function that frees for many callers.
    first, *callers = quoting.without_helpers(hit.stack)
    found = [quoting.at(prober.target, first, "frees", evidence)]
    for caller in callers[:1]:
        found.append(quoting.at(prober.target, caller, "frees", f"It calls {first.function}."))
    return found


def _never_set(prober: Prober, bug: Bug, hit: Hit) -> list[Suspect]:
    def score(leaf: Leaf) -> int:
        return matching.score(prober.target, leaf, bug.differences, "b")

    values = _values(prober, bug) if bug.differences else ()
    filled = [leaf for leaf in values if leaf.declarations and leaf.raw == FRESH_BYTE * leaf.size]
    if not filled or score(leaf := max(filled, key=score)) < matching.CLOSE_MATCH:
        return []
    call = hit.caller_of_wrappers
    evidence = f"{brief(leaf.path)} holds what was in its memory when {call.function} allocated it."
    return [
        quoting.declaring(prober.target, leaf.declarations[-1], evidence, "unset"),
        quoting.at(prober.target, call, "unset", "It allocates that memory."),
    ]


def suspects(prober: Prober, bug: Bug, hit: Hit) -> list[Suspect]:
    """`hit` is the call. There are none if no more can be said than that the failure needs it."""
    return (_freeing if hit.callee == "free" else _never_set)(prober, bug, hit)
