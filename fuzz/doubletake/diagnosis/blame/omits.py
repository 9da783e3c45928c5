"""Compares both processes' memory right after a load, a rollback or a new game."""

import contextlib
import re
from collections import defaultdict

from ...checks import CHECKS
from ...model.bug import Bug
from ...model.moment import Moment
from ...model.observation import number_in
from ...model.suspect import Suspect
from ...trials import compare
from . import memory, quoting
from .memory import BLANKS, Leaf, Member, Memory
from .probe import Fruitless, Inquiry

MAX_TRIED = 10
FEW_FIELDS = 3  # If more differ at once, it is not a member that was left out.
CLOSE_LIKENESS = 4
_BOOKKEEPING = re.compile(r"cap(acity)?$|_M_", re.I)

Group = list[tuple[Leaf, Leaf]]  # The instances of one member: as it should be, and as it is.


def _last_restoration(bug: Bug) -> tuple[Moment, str] | None:
    """Its moment and its side."""
    found = [
        (moment, side)
        for side, name, setting in bug.trial.settings()
        for moment in CHECKS[name].restorations(setting)
        if moment <= bug.moment
    ]
    return max(found, default=None)


def _holder(path: str) -> str:
    return path.rpartition(".")[0]


def _is_kept(leaf: Leaf) -> bool:
    """Whether it lies in a function's static, which is out of reach of any load or reset."""
    name = leaf.members[0].name if leaf.members else ""
    return "." in name and leaf.path.startswith(name) and bool(leaf.address)


def _groups(right: Memory, restored: Memory) -> dict[Member, Group]:
    """A struct that is blank as a whole, or holds one value, stands for what is in it."""
    within: dict[str, list[Leaf]] = defaultdict(list)
    for leaf in restored.values():
        within[_holder(leaf.path)].append(leaf)
    groups: dict[Member, Group] = defaultdict(list)
    for leaf in filter(_is_kept, memory.differing(restored, right)):
        if leaf.raw and leaf.path in right:
            groups[leaf.members[0]].append((right[leaf.path], leaf))
    right = memory.aligned(right, restored)
    for leaf in memory.differing(restored, right):
        if leaf.raw and leaf.members and leaf.path in right and not _is_kept(leaf):
            siblings = within[_holder(leaf.path)]
            whole = len(siblings) == 1 or all(sibling.shown in BLANKS for sibling in siblings)
            if not _BOOKKEEPING.search(leaf.path):
                member = leaf.members[-2:][0] if whole else leaf.members[-1]
                groups[member].append((right[leaf.path], leaf))
    return groups


def _is_cure(inquiry: Inquiry, bug: Bug, moment: Moment, side: str, group: Group) -> bool:
    judge = inquiry.judge
    with judge.launcher() as launcher:
        other = judge.play(launcher, bug.trial, "b" if side == "a" else "a")
    leaves = [{"path": own.path, "address": own.address, "raw": right.raw} for right, own in group]
    with inquiry.run(bug.trial, side) as run:
        run.ask_at(moment, "write", leaves=leaves)
        run.advance(bug.trial.end)
    return not run.transcript.over and not compare.of_runs(other, run.transcript)


def _promise(group: Group, clock: Leaf | None) -> tuple[bool, float]:
    """A member that was left out lies in the game's state, and mostly stays blank."""
    blanks = sum(own.shown in BLANKS for _, own in group)
    return memory.is_beside(own := group[0][1], clock) or _is_kept(own), blanks / len(group)


def _contrast(group: Group) -> str:
    right, own = group[0]
    values = f" is {own.shown}, not {right.shown}" if own.shown != right.shown else " differs"
    return f"Right after it, {own.path.rpartition('::')[2]}{values}"


def _saver(inquiry: Inquiry, bug: Bug, side: str, group: Group) -> list[Suspect]:
    """A value that comes back changed, and not blank, may have been spoilt on its way out."""
    if group[0][1].shown in BLANKS or not bug.moment.late:
        return []
    path, reads = group[0][0].path, {}
    for name in "ab":
        with inquiry.run(bug.trial, name) as run:
            if not (leaf := memory.read(run.ask_at(bug.moment.earlier, "memory")).get(path)):
                return []
            run.launcher.ask("watch", leaves=[leaf.to_watch(None)], reads=True)
            run.advance(bug.moment)
            reads[name] = [hit.stack[0] for hit in run.launcher.hits()]
    usual = {call.function for name in reads if name != side for call in reads[name]}
    only = [call for call in reads[side] if call.function not in usual]
    evidence = f"It reads {path.rpartition('::')[2]} to save it."
    return [quoting.at(inquiry.judge.game.target, call, "calls", evidence) for call in only[:1]]


def _is_reordered(bug: Bug) -> bool:
    """The same values in other places: nothing was left out."""
    a, b = ([(own.field, getattr(own, side)) for own in bug.differences] for side in "ab")
    return sorted(a) == sorted(b)


def suspects(inquiry: Inquiry, bug: Bug) -> list[Suspect]:
    if bug.trial.replayed or _is_reordered(bug) or not (restoration := _last_restoration(bug)):
        return []
    (moment, side), target = restoration, inquiry.judge.game.target
    other_side, seen = "b" if side == "a" else "a", {}
    for name in "ab":
        with inquiry.run(bug.trial, name) as run:
            seen[name] = memory.read(run.ask_at(moment, "memory"))
    groups = _groups(seen[other_side], seen[side])

    def likeness(member: Member) -> int:
        return max(memory.likeness(leaf, bug.differences, other_side) for leaf, _ in groups[member])

    if moment == bug.moment and 0 < len({d.field for d in bug.differences}) <= FEW_FIELDS:
        if groups and likeness(member := max(groups, key=likeness)) >= CLOSE_LIKENESS:
            omitted = quoting.declaring(target, member, f"{_contrast(groups[member])}.")
            with contextlib.suppress(Fruitless):
                return [omitted, *_saver(inquiry, bug, side, groups[member])]
            return [omitted]
    clock = memory.clock(seen[side], number_in(run.transcript.checkpoints.get(moment), "turn"))
    for member in sorted(groups, key=lambda m: _promise(groups[m], clock))[::-1][:MAX_TRIED]:
        if moment < bug.moment and _is_cure(inquiry, bug, moment, side, groups[member]):
            cure = "With the other run's value put there, the runs agree."
            return [quoting.declaring(target, member, f"{_contrast(groups[member])}. {cure}")]
    statics = [member for member, group in groups.items() if _is_kept(group[0][1])]
    kept = "This static keeps what came before, and differs between the runs."
    return [
        quoting.declaring(target, member, kept) for member in statics[:2] if moment == bug.moment
    ]
