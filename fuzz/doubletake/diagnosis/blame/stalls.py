"""Finds a recorder that goes on while the game stands still, as in a pause or without the focus.

The playback then has more ticks than the live game had. The recorder's lines are those that write
something, and that only live play executes. If one of them runs while the clock stands, the
suspect is the call at which its stack parts from that of a true tick.
"""

import itertools
import re
from typing import Sequence

from ...model.bug import Bug
from ...model.capture import Captures
from ...model.suspect import Suspect
from ..inspector import Inspector
from . import branches, quoting
from .prober import Call, Hit, Place, Prober, hits_of

# The first and last frames of a stall handle what begins and ends it. Those between are watched.
SHORTEST_STALL = 6
WATCHED_FRAMES = 2
# Other code is live-only too, such as what reads the keys. A recorder's line or function has these.
_WRITES = re.compile(
    r"record|write|fput|putc|fprintf|push_back|emplace_back|append|<< *[\"a-z]", re.I
)


def _ticks(captures: Captures) -> int:
    return sum(max(0, b.clock - a.clock) for a, b in itertools.pairwise(captures))


def _stall_before(captures: Captures, end: int) -> range | None:
    """Returns the frames of the last stall in mid-play that begins before the frame `end`."""
    found = None
    for clock, group in itertools.groupby(range(len(captures)), lambda n: captures[n].clock):
        first, *others = group
        if clock and first < end and len(others) >= SHORTEST_STALL:
            found = range(first, others[-1])
    return found


def _visits(prober: Prober, bug: Bug, places: Sequence[Place], start: int) -> list[Hit]:
    """Returns the visits to the places in the frames just after that one."""
    hits: list[Hit] = []

    def look(_: object) -> None:
        if run.session.ticks == start:
            run.ask("trace", places=places)
        else:
            hits.extend(hits_of(run.launcher))

    with prober.run(bug.trial, "a") as run:
        if run.in_gdb:
            run.session.watch({start, start + WATCHED_FRAMES}, look)
            run.advance(bug.trial.end)
    return hits


def _parting(stalled: Hit, usual: Hit) -> Call:
    """Returns the outermost call that a tick does not make, or else the recorder's own line."""
    pairs = zip(reversed(stalled.stack), reversed(usual.stack))
    return next((own for own, other in pairs if own != other), stalled.stack[0])


def suspects(prober: Prober, bug: Bug) -> list[Suspect]:
    judge = prober.judge
    if not (bug.trial.replayed and judge.game.facts.ticks_are_frames):
        return []
    with judge.launcher() as launcher:
        seen = Inspector(judge, launcher, bug.trial)
        live, playback, difference = seen.recorded, seen.playback, seen.first_difference
    if not (
        live
        and playback
        and difference
        and (stall := _stall_before(live.captures, difference.index))
    ):
        return []
    if _ticks(playback.captures) < _ticks(live.captures) + len(stall) // 2:
        return []
    if not (code := branches.code_of(judge)):
        return []
    played_back = {*branches.reached_in_playback(judge, code, bug.trial)}
    earlier, during = branches.reached_live(judge, code, bug.trial, "a", bug.trial.end)
    only_live = branches.lines_of(code, [n for n in (*earlier, *during) if n not in played_back])
    places = [
        {"name": f"{own.file}:{own.line}", "source": own.file, "line": own.line}
        for own in only_live
        if _WRITES.search(f"{own.function} {quoting.text_of(prober.target, own)}")
    ]
    if not places:
        return []
    stalled = _visits(prober, bug, places, stall.start + WATCHED_FRAMES)
    ticking = {hit.path: hit for hit in _visits(prober, bug, places, stall.start - WATCHED_FRAMES)}
    calls = [_parting(hit, ticking.get(hit.path, hit)) for hit in stalled]
    # A call that only the stall makes tells more than a line of the recorder's own.
    lines = {hit.stack[0] for hit in stalled}
    calls.sort(key=lambda call: call in lines)
    evidence = (
        f"It runs in frames in which the clock stays at {live.captures[stall.start].clock}, and "
        f"the playback has {_ticks(playback.captures) - _ticks(live.captures)} ticks too many."
    )
    return [quoting.at(prober.target, call, "records", evidence) for call in dict.fromkeys(calls)]
