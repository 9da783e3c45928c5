"""Finds a member that a load, a rollback or a new game has left out.

Each of those should restore the state. Right after it, the restored run's memory is compared with
the other run's. Some members rightly differ, such as caches, so a member is a suspect only if

- the runs differ at once, and it matches the field that differs; or
- the runs agree once the other run's value has been written into it; or
- it is a function's static, which nothing can have restored, and the runs differ at once.
"""

import contextlib
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...checks import CHECKS
from ...model.bug import Bug
from ...model.moment import Moment
from ...model.observation import number_in
from ...model.suspect import Suspect
from ...runs import compare
from ..probing import GameEnded
from . import matching, memory, quoting
from .memory import Declaration, Leaf, Memory, short_name
from .prober import CannotSearch, Prober, hits_of, other_side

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


@dataclass(frozen=True, order=True)
class Restoration:
    moment: Moment
    side: str


def _last_restoration(bug: Bug) -> Restoration | None:
    found = [
        Restoration(moment, side)
        for side, name, setting in bug.trial.settings()
        for moment in CHECKS[name].effects(setting).restorations
        if moment <= bug.moment
    ]
    return max(found, default=None)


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


def _saving_line(prober: Prober, bug: Bug, side: str, pairs: list[Pair]) -> list[Suspect]:
    """A value that comes back changed, and not blank, may have been spoilt as it was saved.

    The line that saves it is the first to read it in a function where the other run does not.
    """
    if pairs[0].restored.is_blank or not bug.moment.late:
        return []
    path, readers = pairs[0].expected.path, {}
    for name in "ab":
        with prober.run(bug.trial, name) as run:
            leaf = run.memory_at(bug.moment.earlier).get(path)
            if not leaf:
                return []
            run.watch_from(bug.moment.earlier, [leaf.span_to_watch()], reads=True)
            run.advance(bug.moment)
            readers[name] = [hit.stack[0] for hit in hits_of(run.launcher)]
    usual = {call.function for call in readers[other_side(side)]}
    for call in readers[side]:
        if call.function not in usual:
            evidence = f"It reads {short_name(path)} to save it."
            return [quoting.at(prober.target, call, "calls", evidence)]
    return []


def _by_field(prober: Prober, bug: Bug, side: str, members: Members) -> list[Suspect]:
    """Names the member that matches the differing field, if one does so closely."""

    def score(member: Declaration) -> int:
        return max(
            matching.score(prober.target, pair.expected, bug.differences, other_side(side))
            for pair in members[member]
        )

    if not members or len({difference.field for difference in bug.differences}) > FEW_FIELDS:
        return []
    best = max(members, key=score)
    if score(best) < matching.CLOSE_MATCH:
        return []
    found = [quoting.declaring(prober.target, best, _contrast(members[best]))]
    with contextlib.suppress(CannotSearch, GameEnded):  # The member is worth reporting by itself.
        found += _saving_line(prober, bug, side, members[best])
    return found


def _statics(prober: Prober, members: Members) -> list[Suspect]:
    statics = [member for member in members if member.sort == "static"]
    evidence = "This static keeps what came before, and differs between the runs."
    return [quoting.declaring(prober.target, member, evidence) for member in statics[:MAX_STATICS]]


def _agree_if_repaired(prober: Prober, bug: Bug, where: Restoration, pairs: list[Pair]) -> bool:
    with prober.judge.launcher() as launcher:
        other = prober.judge.play(launcher, bug.trial, other_side(where.side))
    repaired = [replace(restored, raw=expected.raw) for expected, restored in pairs]
    with prober.run(bug.trial, where.side) as run:
        run.write_at(where.moment, repaired)
        run.advance(bug.trial.end)
    return not run.transcript.over and not compare.of_runs(other, run.transcript)


def _by_repair(
    prober: Prober, bug: Bug, where: Restoration, members: Members, clock: Leaf | None
) -> list[Suspect]:
    """Names the member whose repair makes the runs agree."""

    def likelihood(member: Declaration) -> tuple[bool, float]:
        """A member that was left out lies in the game's state or a static, and is mostly blank."""
        restored = [pair.restored for pair in members[member]]
        is_state = matching.is_beside(restored[0], clock) or restored[0].is_in_static
        return is_state, sum(leaf.is_blank for leaf in restored) / len(restored)

    likeliest_first = sorted(members, key=likelihood)[::-1]
    for member in likeliest_first[:MAX_REPAIRS]:
        if _agree_if_repaired(prober, bug, where, members[member]):
            repair = "With the other run's value put there, the runs agree."
            evidence = f"{_contrast(members[member])} {repair}"
            return [quoting.declaring(prober.target, member, evidence)]
    return []


def suspects(prober: Prober, bug: Bug) -> list[Suspect]:
    where = _last_restoration(bug)
    if not where or bug.trial.replayed or _is_reordered(bug):
        return []
    seen = {}
    for side in "ab":
        with prober.run(bug.trial, side) as run:
            seen[side] = run.memory_at(where.moment)
    members = _differing_members(seen[other_side(where.side)], seen[where.side])
    if where.moment == bug.moment:
        return _by_field(prober, bug, where.side, members) or _statics(prober, members)
    turn = number_in(run.transcript.checkpoints.get(where.moment), "turn")
    clock = matching.clock(prober.target, seen[where.side], turn)
    return _by_repair(prober, bug, where, members, clock)
