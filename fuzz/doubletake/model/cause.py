"""A symptom is what a case showed. A cause is what experiments then found behind it."""

import functools
from dataclasses import dataclass, field
from typing import Any

from ..support.text import without_numbers
from . import frames
from .divergence import Divergence
from .frames import Frame
from .identity import Identity, Signature, id_of, parts_of, sort_of
from .moment import Moment
from .outcome import Failure
from .trial import Trial

_STORED = "kind", "summary", "side", "details"  # The fields of a symptom's failure.


def first_parts(divergence: Divergence | None) -> frozenset[str]:
    """Returns the parts of the state that differ, such as `game.gold`."""
    return parts_of(own.path for own in divergence.fields) if divergence else frozenset()


@dataclass(frozen=True)
class Symptom:
    """A case's failure, which has not been confirmed yet."""

    case: int
    trial: Trial
    failure: Failure
    checks: tuple[str, ...] = ()  # The checks that the run was made for. A first run has none.
    varied: bool = False  # Whether any of them varied it.
    neighbours: tuple[Trial, ...] = ()  # The other games in its process.

    @functools.cached_property
    def dedup_key(self) -> str:
        """A text that is the same for symptoms that probably have one cause."""
        failure = self.failure
        words = without_numbers(failure.summary.split(": ")[0])
        frame = frames.innermost_own(frames.from_log(failure.details))
        where = f" at {frame.function}:{frame.line}" if frame else ""
        return f"{failure.kind} {failure.side} {self.trial.replayed} {words}{where}"

    def to_json(self) -> dict[str, Any]:
        return {
            "case": self.case,
            "moment": self.failure.moment.to_json(),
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
            Failure(moment=Moment.from_json(data["moment"]), **stored),
            tuple(data["checks"]),
            data["varied"],
            tuple(map(Trial.from_json, data["neighbours"])),
        )


@dataclass(frozen=True)
class Cause:
    trial: Trial  # It has only the variations that the failure needs.
    failure: Failure
    signature: Signature
    exact: bool = True  # See `Identity` for this field and the next.
    places: frozenset[str] = frozenset()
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
        site = frames.innermost_own(self.stack)
        if site and self.places:
            return f"{site.file.rpartition('/')[2]} {site.statement}"
        return min(self.places, default="")

    @property
    def flaky(self) -> bool:
        return self.hits < self.tries

    @functools.cached_property
    def identity(self) -> Identity:
        site, seen = frames.innermost_own(self.stack), self.divergence
        return Identity(
            self.id,
            sort_of(self.failure.kind, self.failure.summary),
            self.exact,
            tuple(sorted(self.places)),
            self.flaky,
            statement=site.statement if site and self.failure.kind != "invariant" else "",
            fields=tuple(sorted({own.field for own in seen.fields})) if seen else (),
            named=bool(seen and seen.fields and not seen.hidden),
            steps=self.failure.moment.steps,
        )


@dataclass(frozen=True)
class Guess:
    """A symptom's cause as quick runs suggest it: enough to know a bug again, not to file one."""

    cause: Cause | None


@dataclass(frozen=True)
class FalseAlarm:
    """Why a symptom is no fault of the game's."""

    reason: str
    part: str = ""  # The "check:part" whose tool brought it about.
