"""Finds the write that has broken an invariant. The line that notices and aborts is sound.

The condition is read from the source, at an assertion or at the `if` before an abort. At the abort,
gdb tells where its operands lie. The game is then played again with a watchpoint on each.
"""

import re
from collections import Counter
from typing import Sequence

from ...drivers import values
from ...model.bug import Bug
from ...model.frames import Frame, innermost_own
from ...model.moment import START
from ...model.suspect import Suspect
from ...model.target import Target
from . import matching, memory, quoting
from .one_sided import brief
from .prober import MANY_HITS, Hit, Prober, Span, hits_of
from .stretch import WATCHPOINTS

# Both were chosen by judgement.
MAX_DEPTH = 3  # The condition may lie this many calls above the abort, as with `if (...) die()`.
LINES_ABOVE = 3  # An `if` may first print what is wrong.
_ABORTS = re.compile(r"abort|assert", re.I)
_CONDITION = re.compile(r"\b(?:if|\w*(?:assert|check|verify|ensure)\w*!?)\s*\(", re.I)
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_OPERAND = re.compile(r"(?<![\w.>])[A-Za-z_]\w*(?:(?:\.|->)\w+|\[[^][]*\])*")


def _parenthesised(text: str) -> str:
    """Returns `text` up to the parenthesis that closes the one just before it."""
    depth = 1
    for index, character in enumerate(text):
        depth += (character == "(") - (character == ")")
        if not depth:
            return text[:index]
    return text


def _condition(target: Target, stack: Sequence[Frame]) -> tuple[Frame, str] | None:
    """Returns the frame that has found something wrong, and the text of what it tested."""
    for frame in [frame for frame in stack if innermost_own([frame])][:MAX_DEPTH]:
        for above in range(LINES_ABOVE + 1):
            text = _STRING.sub("", quoting.text_of(target, frame, above, LINES_ABOVE))
            if found := _CONDITION.search(text.partition("\n")[0]):
                condition = " ".join(_parenthesised(text[found.end() :]).split())
                # A helper such as `require(ok)` only tests what its caller has worked out.
                if not re.fullmatch(r"[!(]*(ok|cond\w*|expr\w*|test|holds|0|false)?\)*", condition):
                    return frame, condition
    return None


def _operands(prober: Prober, bug: Bug, frame: Frame, condition: str) -> list[Span]:
    """gdb cannot follow a smart pointer, for example. Then the values with those names must do."""
    operands = _OPERAND.findall(condition)
    with prober.run(bug.trial, bug.side) as run:
        if not run.in_gdb:
            return []
        before, reader = run.memory_at(bug.moment.earlier), values.command(prober.target)
        run.ask("look_at_abort", function=frame.function, operands=operands, reader=reader)
        run.advance(bug.trial.end)
        told = next((event for event in run.launcher.events() if "operands" in event), None)
    if not told:
        return []
    spans: list[Span] = told["operands"]
    names = {re.findall(r"\w+", own)[-1] for own in {*operands} - {own["path"] for own in spans}}
    after = memory.parse(told["values"]) if "leaves" in told["values"] else {}
    named = [
        leaf.span_to_watch()
        for leaf in memory.differing(after, before)
        if leaf.declarations and leaf.declarations[-1].sort != "local"
        if leaf.declarations[-1].name in names
    ]
    # That time has passed is never the mistake.
    if clock := matching.clock(prober.target, before, bug.turn):
        spans, named = (
            [own for own in some if own["address"] != clock.address] for some in (spans, named)
        )
    # With more candidates than watchpoints, the one that is wrong may be the one left out.
    return [*spans, *named] if len(spans) + len(named) <= WATCHPOINTS else spans[:WATCHPOINTS]


def _last_writes(prober: Prober, bug: Bug, spans: list[Span]) -> list[Hit]:
    """Returns each value's last write, the latest first."""
    hits: list[Hit] = []
    for start in dict.fromkeys((bug.moment.earlier, START)):
        with prober.run(bug.trial, bug.side) as run:
            run.watch_from(start, [{**span, "most": MANY_HITS} for span in spans], reads=False)
            run.advance(bug.trial.end)
            hits = hits_of(run.launcher)
        if hits:
            break
    counts, last = Counter(hit.path for hit in hits), dict[str, Hit]()
    for hit in reversed(hits):
        if counts[hit.path] < MANY_HITS:
            last.setdefault(hit.path, hit)
    return [*last.values()]


def suspects(prober: Prober, bug: Bug) -> list[Suspect]:
    aborts = any(_ABORTS.search(frame.function) for frame in bug.stack) or "ABRT" in bug.summary
    is_live = bug.side == "a" or not bug.trial.replayed
    if not (aborts and is_live and bug.moment != START):
        return []
    if not (tested := _condition(prober.target, bug.stack)):
        return []
    frame, condition = tested
    spans, found = _operands(prober, bug, frame, condition), []
    for hit in _last_writes(prober, bug, spans) if spans else ():
        call = quoting.naming(prober.target, hit)
        evidence = (
            f"It is the last to change {brief(hit.path)}, to {hit.value}, before {frame.function} "
            f"tests {condition}."
        )
        found.append(quoting.at(prober.target, call, "breaks", evidence))
        # The writer may be a sound helper, which was told to do the wrong thing.
        for caller in hit.stack[hit.stack.index(call) + 1 :][: len(found) == 1]:
            found.append(quoting.at(prober.target, caller, "breaks", f"It calls {call.function}."))
    return found
