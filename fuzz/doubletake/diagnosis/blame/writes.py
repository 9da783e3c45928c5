"""Watches the first differing values, and finds what in the stacks of their writes is amiss."""

import itertools
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Callable, Iterable, Iterator, Sequence

from ...checks import CHECKS
from ...model.bug import Bug
from ...model.moment import START, Moment
from ...model.suspect import Suspect
from . import memory, quoting
from .memory import Leaf, Memory
from .probe import Call, Fruitless, Hit, Inquiry

WATCHPOINTS = 4  # As many as x86-64 has.
MAX_STACKS = 12
NEAR_FRAMES = 4
_CONDITION = re.compile(r"\b(?:if|elif|while)\b(.*)")
NO_DEBUG_INFO = "build the game with -g, and do not strip it"


def _other(side: str) -> str:
    return "b" if side == "a" else "a"


@dataclass(frozen=True)
class _Window:
    """The part of a trial in which its runs part, and their memory at either end."""

    inquiry: Inquiry
    bug: Bug
    start: Moment
    before: dict[str, Memory]
    after: dict[str, Memory]

    def hits(self, side: str, leaves: Sequence[Leaf], reads: bool = False) -> list[Hit]:
        watched = [leaf.to_watch(self.before[side].get(leaf.path)) for leaf in leaves]
        if not watched:
            return []
        with self.inquiry.run(self.bug.trial, side) as run:
            run.ask_at(self.start, "watch", leaves=watched, reads=reads)
            run.advance(self.bug.moment)
            return run.launcher.hits()

    def changed(self, side: str) -> list[Leaf]:
        return memory.differing(self.after[side], self.before[side])

    def parting(self) -> list[tuple[str, Leaf]]:
        """The values that the differing fields most likely stand for, each with its side."""
        scored = []
        for side in self.after:
            other, earlier = self.after.get(_other(side)), self.before.get(_other(side), {})
            for leaf in self.changed(side):
                score = memory.likeness(leaf, self.bug.differences, side)
                was = self.before[side].get(leaf.path)
                if other is None:
                    fits = score > 0
                else:
                    fits = leaf.differs(other.get(leaf.path))
                    fits &= not (was and was.differs(earlier.get(leaf.path)))
                if fits:
                    scored.append((score + 3 * memory.is_beside(leaf, self.clock), side, leaf))
        scored.sort(key=lambda entry: -entry[0])
        best = [(side, leaf) for score, side, leaf in scored if 2 * score >= scored[0][0]]
        by_member = {leaf.members[-1:] or leaf.path: (side, leaf) for side, leaf in best[::-1]}
        return [*reversed(by_member.values())]

    @cached_property
    def clock(self) -> Leaf | None:
        return memory.clock(self.after["a"], self.bug.turn)


def _window(inquiry: Inquiry, bug: Bug) -> _Window:
    # A tick's difference may be noticed steps later.
    start = START if inquiry.judge.game.real_time else bug.moment.earlier
    before, after = {}, {}
    for side in "a" if bug.trial.replayed else "ab":
        with inquiry.run(bug.trial, side) as run:
            before[side] = memory.read(run.ask_at(start, "memory"))
            if not before[side]:
                raise Fruitless(NO_DEBUG_INFO)
            after[side] = memory.read(run.ask_at(bug.moment, "memory"))
    return _Window(inquiry, bug, start, before, after)


def _function_of(call: Call) -> str:
    return f"{call.file} {call.function}"


def _line_of(call: Call) -> str:
    return f"{call.file}:{call.line}"


def _visits(inquiry: Inquiry, bug: Bug, side: str, hits: Iterable[Hit]) -> set[str]:
    """Which of the stacks' functions and lines that side runs, given all the keys there are."""
    places: list[dict[str, Any]] = []
    for call in {call: None for hit in hits for call in hit.stack}:
        function, source = _function_of(call), call.file
        # gdb knows a function that is only ever inlined by its lines alone.
        places.append({"name": function, "source": source, "function": call.function})
        places.append({"name": function, "source": source, "line": call.function_line})
        places += (
            {"name": n, "source": source, "line": call.line} for n in (function, _line_of(call))
        )
    long, judge = replace(bug.trial, steps=bug.original.steps), inquiry.judge
    if not long.replayed:
        with inquiry.run(long, side, places) as run:
            run.advance(long.end)
            return run.launcher.visited()
    with judge.launcher() as plain, inquiry.probing(places) as launcher:
        if (live := judge.play(plain, long, "a")).recording:
            judge.replay(launcher, long, live)
        return launcher.visited()


