"""What a case's search is told, what it finds, and how far a whole campaign has got."""

from dataclasses import dataclass, field
from typing import Any, Sequence

HISTORY_POINTS = 400
MOST_VIEWS, MOST_NUMBERS = 24, 40  # docs/search.md promises these limits.
RISING_SHARE = 0.25  # A figure is still rising if it rose within this last part of the run.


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


@dataclass
class Milestone:
    seconds: float
    code: int
    progress: dict[str, float]  # Only those that rose.


@dataclass
class Reach:
    """How far a campaign has got. Its reports show this."""

    unit: str = ""  # Of its coverage; empty if that is not measured.
    total: int = 0
    reached: int = 0
    progress: dict[str, float] = field(default_factory=dict)
    levels: list[str] = field(default_factory=list)  # Those of `progress` that count levels.
    place: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)  # Names under [search] that never came up.
    history: list[Milestone] = field(default_factory=list)
    views: list[View] = field(default_factory=list)
    never_run: list[dict[str, Any]] = field(default_factory=list)  # Functions, the largest first.

    def add(self, finds: Finds, reached: int, seconds: float) -> None:
        self.levels = [*dict.fromkeys([*self.levels, *finds.levels])]
        self.place = [*finds.place] if len(finds.place) >= len(self.place) else self.place
        self.unseen = [name for name in self.unseen if name not in finds.names_seen]
        risen = {}
        for name, value in finds.highest.items():
            if value is None:
                if name not in self.levels:
                    self.progress.pop(name, None)
            elif name in self.progress:
                if value > self.progress[name]:
                    self.progress[name] = risen[name] = value
            elif len(self.progress) < MOST_NUMBERS or name in self.levels:
                self.progress[name] = risen[name] = value
        ranked = sorted(self.progress, key=lambda name: name not in self.levels)
        self.progress = {name: self.progress[name] for name in ranked}
        if risen or reached > self.reached:
            self.reached = reached
            self._note(Milestone(round(seconds, 1), reached, risen))
        views = {view.name: view for view in (*self.views, *finds.views)}
        self.views = [*views.values()]
        del self.views[1 : max(1, len(views) - MOST_VIEWS + 1)]  # The first and the latest stay.

    def _note(self, milestone: Milestone) -> None:
        self.history.append(milestone)
        if len(self.history) > HISTORY_POINTS:  # The two that are closest in time become one.
            times = [own.seconds for own in self.history]
            at = min(range(1, len(times) - 1), key=lambda n: times[n + 1] - times[n])
            earlier, later = self.history.pop(at), self.history[at]
            later.progress = earlier.progress | later.progress

    def last_rise(self, name: str = "") -> float | None:
        """Says when a progress number, or with no name the coverage, last rose."""
        if name:
            rises = [own.seconds for own in self.history if name in own.progress]
        else:
            rises = [*{own.code: own.seconds for own in reversed(self.history)}.values()][::-1]
        return rises[-1] if len(rises) > 1 else None

    def is_rising(self, seconds: float, name: str = "") -> bool:
        """`seconds` is the length of the run."""
        rise = self.last_rise(name)
        return rise is not None and rise >= (1 - RISING_SHARE) * seconds
