"""Finds a member that a load, a rollback or a new game has left out.

Each of those should restore the state. Right after it, the restored run's memory is compared with
the other run's. Some members rightly differ, such as caches, so a member is a suspect only if

- the runs differ at once, and it matches the field that differs; or
- the runs agree once the other run's value has been written into it; or
- it is a function's static, which nothing can have restored, and the runs differ at once.

`handlers` then finds the function that should have dealt with it.
"""

import contextlib
import re
from collections import Counter, defaultdict
from dataclasses import replace
from typing import NamedTuple

from ...model.bug import Bug
from ...model.suspect import Suspect
from ...runs import compare
from ..probing import GameEnded
from . import handlers, matching, memory, quoting
from .memory import Declaration, Leaf, Memory, short_name
from .prober import CannotSearch, Prober, other_side
from .restoration import Restoration

# All three were chosen by judgement.
MAX_REPAIRS = 10  # How many members are tried, at two runs each.
FEW_FIELDS = 3  # If more differ at once, the cause is not one member that was left out.
MAX_STATICS = 2
_BOOKKEEPING = re.compile(r"cap(acity)?$|_M_", re.I)  # A container's room, and libstdc++'s members.


class Pair(NamedTuple):
    """One value in both runs."""

    expected: Leaf
    restored: Leaf


Members = dict[Declaration, list[Pair]]  # A member may differ in many elements of an array.


def _is_reordered(bug: Bug) -> bool:
    """Says whether the runs hold the same values in other places, so that nothing was left out."""
    in_a = sorted((difference.field, difference.a) for difference in bug.differences)
    in_b = sorted((difference.field, difference.b) for difference in bug.differences)
    return in_a == in_b


def _struct_of(leaf: Leaf) -> str:
    return leaf.path.rpartition(".")[0]


def _differing_members(expected: Memory, restored: Memory) -> Members:
    members: Members = defaultdict(list)
    for leaf in memory.differing(restored, expected):
        if leaf.is_in_static and leaf.raw and leaf.path in expected:
            members[leaf.declarations[0]].append(Pair(expected[leaf.path], leaf))

    structs: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in restored.values():
        structs[_struct_of(leaf)].append(leaf)
    expected = memory.aligned(expected, restored)
    for leaf in memory.differing(restored, expected):
        is_comparable = leaf.raw and leaf.declarations and leaf.path in expected
        if not is_comparable or leaf.is_in_static or _BOOKKEEPING.search(leaf.path):
            continue
        # If a struct is blank as a whole, or holds one value, then the struct was left out.
        siblings = structs[_struct_of(leaf)]
        is_whole = len(siblings) == 1 or all(sibling.is_blank for sibling in siblings)
        member = leaf.declarations[-2 if is_whole and len(leaf.declarations) > 1 else -1]
        members[member].append(Pair(expected[leaf.path], leaf))
    return members


def _contrast(pairs: list[Pair]) -> str:
    expected, restored = pairs[0]
    name = short_name(restored.path)
    if restored.shown == expected.shown:
        return f"Right after it, {name} differs."
    return f"Right after it, {name} is {restored.shown}, not {expected.shown}."


def _explained(
    event: Restoration, member: Declaration, pairs: list[Pair], seen: str
) -> list[Suspect]:
    """Makes a suspect of the member, and of what should have dealt with it."""
    verdict, lines = "", list[Suspect]()
    if member.sort == "static":
        verdict = "No save or reset can reach a function's static."
    else:
        with contextlib.suppress(CannotSearch, GameEnded):  # It is worth reporting by itself.
            verdict, lines = handlers.of_member(event, pairs[0].restored)
    declared = quoting.declaring(event.prober.target, member, f"{verdict} {seen}".lstrip())
    # A stale value is the mistake of what left it so, and the load is right to work it out.
    return lines if lines and lines[0].why == "stale" else [declared, *lines]


