"""From what a case showed, a symptom, to what experiment finds behind it, a cause."""

import functools
import hashlib
import re
from dataclasses import dataclass, field
from typing import Any, Collection

from ..support.text import without_numbers
from . import frames
from .divergence import Divergence
from .frames import Frame
from .moment import Moment
from .outcome import Failure
from .trial import Trial

Signature = tuple[str, ...]

_STORED = "kind", "summary", "side", "details"  # Of a symptom's failure.
_COORDINATE = re.compile(r"(?:^|(?<=[._]))([dvp]?)[xyz]$|(?<=[a-z])[XYZ]$")  # x, dy, posX


def id_of(signature: Signature) -> str:
    return hashlib.sha256("\n".join(signature).encode()).hexdigest()[:6]


def bug_id(game: str, *cause: str) -> str:
    """The id under which a new bug is filed. It differs from game to game."""
    return id_of((game, *cause))


def first_parts(divergence: Divergence | None) -> frozenset[str]:
    """The parts of the state that differ, such as `game.gold`. A list or a position is one part."""
    if not divergence:
        return frozenset()
    parts = set()
    for difference in divergence.fields:
        path = difference.path.removeprefix("digest.").removesuffix(".(order)").partition("[")[0]
        parts.add(_COORDINATE.sub(r"\1xy", path))
    return frozenset(parts)


def are_unrelated(traits: Collection[str], others: Collection[str]) -> bool:
    """Whether both are known, and have nothing in common. `game` is related to `game.gold`."""
    if not traits or not others:
        return False
    pairs = ((f"{trait}.", f"{other}.") for trait in traits for other in others)
    return not any(a.startswith(b) or b.startswith(a) for a, b in pairs)


@dataclass(frozen=True)
class Symptom:
    """A case's failure, not yet confirmed."""

    case: int
    trial: Trial
    failure: Failure
    checks: tuple[str, ...] = ()  # Those that the run was there for; none for a first run.
    varied: bool = False  # Whether any of them varied it.
    neighbours: tuple[Trial, ...] = ()  # The other games in its process.

    @property
    def place(self) -> Frame | None:
        """Where the game itself says that it stopped."""
        return frames.culprit(frames.from_log(self.failure.details))

    @functools.cached_property
    def looks(self) -> str:
        """The same for symptoms that probably have one cause."""
        failure, place = self.failure, self.place
        words = without_numbers(failure.summary.split(": ")[0])
        where = f" at {place.function}:{place.line}" if place else ""
        return f"{failure.kind} {failure.side} {self.trial.replayed} {words}{where}"

    def to_json(self) -> dict[str, Any]:
        return {
            "case": self.case,
            "point": self.failure.moment.to_json(),
            **{name: getattr(self.failure, name) for name in _STORED},
            "trial": self.trial.to_json(),
            "checks": self.checks,
            "varied": self.varied,
            "neighbours": [trial.to_json() for trial in self.neighbours],
        }

    @staticmethod
    def from_json(data: Any) -> "Symptom":
        stored: dict[str, Any] = {name: data[name] for name in _STORED}
        return Symptom(
            data["case"],
            Trial.from_json(data["trial"]),
            Failure(moment=Moment.from_json(data["point"]), **stored),
            tuple(data["checks"]),
            data["varied"],
            tuple(map(Trial.from_json, data["neighbours"])),
        )


@dataclass(frozen=True)
class Identity:
    """What is kept of a cause, to know it again."""

    id: str  # Of its signature.
    sort: str  # "desync", or the way in which the game stopped.
    exact: bool
    traits: tuple[str, ...]
    flaky: bool

    @staticmethod
    def of(
        id: str, kind: str, summary: str, exact: bool, traits: frozenset[str], flaky: bool
    ) -> "Identity":
        sort = kind if kind == "desync" else f"{kind} {without_numbers(summary)}"
        return Identity(id, sort, exact, tuple(sorted(traits)), flaky)

    def is_like(self, other: "Identity") -> bool:
        return self.id == other.id and not are_unrelated(self.traits, other.traits)

    def may_be(self, other: "Identity") -> bool:
        """What comes by chance shows in many ways, which experiments cannot tell apart."""
        vague = not (self.exact and other.exact) or self.sort == "desync"
        return self.flaky and other.flaky and self.sort == other.sort and vague


@dataclass(frozen=True)
class Cause:
    trial: Trial  # With only the variations that it needs.
    failure: Failure
    signature: Signature
    exact: bool = True  # Whether the signature names a place or a field, and not just a variation.
    # What sets it apart from others with that signature: a line, or the parts that first differ.
    traits: frozenset[str] = frozenset()
    hits: int = 1  # It recurred this often in `tries` reruns.
    tries: int = 1
    divergence: Divergence | None = None
    stack: list[Frame] = field(default_factory=list)

    @property
    def id(self) -> str:
        return id_of(self.signature)

    @property
    def detail(self) -> str:
        """What tells it from others with its signature, and stays the same as lines move."""
        site = frames.culprit(self.stack)
        if site and self.traits:
            return f"{site.file.rpartition('/')[2]} {site.statement}"
        return min(self.traits, default="")

    @property
    def flaky(self) -> bool:
        return self.hits < self.tries

    @property
    def identity(self) -> Identity:
        kind, summary = self.failure.kind, self.failure.summary
        return Identity.of(self.id, kind, summary, self.exact, self.traits, self.flaky)


@dataclass(frozen=True)
class Glance:
    """A quick guess at a symptom's cause: enough to know a bug again, but not to file one."""

    cause: Cause | None


@dataclass(frozen=True)
class Excuse:
    """Why a symptom is no fault of the game's."""

    reason: str
    part: str = ""  # The "check:part" whose tool brought it about.
