"""The checks: the ways in which the second run of a game is made to differ from the first.

A correct game plays the same whatever the window's size, the pauses between keys or the contents of
fresh memory. Each check varies one such thing. It chooses a `Setting`, which is plain JSON and is
stored with a failure, and later applies that setting to the `Plan` of a run.

    base.py        The `Check` class. Each check is one subclass, in a module of its own.
    registry.py    The list of all checks.
    selection.py   Which of them a campaign uses.
    variations.py  What they make of a trial together: plans, descriptions and lengths.
    chance.py      The sources of chance, and the experiments that prove a bug to be due to one.
    absence.py     Acts out an interruption, for the check of that name.
    overlaps.py    Where two checks can meet the same mistake, and under which it is then filed.

No code outside this package names a check.
"""

from .base import NEW_GAME, Circumstances, controls, gaps
from .chance import isolated_source
from .cross_build import AS_PREVIOUS
from .environment import with_date_fixed
from .heap import with_dirty_heap, with_zeroed_heap
from .overlaps import at_fault, credited, filed_under
from .registry import CHECKS, add
from .selection import ALL, NOT_ASKED, Selection, builds_for, lacking, parse, select, why_unused
from .variations import (
    attempts,
    can_play_b,
    describe,
    effects,
    keys_before,
    leading_side,
    length,
    make_plan,
    recreating,
)

__all__ = [
    "ALL",
    "AS_PREVIOUS",
    "CHECKS",
    "NEW_GAME",
    "NOT_ASKED",
    "Circumstances",
    "Selection",
    "add",
    "at_fault",
    "attempts",
    "builds_for",
    "can_play_b",
    "controls",
    "credited",
    "describe",
    "effects",
    "filed_under",
    "gaps",
    "isolated_source",
    "keys_before",
    "lacking",
    "leading_side",
    "length",
    "make_plan",
    "parse",
    "recreating",
    "select",
    "why_unused",
    "with_date_fixed",
    "with_dirty_heap",
    "with_zeroed_heap",
]