def _by_field(event: Restoration, members: Members) -> list[Suspect]:
    """Names the member that matches the differing field, if one does so closely."""
    target, differences = event.prober.target, event.bug.differences

    def score(member: Declaration) -> int:
        side = other_side(event.side)
        return max(
            matching.score(target, own.expected, differences, side) for own in members[member]
        )

    if len({difference.field for difference in differences}) > FEW_FIELDS:
        return []
    close = [member for member in members if score(member) >= matching.CLOSE_MATCH]
    close.sort(key=score, reverse=True)
    if close[1:] and event.prober.judge.game.traits.clock_runs:
        # The game has run on since, and has spread the difference.
        with contextlib.suppress(CannotSearch, GameEnded):
            spread = event.last_written_by_ticks([members[own][0].restored for own in close])
            close.sort(key=lambda member: members[member][0].restored.path in spread)
    if not close:
        return []
    return _explained(event, close[0], members[close[0]], _contrast(members[close[0]]))


def _statics(prober: Prober, members: Members) -> list[Suspect]:
    statics = [member for member in members if member.sort == "static"]
    evidence = "This static keeps what came before, and differs between the runs."
    return [quoting.declaring(prober.target, member, evidence) for member in statics[:MAX_STATICS]]


def _agree_if_repaired(event: Restoration, pairs: list[Pair]) -> bool:
    prober, trial = event.prober, event.bug.trial
    with prober.judge.launcher() as launcher:
        other = prober.judge.play(launcher, trial, other_side(event.side))
    repaired = [replace(restored, raw=expected.raw) for expected, restored in pairs]
    more = {}
    if repaired[0].is_in_static:
        static = repaired[0].declarations[:1]
        whole = (leaf for leaf in event.expected.values() if leaf.declarations[:1] == static)
        more["is_constructed"] = not all(leaf.is_blank for leaf in whole)
    with prober.run(trial, event.side) as run:
        run.write_at(event.moment, repaired, **more)
        run.advance(trial.end)
    return not run.transcript.over and not compare.of_runs(other, run.transcript)


def _by_repair(event: Restoration, members: Members) -> list[Suspect]:
    """Names the member whose repair makes the runs agree."""

    def likelihood(member: Declaration) -> tuple[bool, float]:
        """A member that was left out lies in the game's state or a static, and is mostly blank."""
        restored = [pair.restored for pair in members[member]]
        is_state = matching.is_beside(restored[0], event.clock) or restored[0].is_in_static
        return is_state, sum(leaf.is_blank for leaf in restored) / len(restored)

    likeliest_first = sorted(members, key=likelihood)[::-1]
    for member in likeliest_first[:MAX_REPAIRS]:
        if _agree_if_repaired(event, members[member]):
            repair = "With the other run's value put there, the runs agree."
            return _explained(
                event, member, members[member], f"{_contrast(members[member])} {repair}"
            )
    return []


def _reordered_lists(event: Restoration) -> list[list[Pair]]:
    """Returns, for each list that has come back in another order, the values that have moved."""
    lists: dict[str, list[Pair]] = defaultdict(list)
    for leaf in memory.differing(event.restored, event.expected):
        if "[" in leaf.path and leaf.raw and leaf.path in event.expected:
            lists[leaf.path.partition("[")[0]].append(Pair(event.expected[leaf.path], leaf))
    return [
        pairs
        for pairs in lists.values()
        if Counter(own.expected.raw for own in pairs) == Counter(own.restored.raw for own in pairs)
    ]


def _by_order(event: Restoration) -> list[Suspect]:
    """Names the lines that bring a list back in another order, if that order is what matters."""
    for pairs in _reordered_lists(event)[:FEW_FIELDS]:
        if event.moment == event.bug.moment:
            leaf, side = pairs[0].restored, event.side
            matters = bool(matching.score(event.prober.target, leaf, event.bug.differences, side))
        else:
            matters = _agree_if_repaired(event, pairs)
        if matters:
            return handlers.of_order(event, pairs[0].restored)
    return []


def suspects(prober: Prober, bug: Bug) -> list[Suspect]:
    if not (event := Restoration.last_of(prober, bug)):
        return []
    if _is_reordered(bug) and event.moment == bug.moment:
        return _by_order(event)
    members = _differing_members(event.expected, event.restored)
    if event.moment == bug.moment:
        return _by_field(event, members) or _statics(prober, members) or _by_order(event)
    return _by_repair(event, members) or _by_order(event)
