"""A `Game` is a target that has been built, and asked what it can do."""

from dataclasses import dataclass, field, replace
from typing import Any, Mapping

from ..support.errors import Unavailable
from .facts import Evidence, Facts
from .step import Opening, Steps
from .target import MAIN, Build, State, Target

PREVIOUS = "(previous release)"  # The build that --against adds.


@dataclass(frozen=True)
class Mark:
    """A small number that a game reports about its progress, such as the level, to guide bots."""

    name: str
    labels: tuple[str, ...]
    climbs: bool  # A higher value means deeper play.


@dataclass(frozen=True)
class Traits:
    """What experiments before a campaign found out about an unmodified game."""

    animated: bool = False  # Its terminal's screen changes while no key is pressed.
    clock_runs: bool = False  # The clock of its [state] runs while no key is pressed.
    ticks_by_time: bool = False  # That clock ticks more often in a longer frame.
    recording_grows: bool = False  # A longer game's recording holds that of its start.
    playback_overruns: bool = False  # In a terminal, it exits in another state than live play.
    playback_looks_alike: bool = False  # Its playback draws the frames that a live game does.
    has_spare_room: bool = False  # Its state has arrays in the heap with elements that are unset.


@dataclass(frozen=True)
class Found:
    """Says that the variables of a game with no [state] can be read: see runs/finding.py."""

    clock: str = ""
    traits: Traits = Traits()  # Those that it has once its state is read.

    @property
    def everything(self) -> State:
        return State(("auto", "auto:locals"), self.clock, is_lazy=True)

    @property
    def clock_alone(self) -> State:
        return State((self.clock,), self.clock)

    @property
    def home(self) -> str:
        """The struct that holds the clock, which is mostly that of the rules. It may be ""."""
        return self.clock.rpartition(".")[0]


@dataclass(frozen=True)
class Game:
    target: Target
    built: tuple[str, ...] = (MAIN,)
    unbuilt: Mapping[str, str] = field(default_factory=dict)  # The reason, by the build's name.
    rivals: tuple[str, ...] = ()  # The builds that were made to be compared with the main one.
    sanitized: frozenset[str] = frozenset()
    uncapped: frozenset[str] = frozenset()  # Builds that cannot run under the memory limit.
    broken: Mapping[str, str] = field(default_factory=dict)  # Why each "check:part" fails.
    doubts: tuple[str, ...] = ()  # What the canary saw that would weaken a pass.
    verifier: str = MAIN  # The build that verifies recordings.
    capabilities: frozenset[str] = frozenset()
    facts: Facts = Facts()
    lanes: int = 1
    players: int = 1
    seats: int = 1
    snapshots: int = 0  # Slots.
    shares_snapshots: bool = False  # All lanes have the same slots.
    turnless: tuple[str, ...] = ()  # Keys that were seen to take no turn.
    slow: bool = False  # So slow that cases which shared its process would report late.
    traits: Traits = Traits()
    is_undrawn: bool = False  # Its frames may be skipped, since only its state is looked at.
    found: Found | None = None
    named_checks: tuple[str, ...] = ()  # As the user wrote them after --check.
    marks: tuple[Mark, ...] = ()
    code_layout: str = ""  # That of its `CodeMap`, if a campaign measures its coverage.
    opening: Opening | None = None  # The way through its menus, if one was sought and found.
    previous: "Game | None" = None
    rules_changed: bool = False  # This build declares the previous one's replays incompatible.
    provenance: Mapping[str, Any] = field(default_factory=dict)

    def can(self, *capabilities: str) -> bool:
        """Whether it has all of these capabilities. docs/protocol.md lists them."""
        return self.capabilities.issuperset(capabilities)

    @property
    def real_time(self) -> bool:
        """Whether its time passes in ticks, with controls held, and not only when it gets a key."""
        return self.can("script", "ticks")

    @property
    def shows_moving_pictures(self) -> bool:
        """Whether it runs in real time and can send its pixels, so that each tick has a picture."""
        return self.real_time and self.can("pixels")

    @property
    def seeded(self) -> bool:
        """Whether it is told its seed. Any other may take one from the clock."""
        return any("{seed}" in word for word in self.target.builds[MAIN].play)

    @property
    def scripted(self) -> bool:
        """Whether one request can take many steps, with no screen sent for each."""
        shown = self.can("view") or self.can("screen")
        return self.real_time or (self.can("script", "checkpoint") and shown)

    @property
    def by_views(self) -> bool:
        """Whether a bot plays it by views alone, and never sees a whole screen."""
        return self.scripted and self.can("view")

    @property
    def records(self) -> bool:
        """Whether it has a command that replays its own recordings."""
        return bool(self.target.builds[MAIN].replay)

    @property
    def checkpoints_are_screens(self) -> bool:
        """Whether its checkpoints are made from its screen, and know nothing of its state."""
        return self.facts.evidence is not Evidence.STATE

    @property
    def judged_by_pixels(self) -> bool:
        """Whether its checkpoints are made from the picture in its window."""
        return self.facts.evidence is Evidence.PIXELS

    @property
    def opening_steps(self) -> Steps:
        return self.opening.steps if self.opening else ()

    @property
    def has_state(self) -> bool:
        """Whether its runs are compared by their state, and not by what they show."""
        return self.can("checkpoint") and not self.checkpoints_are_screens

    @property
    def comparable(self) -> bool:
        """Whether two live runs can be compared."""
        return self.has_state or self.target.compare_screens

    @property
    def cases_at_once(self) -> int:
        """How many cases share a process."""
        return 1 if self.slow else self.lanes

    def reading(self, state: State) -> "Game":
        """Returns the game as if its target file had this [state]."""
        return replace(
            self,
            target=replace(self.target, state=state),
            facts=replace(self.facts, evidence=Evidence.STATE),
            traits=self.found.traits if self.found else self.traits,
            previous=self.previous and self.previous.reading(state),
        )

    def resolve(self, name: str) -> tuple["Game", Build]:
        """Returns the game that the build `name` belongs to, and that build's commands."""
        if name == PREVIOUS and self.previous:
            return self.previous.resolve(MAIN)
        if name not in self.built:
            reason = self.unbuilt.get(name, "the target file does not declare it")
            raise Unavailable(f"the build '{name}' is not available: {reason}")
        return self, self.target.builds[name]
