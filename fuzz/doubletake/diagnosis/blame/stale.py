"""Finds the line that leaves a derived value stale, such as a cached speed or a total.

Such a value is rightly left out of a save, since the load works it out afresh. If the runs then
differ, it is the run with no load that is wrong. So we look for what the load works it out from,
and then for the line that has changed that input and not the value.
"""

from ...model.moment import START
from ...model.suspect import Suspect
from . import matching, memory, quoting
from .memory import Leaf
from .one_sided import brief
from .prober import MANY_HITS, Hit, hits_of, other_side
from .restoration import Restoration, functions_in, spans_of
from .stretch import WATCHPOINTS, one_per_member

# Both were chosen by judgement.
MAX_RUNS = 3  # In search of the inputs.
LINES_ABOVE = 8  # The names of the inputs are likely to be among so many lines above the write.


def _inputs(event: Restoration, leaf: Leaf, derived: Hit) -> list[Leaf]:
    """Returns values that have changed in play, and that the deriving function reads in a load."""
    prober, call = event.prober, quoting.naming(event.prober.target, derived)
    with prober.run(event.bug.trial, other_side(event.side)) as run:
        at_start = run.memory_at(START)
    changed = [
        own
        for own in memory.differing(event.restored, at_start)
        if own.raw and own.path != leaf.path and not own.differs(event.expected.get(own.path))
    ]
    texts = (quoting.text_of(prober.target, call, above) for above in (0, LINES_ABOVE))
    on_line, above = map(matching.words, texts)

    def likelihood(own: Leaf) -> tuple[int, int]:
        words = matching.words(brief(own.path))
        return len(words & on_line), len(words & above)

    candidates = one_per_member(sorted(changed, key=likelihood, reverse=True))
    for first in range(0, len(candidates), WATCHPOINTS)[:MAX_RUNS]:
        some = candidates[first : first + WATCHPOINTS]
        read = {
            hit.path for hit in event.hits(some, reads=True) if call.function in functions_in([hit])
        }
        if read:
            return [own for own in some if own.path in read]
    return []


def suspects(event: Restoration, leaf: Leaf, derived: Hit) -> list[Suspect]:
    """`derived` is the load's last write to `leaf`, which the save does not hold."""
    prober, target = event.prober, event.prober.target
    deriving = quoting.naming(target, derived)
    # The loading function itself reads all that it has loaded, and may only be setting a default.
    loading = event.restoring(event.hits([event.clock])) if event.clock else []
    if leaf.is_blank or deriving.function in functions_in(loading):
        return []
    if not (inputs := _inputs(event, leaf, derived)):
        return []
    with prober.run(event.bug.trial, other_side(event.side)) as run:
        spans = spans_of(event.expected.get(own.path) for own in (leaf, *inputs))
        run.watch_from(START, spans, reads=False)
        run.advance(event.moment.earlier)
        hits = hits_of(run.launcher)
    refreshed = max((n for n, hit in enumerate(hits) if hit.path == leaf.path), default=-1)
    if not (since := hits[refreshed + 1 :]) or len(hits) >= MANY_HITS:
        return []
    name, expected = brief(leaf.path), event.expected[leaf.path].shown
    evidence = (
        f"It changes {brief(since[-1].path)}, and {name} stays {expected}. After a load, "
        f"{deriving.function} makes it {leaf.shown}."
    )
    return [
        quoting.at(target, quoting.naming(target, since[-1]), "stale", evidence),
        quoting.at(target, deriving, "stale", f"The load works out {name} here."),
    ]
