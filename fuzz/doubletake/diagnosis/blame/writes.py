"""Watches the values that first differ, and works back from their writes to the mistake.

The line that writes such a value is usually sound, so it is only a symptom. Four things may lie
behind it, and each has a function here or in `one_sided`:

- code that only one run executes has led to the write;
- such code has upset the condition of a rule, so that only the other run applies the rule;
- in real time, code outside the ticks writes to the state;
- the rules have read a variable that already differed, such as a count of frames.
"""

import itertools
import re
from typing import Iterator, Sequence

from ...checks import CHECKS
from ...model.bug import Bug
from ...model.moment import START
from ...model.suspect import Suspect
from . import matching, one_sided, quoting
from .memory import Leaf
from .one_sided import Write, brief, function_of
from .prober import Hit, Prober, other_side
from .stretch import WATCHPOINTS, Stretch, one_per_member

# Both were chosen by judgement.
MAX_STACKS = 12  # Each costs breakpoints on all of its frames.
MAX_WIDER_RUNS = 4  # To watch values other than those that differ.
_CONDITION = re.compile(r"\b(?:if|elif|while)\b(.*)")


def _writes_of_live_runs(stretch: Stretch) -> list[Write]:
    """Returns, for each diverging value, the first write that the runs do not both make."""
    paths = [leaf.path for leaf in stretch.diverging()[:WATCHPOINTS]]
    hits = {}
    for side, values in stretch.after.items():
        hits[side] = stretch.hits(side, [values[path] for path in paths if path in values])
    writes = []
    for path in paths:
        in_a, in_b = ([hit for hit in hits[side] if hit.path == path] for side in "ab")
        for a, b in itertools.zip_longest(in_a, in_b):
            if a != b:
                # Run b comes first, since it is usually the one that was varied.
                writes += [Write(side, hit) for side, hit in (("b", b), ("a", a)) if hit]
                break
    return writes


def _writes_before_playback(stretch: Stretch) -> tuple[list[Write], list[Hit]]:
    """Returns the live run's writes, one for each stack, and apart from them the clock's first.

    The clock's stack shows how any turn is played, which a playback may rightly do in another way.
    If the recording lacks a step, that way is the very thing in question, so it is not watched.
    """
    clock = stretch.clock if stretch.bug.unrecorded is None else None
    leaves = [clock, *stretch.diverging()] if clock else stretch.diverging()
    hits = stretch.hits("a", leaves)
    usual = [hit for hit in hits if clock and hit.path == clock.path][:1]
    usual_writes = {(hit.path, hit.stack) for hit in usual}
    # The stacks are in the order of their last hits, and each keeps its first.
    by_stack = {}
    for hit in reversed(hits):
        if (hit.path, hit.stack) not in usual_writes:
            by_stack[hit.stack] = hit
    writes = [Write("a", hit) for hit in reversed(by_stack.values())]
    return writes[:MAX_STACKS], usual


def _names_in_condition(suspect: Suspect) -> list[str]:
    """Returns the names in a condition on the suspect's line, or on the line above."""
    index = suspect.line - suspect.source_line
    conditions = _CONDITION.findall("\n".join(suspect.source[max(0, index - 1) : index + 1]))
    return re.findall(r"\w+", " ".join(conditions))


def _upset_conditions(stretch: Stretch, rules: Sequence[Suspect]) -> list[Suspect]:
    """Code that only one run reaches may be a sound rule, whose condition the other run upset."""
    names = {name for rule in rules for name in _names_in_condition(rule)}
    functions = {rule.function for rule in rules}
    writes = []
    for side in stretch.after:
        tested = [
            leaf
            for leaf in stretch.changed(side)
            if "[" not in leaf.path and re.split(r"\W", leaf.path)[-1] in names
        ]
        for hit in stretch.hits(side, tested):
            if functions.isdisjoint(call.function for call in hit.stack):
                writes.append(Write(side, hit))
    return one_sided.suspects(stretch.prober, stretch.bug, writes[:MAX_STACKS])


def _between_ticks(
    stretch: Stretch, clock: Leaf, leaves: Sequence[Leaf], used_by: set[str] | None = None
) -> list[Suspect]:
    """Finds a write to one of `leaves`, which the ticks write too, from code outside any tick.

    A tick is known by the function that advances the clock. With `used_by`, a value counts only if
    one of those functions makes a call that changes it.
    """
    hits = stretch.hits("a", [clock, *leaves])
    tick = {function_of(hit.stack[0]) for hit in hits if hit.path == clock.path}
    for leaf in leaves:
        inside, outside = [], []
        for hit in hits:
            if hit.path == leaf.path and tick.isdisjoint(map(function_of, hit.stack)):
                outside.append(hit)
            elif hit.path == leaf.path:
                inside.append(hit)
        callers = {function_of(call) for hit in inside for call in hit.stack[1:]}
        if not inside or (used_by is not None and used_by.isdisjoint(callers)):
            continue
        rules = {function_of(call) for hit in inside for call in hit.stack}
        for hit in outside:
            if calls := one_sided.crossings(hit.stack, rules, function_of):
                evidence = f"It changes {brief(leaf.path)} between ticks."
                return [quoting.at(stretch.prober.target, calls[0], "calls", evidence)]
    return []


