"""The first moment at which two runs' whole states differ, and what differs there."""

import itertools
import re
from dataclasses import dataclass, field
from typing import Any

from .difference import Difference
from .moment import Moment
from .observation import Checkpoint


@dataclass
class Inspection:
    """One side at one moment. Whatever the game cannot tell is None."""

    checkpoint: Checkpoint = None
    state: Any = None
    draws: list[Any] | None = None  # Since the moment before.
    screen: Any = None


@dataclass(frozen=True)
class Divergence:
    moment: Moment
    a: Inspection
    b: Inspection
    fields: list[Difference] = field(default_factory=list)
    has_run_on: bool = False  # The rules ran during the event that led to it.

    @property
    def sections(self) -> set[str]:
        """The top-level parts of the state that differ."""
        return {re.split(r"[.[]", difference.path)[0] for difference in self.fields}

    @property
    def hidden(self) -> bool:
        """Whether the checkpoints differ although the dumps agree."""
        return bool(self.fields) and self.a.state is not None and self.a.state == self.b.state

    @property
    def field_at_birth(self) -> str:
        """The dump's field that an event changed, before any rule could spread it; or nothing."""
        # Starting a game runs rules too, so a difference in several sections there has spread.
        at_event = self.moment.late or (not self.moment.steps and len(self.sections) == 1)
        if not (self.fields and at_event and self.a.state is not None) or self.has_run_on:
            return ""
        return ".".join(self.fields[0].field.split(".")[:2])

    def first_differing_draw(self) -> int | None:
        if self.a.draws is None or self.b.draws is None:
            return None
        a, b = self.a.draws, self.b.draws
        for index, (x, y) in enumerate(itertools.zip_longest(a, b)):
            if _essence(x) != _essence(y) or _swapped(a[index : index + 2], b[index : index + 2]):
                return index
        return None


def _swapped(a: list[Any], b: list[Any]) -> bool:
    """Whether two lines drew in the other order, so that each got the other's number."""
    lines = [[draw.get("line") for draw in side] for side in (a, b)]
    return lines[0] != lines[1] and lines[0] == lines[1][::-1]


def _essence(draw: Any) -> Any:
    # Not the line: two builds may number them differently.
    return draw and (draw.get("function"), draw.get("value"))
