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
    """What one run's game reports at one moment. Whatever it cannot report is None."""

    checkpoint: Checkpoint = None
    state: Any = None
    draws: list[Any] | None = None  # The random draws since the moment before.
    screen: Any = None


@dataclass(frozen=True)
class Divergence:
    moment: Moment
    a: Inspection
    b: Inspection
    fields: list[Difference] = field(default_factory=list)
    has_run_on: bool = False  # The game's rules ran during the event before this moment.

    @property
    def sections(self) -> set[str]:
        """Returns the top-level parts of the state that differ."""
        return {re.split(r"[.[]", difference.path)[0] for difference in self.fields}

    @property
    def hidden(self) -> bool:
        """Says whether the checkpoints differ although the dumps agree."""
        return bool(self.fields) and self.a.state is not None and self.a.state == self.b.state

    @property
    def field_at_birth(self) -> str:
        """Returns the field that an event, such as a load, changed directly.

        It is "" if the game's rules have run since, because they may have spread the difference.
        """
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
            if _comparable(x) != _comparable(y) or _swapped(
                a[index : index + 2], b[index : index + 2]
            ):
                return index
        return None


def _swapped(a: list[Any], b: list[Any]) -> bool:
    """Says whether two lines drew in the other order, so that each got the other's number."""
    lines = [[draw.get("line") for draw in side] for side in (a, b)]
    return lines[0] != lines[1] and lines[0] == lines[1][::-1]


def _comparable(draw: Any) -> Any:
    # The line is left out, since two builds may number their lines differently.
    return draw and (draw.get("function"), draw.get("value"))