def _inputs_changed_between_ticks(stretch: Stretch, clock: Leaf, written: Leaf) -> list[Suspect]:
    """The differing value may come from one that agrees again by the time that it is compared.

    If a sound and a shot each draw a random number, and the two runs draw them in another order,
    then the shots differ and the generators do not. So the rest of the state is watched too.
    """
    writers = {function_of(hit.stack[0]) for hit in stretch.hits("a", [written])}
    others = [
        leaf
        for leaf in one_per_member(stretch.changed("a"))
        if matching.is_beside(leaf, clock) and leaf != clock
    ]
    at_once = WATCHPOINTS - 1  # The clock takes one.
    for first in range(0, len(others), at_once)[:MAX_WIDER_RUNS]:
        if found := _between_ticks(stretch, clock, others[first : first + at_once], writers):
            return found
    return []


def _shared_depth(hit: Hit, other: Hit) -> int:
    """Counts the functions that two stacks have in common, from the outermost on."""
    depth = 0
    for own, its in zip(reversed(hit.stack), reversed(other.stack)):
        if own.function != its.function:
            break
        depth += 1
    return depth


def _leads_to(read: Hit, write: Hit) -> bool:
    """Says whether a read is near a write, and not in a call that comes after the writer's."""
    depth = _shared_depth(read, write)
    if 2 * depth <= len(write.stack):
        return False
    return depth == len(write.stack) or read.stack[-depth].line <= write.stack[-depth].line


def _differing_reads(stretch: Stretch, write: Write) -> list[Suspect]:
    """Finds where the rules read a variable that differs between the runs, before the write.

    An ignored variable counts too: it may rightly differ, but then the rules must not read it.
    """
    if stretch.bug.trial.replayed:
        return []
    own, other = stretch.after[write.side], stretch.after[other_side(write.side)]
    variables = [
        leaf
        for path, leaf in own.items()
        if leaf.is_plain_variable and leaf.differs(other.get(path)) and path != write.hit.path
    ]
    hits = stretch.hits(write.side, variables, reads=True)
    reads = [hit for hit in hits if _leads_to(hit, write.hit)]
    if not reads:
        return []
    read = max(reads, key=lambda hit: _shared_depth(hit, write.hit))
    a, b = (getattr(stretch.after[side].get(read.path), "shown", "") for side in "ab")
    evidence = f"It reads {read.path}, which differs between the runs: {a} vs {b}."
    return [quoting.at(stretch.prober.target, read.stack[0], "reads", evidence)]


def _causes(stretch: Stretch, writes: list[Write], usual: list[Hit]) -> list[Suspect]:
    calls = one_sided.suspects(stretch.prober, stretch.bug, writes, usual)
    reads = _differing_reads(stretch, writes[0])
    # If a writer itself reads what differs, then code that only one run reaches is a consequence.
    writers = {write.hit.stack[0].function for write in writes}
    if any(suspect.function in writers for suspect in reads):
        return reads
    if calls:
        return calls if stretch.bug.trial.replayed else _upset_conditions(stretch, calls) + calls
    clock, written = stretch.clock, stretch.after["a"].get(writes[0].hit.path)
    if not (stretch.prober.judge.game.real_time and clock and written):
        return reads
    return (
        _between_ticks(stretch, clock, [written])
        or reads
        or _inputs_changed_between_ticks(stretch, clock, written)
    )


def suspects(prober: Prober, bug: Bug) -> Iterator[Suspect]:
    """Yields the symptom first, so that it is kept if the search for its cause is cut short."""
    if bug.moment == START:
        return
    stretch = Stretch.of(prober, bug)
    if bug.trial.replayed:
        writes, usual = _writes_before_playback(stretch)
    else:
        writes, usual = _writes_of_live_runs(stretch), []
    if not writes:
        return
    side, hit = writes[0]
    evidence = f"Run {side} wrote {brief(hit.path)} here."
    yield quoting.at(prober.target, hit.stack[0], "writes", evidence)
    # Two builds run different code all through, so their stacks cannot be compared.
    if not any(CHECKS[name].effects(setting).builds for _, name, setting in bug.trial.settings()):
        yield from _causes(stretch, writes, usual)
