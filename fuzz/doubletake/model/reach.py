"""What a case's search is told, what it finds, and how far a whole campaign has got."""

import math
from dataclasses import dataclass, field
from typing import Mapping, Sequence

from .recording import Recording

HISTORY_POINTS = 400
MOST_VIEWS, MOST_NUMBERS = 24, 40  # docs/search.md promises these limits.


@dataclass(frozen=True)
class Brief:
    """What a campaign tells the search of one case."""

    island: str = "null"  # As JSON.
    is_deep: bool = False
    known_code: Sequence[int] = ()  # The points that earlier cases have reached.
    has_hours: bool = False  # The campaign runs for a time, and not for a number of cases.
    deadline: float | None = None  # When the search must end, as time.time() counts.
    covers: bool = True  # It measures code coverage.


@dataclass(frozen=True)
class View:
    """What one area looks like."""

    name: str  # Such as "Dlvl 3".
    steps: int  # Of the route there.
    rows: tuple[str, ...] = ()  # Its text...
    png: str = ""  # ...or its picture, in base64.


@dataclass(frozen=True)
class Finds:
    """What the search of one case has found."""

    case: int
    island: str
    code: Sequence[int]
    highest: dict[str, float | None]  # None says that a number has turned out to be noise.
    levels: Sequence[str]
    place: Sequence[str]
    names_seen: Sequence[str]  # Those of the target file's [search] that exist.
    views: Sequence[View]
    route_levels: Sequence[str] = ()  # Those that the case's own route went through, as "Dlvl=3".
    retired: Sequence[float] = ()  # If its island gave up a corpus: how far that had got.


@dataclass(frozen=True)
class Extent:
    """How far the runs of one case have got, whichever bot played it."""

    case: int
    played: Sequence[int] = ()  # Points that its steps reach. The list need not be complete.
    checked: Sequence[int] = ()  # Points that it reaches under the checks.
    highest: Mapping[str, int] = field(default_factory=dict)  # Of each mark that climbs.
    levels: frozenset[str] = frozenset()  # The values of levels and marks that it went through.
    recording: Recording | None = None
    is_foreign: bool = False  # Its worker has built other code, which cannot be measured.


@dataclass
class Milestone:
    seconds: float
    code: int
    progress: dict[str, float]  # Only those that rose.
    case: int = 0


@dataclass
class Reach:
    """How far a campaign has got. Its reports show this."""

    unit: str = ""  # Of its coverage; empty if that is not measured.
    unmeasured: str = ""  # If so, why not, and then the remedy.
    total: int = 0
    reached: int = 0
    foreign_cases: int = 0  # See `Extent`.
    progress: dict[str, float] = field(default_factory=dict)
    # How many cases took each number for a level. One search alone may well be wrong.
    levels: dict[str, int] = field(default_factory=dict)
    place: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # Names under [search] that never came up.
    history: list[Milestone] = field(default_factory=list)
    views: list[View] = field(default_factory=list)

    def add(self, extent: Extent, finds: Finds | None, reached: int, seconds: float) -> None:
        """Takes the next case. `reached` counts the points of all cases so far."""
        for name in dict.fromkeys([*(finds.levels if finds else ()), *extent.highest]):
            self.levels[name] = self.levels.get(name, 0) + 1
        self.foreign_cases += extent.is_foreign
        if finds:
            self._add_finds(finds)
        risen = self._raise_progress({**(finds.highest if finds else {}), **extent.highest})
        if risen or reached > self.reached:
            self.reached = reached
            self._note(Milestone(round(seconds, 1), reached, risen, extent.case))

    def _add_finds(self, finds: Finds) -> None:
        self.place = [*finds.place] if len(finds.place) >= len(self.place) else self.place
        self.unseen = [name for name in self.unseen if name not in finds.names_seen]
        views = {view.name: view for view in (*self.views, *finds.views)}
        self.views = [*views.values()]
        del self.views[1 : max(1, len(views) - MOST_VIEWS + 1)]  # The first and the latest stay.

    def _raise_progress(self, highest: Mapping[str, float | None]) -> dict[str, float]:
        """Returns the numbers that rose."""
        risen = {}
        for name, value in highest.items():
            if value is None or not math.isfinite(value):
                if name in self.progress and name not in self.levels:
                    self._forget(name)
            elif name in self.progress:
                if value > self.progress[name]:
                    self.progress[name] = risen[name] = value
            elif len(self.progress) < MOST_NUMBERS or name in self.levels:
                self.progress[name] = risen[name] = value
        ranked = sorted(self.progress, key=lambda name: -self.levels.get(name, 0))
        self.progress = {name: self.progress[name] for name in ranked}
        return risen

    def _forget(self, name: str) -> None:
        del self.progress[name]
        for milestone in self.history:
            milestone.progress.pop(name, None)

    def _note(self, milestone: Milestone) -> None:
        self.history.append(milestone)
        if len(self.history) > HISTORY_POINTS:  # The two that are closest together become one.
            cases = [own.case for own in self.history]
            at = min(range(1, len(cases) - 1), key=lambda n: cases[n + 1] - cases[n])
            earlier, later = self.history.pop(at), self.history[at]
            later.progress = earlier.progress | later.progress

    def rises(self, name: str | None) -> list[tuple[Milestone, float]]:
        """Returns each new record of a progress number, or with None of the coverage."""
        if name is not None:
            return [(own, own.progress[name]) for own in self.history if name in own.progress]
        before = [0, *(own.code for own in self.history)]
        return [(own, own.code) for own, code in zip(self.history, before) if own.code > code]