def _crossings(hit: Hit, shared: set[str], name: Callable[[Call], str]) -> list[Call]:
    """Where code of one run's own calls into code of both, or else writes; innermost first."""
    # A breakpoint may miss a line whose code is scattered, so far out only functions count.
    stack = hit.stack[:NEAR_FRAMES] if name is _line_of else hit.stack
    own = [name(call) not in shared for call in stack]
    return [call for n, call in enumerate(stack) if own[n] and not (n and own[n - 1])]


def _first_unmatched(hits: dict[str, list[Hit]], path: str) -> list[tuple[str, Hit]]:
    """Of one value's writes, the first that the runs do not both make."""
    a, b = ([hit for hit in hits[side] if hit.path == path] for side in "ab")
    pair = next((pair for pair in itertools.zip_longest(a, b) if pair[0] != pair[1]), ())
    return [(side, hit) for side, hit in zip("ab", pair) if hit][::-1]


def _short(path: str) -> str:
    return ".".join(path.rpartition("::")[2].split(".")[-3:])


def _calls(
    inquiry: Inquiry, bug: Bug, writes: list[tuple[str, Hit]], usual: list[Hit]
) -> Iterator[Suspect]:
    """`usual` are writes that any turn makes. The way by which those come is no suspect."""
    target, shared = inquiry.judge.game.target, {}
    for side in dict(writes):
        own = [hit for its_side, hit in writes if its_side == side]
        shared[side] = _visits(inquiry, bug, _other(side), [*own, *usual])
    # A line that the other run never reaches may be a rare rule, unless no rule was due.
    harmless = bug.moment.late or all(CHECKS[name].cosmetic for name in bug.trial.checks)
    for name in (_function_of, _line_of) if harmless else (_function_of,):
        for side, hit in writes:
            doors = {call for each in usual for call in each.stack}
            if shared[side] and (found := _crossings(hit, shared[side], name)):
                # With shared code beneath it, it is no rule that the other run had no cause for.
                found.sort(key=lambda call: call == hit.stack[0] and bug.unrecorded is not None)
                if found[0] not in doors:
                    through = "" if found[0] == hit.stack[0] else f", in {hit.stack[0].function}"
                    evidence = f"Only run {side} gets here, and it changes {_short(hit.path)}"
                    yield quoting.at(target, found[0], "calls", f"{evidence}{through}.")
                    for caller in hit.stack[hit.stack.index(found[0]) + 1 :][:1]:
                        if _line_of(caller) not in shared[side]:
                            evidence = f"Only run {side} makes this call of {found[0].function}."
                            yield quoting.at(target, caller, "calls", evidence)
                    return


def _tested_before(suspect: Suspect) -> list[str]:
    """The names in a condition on its line, or on the one above."""
    index = suspect.line - suspect.source_line
    conditions = _CONDITION.findall("\n".join(suspect.source[max(0, index - 1) : index + 1]))
    return re.findall(r"\w+", " ".join(conditions))


def _preventers(window: _Window, calls: Sequence[Suspect]) -> list[Suspect]:
    """Code that only one run reaches may be a sound rule, whose condition the other run upset."""
    names, rules = {n for s in calls for n in _tested_before(s)}, {s.function for s in calls}
    writes = []
    for side in window.after if names else ():
        tested = [x for x in window.changed(side) if re.split(r"\W", x.path)[-1] in names]
        hits = window.hits(side, [leaf for leaf in tested if "[" not in leaf.path][:WATCHPOINTS])
        writes += [(side, h) for h in hits if rules.isdisjoint(c.function for c in h.stack)]
    return [*_calls(window.inquiry, window.bug, writes[:MAX_STACKS], [])]


