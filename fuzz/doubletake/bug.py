"""A diagnosed bug, as `failure.json` holds it."""

import dataclasses
import re
import typing
from dataclasses import dataclass, field
from typing import Any

from .checks import CHECKS
from .diagnosis.diff import Difference
from .frames import Frame
from .trial import Trial

VERSION = 1
KINDS = ("desync", "crash", "hang", "sanitizer", "invariant")

Row = list[tuple[str, int | None, int | None]]  # Runs of text, with their two colours.


@dataclass(frozen=True)
class Draw:
    function: str
    file: str
    line: int
    value: str


@dataclass(frozen=True)
class Still:
    """Both sides at one point of the shrunk trial."""

    point: int
    label: str
    turn: int | None
    a: list[Row]  # Empty if that side cannot be drawn.
    b: list[Row]
    differences: list[Difference]


@dataclass(frozen=True)
class Origin:
    """Where the bug was found."""

    target_name: str
    target_path: str
    target_in_repository: str | None  # The same, from the top of its repository.
    default_target: bool
    folder: str  # Where the failure folder was written.
    verifier: str
    against: str | None  # The commit of the previous release.
    provenance: dict[str, Any]
    campaign_seed: str | None = None
    case: int | None = None


@dataclass(frozen=True)
class Bug:
    id: str
    signature: list[str]
    kind: str
    checks: list[str]
    summary: str
    details: str
    trial: Trial  # Shrunk.
    original: Trial
    keys: int  # The shrunk length, with the keys that the variation presses.
    side: str
    point: int  # Of the shrunk trial: where the states first differ, or the game stops.
    turn: int | None
    hits: int  # It recurred this often in `tries` reruns.
    tries: int
    origin: Origin
    lasts: bool | None = None  # Whether the original's sides still differ at its end.
    differences: list[Difference] = field(default_factory=list)
    difference_count: int = 0
    draws_a: list[Draw] = field(default_factory=list)  # Around the first that differs...
    draws_b: list[Draw] = field(default_factory=list)
    draws_skipped: int = 0  # ...which follow this many that agree.
    first_draw: int | None = None  # Its index in both lists.
    site: Frame | None = None  # The source line to look at first.
    stack: list[Frame] = field(default_factory=list)
    stills: list[Still] = field(default_factory=list)

    @property
    def check(self) -> str:
        return "+".join(self.checks)

    @property
    def flaky(self) -> bool:
        return self.hits < self.tries

    def to_json(self) -> dict[str, Any]:
        data = {f.name: _plain(getattr(self, f.name)) for f in dataclasses.fields(self)}
        return {"format": "doubletake failure", "version": VERSION, **data}

    @staticmethod
    def from_json(data: Any) -> "Bug":
        """Raises ValueError, naming the field, if anything is missing or of the wrong type."""
        bug: Bug = _read(Bug, data, "")
        if not re.fullmatch(r"[0-9a-f]{6}", bug.id):
            raise ValueError("'id' is not six hex digits")
        if bug.kind not in KINDS or bug.side not in ("a", "b"):
            raise ValueError("'kind' or 'side' has an unknown value")
        if not 0 <= bug.hits <= bug.tries or not bug.tries:
            raise ValueError("'hits' and 'tries' are no rate")
        for name in bug.trial.checks | bug.original.checks:
            if name not in CHECKS:
                raise ValueError(f"it needs the check '{name}', which this doubletake lacks")
        return bug


def _plain(value: Any) -> Any:
    if isinstance(value, Trial):
        return value.to_json()
    if dataclasses.is_dataclass(value):
        return {f.name: _plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def _read(kind: Any, value: Any, path: str) -> Any:
    """Builds a value of the annotated type `kind` from JSON."""
    container, parts = typing.get_origin(kind), typing.get_args(kind)
    if type(None) in parts:
        return None if value is None else _read(parts[0], value, path)
    if kind is Trial:
        try:
            return Trial.from_json(value)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise ValueError(f"'{path}' is not a trial: {error!r}") from None
    if dataclasses.is_dataclass(kind) and isinstance(value, dict):
        members = {}
        for member in dataclasses.fields(kind):
            inner = f"{path}.{member.name}".lstrip(".")
            if member.name in value:
                members[member.name] = _read(member.type, value[member.name], inner)
            elif member.default is member.default_factory is dataclasses.MISSING:
                raise ValueError(f"'{inner}' is missing")
        return kind(**members)
    if container is list and isinstance(value, list):
        return [_read(parts[0], item, path) for item in value]
    if container is tuple and isinstance(value, list) and len(value) == len(parts):
        return tuple(_read(part, item, path) for part, item in zip(parts, value))
    if type(value) is (container or kind):
        return value
    raise ValueError(f"'{path}' has the wrong type")
