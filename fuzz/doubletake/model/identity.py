"""The one rule for whether two failures are the same bug.

A failure's `Identity` holds what is known about it so far: little when a case has just failed, and
more after each stage of diagnosis. `match` compares two identities by the evidence that both have,
and says how sure it is. Each caller asks for the grade that its decision needs. To drop a check
from a failing trial, it is enough that nothing speaks against the same bug. To merge two rows of
the report, something must speak for it.
"""

import enum
import hashlib
import re
from dataclasses import dataclass
from typing import Collection, Iterable

from ..support.text import without_numbers
from .outcome import DIFFERENCES, Failure

# The kind of a failure and then its cause, such as ("crash", "move_monster") or
# ("desync", "save-load load", "player.gold").
Signature = tuple[str, ...]

_COORDINATE = re.compile(r"(?:^|(?<=[._]))([dvp]?)[xyz]$|(?<=[a-z])[XYZ]$")  # x, dy, posX


def id_of(signature: Signature) -> str:
    return hashlib.sha256("\n".join(signature).encode()).hexdigest()[:6]


def bug_id(game: str, *cause: str) -> str:
    """Returns the id under which a new bug is filed. It differs from game to game."""
    return id_of((game, *cause))


def parts_of(paths: Iterable[str]) -> frozenset[str]:
    """Returns the parts of the state that hold these fields. A list or a position is one part."""
    parts = set()
    for path in paths:
        whole = path.removeprefix("digest.").removesuffix(".(order)").partition("[")[0]
        parts.add(_COORDINATE.sub(r"\1xy", whole))
    return frozenset(parts)


def are_unrelated(places: Collection[str], others: Collection[str]) -> bool:
    """Whether both are known, and have nothing in common. `game` is related to `game.gold`."""
    if not places or not others:
        return False
    pairs = ((f"{place}.", f"{other}.") for place in places for other in others)
    return not any(a.startswith(b) or b.startswith(a) for a, b in pairs)


def sort_of(kind: str, summary: str) -> str:
    """Returns the way in which a run failed, without the numbers that vary from case to case."""
    return kind if kind == "desync" else f"{kind} {without_numbers(summary)}"


@dataclass(frozen=True)
class Identity:
    id: str  # The hash of its signature. It is empty until the failure has been diagnosed.
    sort: str  # As `sort_of` gives it.
    exact: bool = False  # The signature names a function or a field, and not only a variation.
    # What sets it apart from others with that signature: a line, or the parts that first differ.
    places: tuple[str, ...] = ()
    flaky: bool = False
    statement: str = ""  # The text of the line where the game stops. It survives edits above it.
    fields: tuple[str, ...] = ()  # The fields that first differ.
    named: bool = False  # Those are variables of the game, and not sections of a checkpoint.
    steps: int | None = None  # When it was noticed. This compares trials of the same steps only.
    suspect_line: str = ""  # The file and line of its first suspect.
    mistake: str = ""  # What identifies that suspect, unless it is only a symptom.

    @staticmethod
    def of_symptom(failure: Failure) -> "Identity":
        """Returns what a failure's own words tell."""
        words = failure.summary.partition(":")[0] if failure.kind not in DIFFERENCES else ""
        return Identity("", sort_of(failure.kind, words))


class Match(enum.IntEnum):
    NO = 0  # Some evidence says that they are different bugs.
    POSSIBLE = 1  # No evidence says so.
    SAME_FIELDS = 2  # Two desyncs begin in exactly the same fields, whatever variations they need.
    SAME_CHANCE = 3  # They come by chance, which shows in too many ways to tell them apart.
    SAME = 4  # They have the same cause, or the same mistake was found behind both.


def _have_one_cause(a: Identity, b: Identity) -> bool:
    if a.mistake and a.mistake == b.mistake:
        return True
    if not a.id or a.id != b.id:
        return False
    if not are_unrelated(a.places, b.places):
        return not (a.statement and b.statement) or a.statement == b.statement
    # Fields are related after all if one line writes both, and no two mistakes say otherwise.
    one_line = a.suspect_line != "" and a.suspect_line == b.suspect_line
    return one_line and not (a.exact or b.exact) and not (a.mistake and b.mistake)


def _come_by_one_chance(a: Identity, b: Identity) -> bool:
    if a.sort != b.sort:
        return False
    if a.sort != "desync":
        return a.flaky and b.flaky and not (a.exact and b.exact)
    return (a.flaky and b.flaky) or ((a.flaky or b.flaky) and a.id == b.id)


def _begin_in_same_fields(a: Identity, b: Identity) -> bool:
    """What differs by chance may happen to agree in the runs that dump it. Then the step counts."""
    if a.named == b.named:
        return bool(a.fields) and a.fields == b.fields
    return a.steps == b.steps or a.fields == b.fields


def match(a: Identity, b: Identity) -> Match:
    if _have_one_cause(a, b):
        return Match.SAME
    if _come_by_one_chance(a, b):
        return Match.SAME_CHANCE
    if a.sort != b.sort:
        return Match.NO
    if a.sort != "desync":  # A stop's signature says where it is, so another one rules it out.
        return Match.NO if a.id and b.id else Match.POSSIBLE
    if _begin_in_same_fields(a, b):
        return Match.SAME_FIELDS
    return Match.NO if are_unrelated(parts_of(a.fields), parts_of(b.fields)) else Match.POSSIBLE