def _between_ticks(window: _Window, path: str) -> list[Suspect]:
    """A write to a value that the ticks write too, from code that no tick has called."""
    if not (window.inquiry.judge.game.real_time and window.clock and path in window.after["a"]):
        return []
    hits = window.hits("a", [window.clock, window.after["a"][path]])
    tick = {_function_of(hit.stack[0]) for hit in hits if hit.path != path}
    writes = [hit for hit in hits if hit.path == path]
    within = [hit for hit in writes if not tick.isdisjoint(map(_function_of, hit.stack))]
    rules = {_function_of(call) for hit in within for call in hit.stack}
    strays = (hit for hit in writes if within and hit not in within)
    calls = [call for hit in strays for call in _crossings(hit, rules, _function_of)]
    target, evidence = window.inquiry.judge.game.target, f"It changes {_short(path)} between ticks."
    return [quoting.at(target, call, "calls", evidence) for call in calls[:1]]


def _leaks(window: _Window, writes: list[tuple[str, Hit]]) -> Iterator[Suspect]:
    """Variables that differed already, and that the rules read on their way to a write."""
    side, write = writes[0]
    own, other = window.after[side], window.after.get(_other(side), {})
    stale = [x for x in own.values() if x.is_variable and other and x.differs(other.get(x.path))]
    stale = [leaf for leaf in stale if leaf.path != write.path and leaf.shown != "(set)"]
    way = [call.function for call in reversed(write.stack)]

    def depth(hit: Hit) -> int:
        callers = (call.function for call in reversed(hit.stack))
        return len([*itertools.takewhile(bool, map(str.__eq__, way, callers))])

    def is_on_the_way(hit: Hit) -> bool:
        """Near the write, and not in a call that comes after the writer's."""
        shared = depth(hit)
        if 2 * shared <= len(way):
            return False
        return shared == len(way) or hit.stack[-shared].line <= write.stack[-shared].line

    reads = filter(is_on_the_way, window.hits(side, stale[:WATCHPOINTS], reads=True))
    if hit := max(reads, key=depth, default=None):
        values = " vs ".join(getattr(window.after[s].get(hit.path), "shown", "") for s in "ab")
        evidence = f"It reads {hit.path}, which differs between the runs: {values}."
        yield quoting.at(window.inquiry.judge.game.target, hit.stack[0], "reads", evidence)


def suspects(inquiry: Inquiry, bug: Bug) -> Iterator[Suspect]:
    if bug.moment == START:
        return
    window, target = _window(inquiry, bug), inquiry.judge.game.target
    parting, usual = window.parting(), []
    if bug.trial.replayed:
        clock = [window.clock] if window.clock and bug.unrecorded is None else []
        hits = window.hits("a", [*clock, *(leaf for _, leaf in parting)][:WATCHPOINTS])
        usual = [hit for hit in hits if clock and hit.path == clock[0].path][:1]
        ticks = {(hit.path, hit.stack) for hit in usual}
        stacks = {hit.stack: hit for hit in reversed(hits) if (hit.path, hit.stack) not in ticks}
        writes = [("a", hit) for hit in reversed(stacks.values())][:MAX_STACKS]
    else:
        paths = [leaf.path for _, leaf in parting[:WATCHPOINTS]]
        leaves = {s: [own[p] for p in paths if p in own] for s, own in window.after.items()}
        both = {side: window.hits(side, leaves[side]) for side in "ab"}
        writes = [write for path in paths for write in _first_unmatched(both, path)]
    if not writes:
        return
    side, hit = writes[0]
    yield quoting.at(target, hit.stack[0], "writes", f"Run {side} wrote {_short(hit.path)} here.")
    # Another build runs other code all through.
    if not any(CHECKS[name].builds_of(setting) for _, name, setting in bug.trial.settings()):
        calls, leaks = [*_calls(inquiry, bug, writes, usual)], [*_leaks(window, writes)]
        calls[:0] = () if bug.trial.replayed else _preventers(window, calls)
        calls = calls or _between_ticks(window, hit.path)
        # Where a writer itself reads what differs, the code that only one run reaches follows.
        writers = {hit.stack[0].function for _, hit in writes}
        yield from leaks if not calls or any(s.function in writers for s in leaks) else calls
