"""Finds code that only one of the two runs executes, on the way to a write that differs.

Say that opening the help screen draws a random number. The generator's own line is sound, and both
runs execute it. But its stack holds `open_help`, which the other run never enters. So the other run
is played with a breakpoint on each function and line of the stack, and the suspect is the innermost
call that it never reaches.
"""

from dataclasses import replace
from typing import Callable, Iterable, NamedTuple, Sequence

from ...checks import CHECKS
from ...model.bug import Bug
from ...model.step import press
from ...model.suspect import Suspect
from . import quoting
from .memory import short_name
from .prober import Call, Hit, Place, Prober, other_side, visited_in

# A breakpoint may miss a line whose code is scattered. So lines count only in this many of the
# innermost frames, and beyond them only functions do. Chosen by judgement.
NEAR_FRAMES = 4


class Write(NamedTuple):
    side: str
    hit: Hit


def function_of(call: Call) -> str:
    return f"{call.file} {call.function}"


def _line_of(call: Call) -> str:
    return f"{call.file}:{call.line}"


def brief(path: str) -> str:
    """Returns the last three parts of a path, which is enough for a sentence of evidence."""
    return ".".join(short_name(path).split(".")[-3:])


def _places(hits: Iterable[Hit]) -> list[Place]:
    places: list[Place] = []
    for call in dict.fromkeys(call for hit in hits for call in hit.stack):
        function, source = function_of(call), call.file
        places += [
            {"name": function, "source": source, "function": call.function},
            # gdb knows a function that is only ever inlined by its lines alone.
            {"name": function, "source": source, "line": call.function_line},
            {"name": function, "source": source, "line": call.line},
            {"name": _line_of(call), "source": source, "line": call.line},
        ]
    return places


def _visited(prober: Prober, bug: Bug, side: str, hits: Iterable[Hit]) -> set[str]:
    """Returns the functions and lines of the stacks that a side runs.

    It gets the steps of the unshrunk case, so that it has every chance to reach shared code. The
    keys that open a menu are left out, since a menu's code would then pass for shared.
    """
    menus = {press(keys[0]) for keys in prober.target.keys.ui}.difference(bug.trial.steps)
    steps = tuple(step for step in bug.original.steps if step not in menus)
    unshrunk, judge = replace(bug.trial, steps=steps), prober.judge
    if not unshrunk.replayed:
        with prober.run(unshrunk, side, _places(hits)) as run:
            run.advance(unshrunk.end)
            return visited_in(run.launcher)
    with judge.launcher() as plain, prober.launcher(_places(hits)) as launcher:
        live = judge.play(plain, unshrunk, "a")
        if live.recording:
            judge.replay(launcher, unshrunk, live)
        return visited_in(launcher)


def crossings(stack: Sequence[Call], shared: set[str], name: Callable[[Call], str]) -> list[Call]:
    """Returns the calls by which code outside `shared` enters shared code, or writes by itself."""
    found = []
    callee_is_shared = True
    for call in stack:
        is_shared = name(call) in shared
        if callee_is_shared and not is_shared:
            found.append(call)
        callee_is_shared = is_shared
    return found


def _crossing(bug: Bug, hit: Hit, shared: set[str], by_line: bool) -> Call | None:
    if by_line:
        found = crossings(hit.stack[:NEAR_FRAMES], shared, _line_of)
    else:
        found = crossings(hit.stack, shared, function_of)
    # If the recording lacks a step, the playback has no cause to run the rule that writes. The
    # mistake is then further out, where the live game went on without recording.
    if bug.unrecorded is not None and len(found) > 1 and found[0] == hit.stack[0]:
        return found[1]
    return found[0] if found else None


def _suspects_at(prober: Prober, write: Write, call: Call, shared: set[str]) -> list[Suspect]:
    """Makes a suspect of the call, and of its caller's line if only this run reaches that too."""
    side, hit = write
    through = "" if call == hit.stack[0] else f", in {hit.stack[0].function}"
    evidence = f"Only run {side} gets here, and it changes {brief(hit.path)}{through}."
    found = [quoting.at(prober.target, call, "calls", evidence)]
    callers = hit.stack[hit.stack.index(call) + 1 :]
    if callers and _line_of(callers[0]) not in shared:
        evidence = f"Only run {side} makes this call of {call.function}."
        found.append(quoting.at(prober.target, callers[0], "calls", evidence))
    return found


def suspects(
    prober: Prober, bug: Bug, writes: Sequence[Write], usual: Sequence[Hit] = ()
) -> list[Suspect]:
    """`usual` are writes that any turn makes. No call in their stacks is a suspect."""
    shared = {}  # By the side that wrote: what the other side runs too.
    for side in dict.fromkeys(write.side for write in writes):
        hits = [write.hit for write in writes if write.side == side]
        shared[side] = _visited(prober, bug, other_side(side), [*hits, *usual])
    usual_calls = {call for hit in usual for call in hit.stack}

    # A line that the other run never reaches may just be a rare rule. So lines count only where no
    # rule was due: between two steps, or under checks that should change nothing but the picture.
    no_rule_due = bug.moment.late or all(CHECKS[name].cosmetic for name in bug.trial.checks)
    passes = (False, True) if no_rule_due else (False,)
    for by_line in passes:
        for write in writes:
            call = _crossing(bug, write.hit, shared[write.side], by_line)
            # A run that reached none of the places has shown nothing about any of them.
            if call and shared[write.side] and call not in usual_calls:
                return _suspects_at(prober, write, call, shared[write.side])
    return []
