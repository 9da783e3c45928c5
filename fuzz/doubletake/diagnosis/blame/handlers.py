"""Finds the function that should have saved, restored or reset a member, and says which of these.

It is the function that does so for the member's neighbours. A watchpoint on each of them and on the
member itself tells who handles them, and whether it ever touches the member.
"""

from typing import NamedTuple, Sequence

from ...model.suspect import Suspect
from . import quoting, stale
from .memory import Leaf
from .one_sided import brief
from .prober import Hit
from .restoration import Restoration, functions_in

NEIGHBOURS = 2  # The member and the clock take the other watchpoints.


class Finding(NamedTuple):
    verdict: str  # A sentence about the member. It is empty if nothing was seen.
    suspects: list[Suspect]


def _neighbours(event: Restoration, leaf: Leaf) -> list[Leaf]:
    """Returns values that were restored well, the nearest in memory first, and then the clock."""
    struct = leaf.path.rpartition(".")[0]

    def is_near(other: Leaf) -> bool:
        if struct:
            return other.path.startswith(f"{struct}.")
        return other.is_plain_variable and other.declarations[0].file == leaf.declarations[0].file

    sound = [
        other
        for other in event.restored.values()
        if other.raw and is_near(other) and not (other.is_blank or other.is_ignored)
        if not other.differs(event.expected.get(other.path)) and other != event.clock
    ]
    sound.sort(key=lambda other: abs(other.address - leaf.address))
    return [*sound[:NEIGHBOURS], *filter(None, [event.clock])]


def _first_on(hits: Sequence[Hit], leaves: Sequence[Leaf]) -> Hit | None:
    """Returns the first hit on the first of the leaves that has one."""
    return next((hit for leaf in leaves for hit in hits if hit.path == leaf.path), None)


def _passing_over(event: Restoration, leaf: Leaf, handler: Hit, verb: str, verdict: str) -> Finding:
    call = quoting.naming(event.prober.target, handler)
    evidence = f"It {verb} {brief(handler.path)} here, and should do so for {brief(leaf.path)} too."
    suspect = quoting.at(event.prober.target, call, "omits", evidence)
    return Finding(f"{verdict}: {call.function} {verb} its neighbours, and not this.", [suspect])


def _touching(event: Restoration, hit: Hit | None, evidence: str) -> list[Suspect]:
    target = event.prober.target
    return [quoting.at(target, quoting.naming(target, hit), "calls", evidence)] if hit else []


def of_member(event: Restoration, leaf: Leaf) -> Finding:
    """`leaf` is a value of the member, which differs right after the restoration."""
    neighbours, name = _neighbours(event, leaf), brief(leaf.path)
    writes = event.restoring(event.hits([leaf, *neighbours]))[::-1]
    restorer, written = _first_on(writes, neighbours), _first_on(writes, [leaf])
    if event.is_new_game:
        if written:
            evidence = f"It sets {name} for the new game, to another value than for a first."
            return Finding("It is reset wrongly.", _touching(event, written, evidence))
        if restorer:
            return _passing_over(event, leaf, restorer, "resets", "It is not reset")
        return Finding("It is not reset.", [])

    reads, usual = event.reads_to_save([own.path for own in (leaf, *neighbours)])
    saver = _first_on(reads, neighbours)
    saving = functions_in([saver] if saver else []) - functions_in([*usual, *writes])
    if saver and not saving:  # One function both saves and loads.
        saving = {quoting.naming(event.prober.target, saver).function}
    # A save may pass through code that a checksum uses too, before it gets to its own.
    shared = functions_in(usual)
    by_saver = [hit for hit in reads if saving & functions_in([hit])]
    saved = _first_on(sorted(by_saver, key=lambda hit: hit.stack[0].function in shared), [leaf])
    is_set = written and not leaf.is_blank
    if saver and not saved:
        if written and (found := stale.suspects(event, leaf, written)):
            return Finding("", found)
        return _passing_over(event, leaf, saver, "saves", "It is not saved")
    if restorer and not is_set:
        verdict = "It is saved, but not restored" if saved else "It is not restored"
        return _passing_over(event, leaf, restorer, "restores", verdict)
    lines = []
    if saved:  # A value is spoilt where it is converted, which is the very line that reads it.
        reader, evidence = quoting.without_helpers(saved.stack)[0], f"It reads {name} to save it."
        lines.append(quoting.at(event.prober.target, reader, "calls", evidence))
    lines += _touching(event, written, f"It restores {name}.")
    return Finding("It is saved, and comes back changed." if saved else "", lines)


def of_order(event: Restoration, leaf: Leaf) -> list[Suspect]:
    """`leaf` is a value in a list that has come back in another order."""
    name = brief(leaf.path.partition("[")[0])
    written = _first_on(event.restoring(event.hits([leaf, event.clock]))[::-1], [leaf])
    found = _touching(event, written, f"It brings {name} back in another order than it had.")
    if not event.is_new_game:
        saved = _first_on(event.reads_to_save([leaf.path])[0], [leaf])
        found += _touching(event, saved, f"It saves {name}, which comes back in another order.")
    return found
