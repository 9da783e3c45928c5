"""What comes of a run, and of a trial."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from .capture import Captures
from .moment import START, Moment
from .observation import Checkpoint, number_in

Kind = Literal["desync", "visual", "crash", "hang", "sanitizer", "invariant"]
VISUAL: Kind = "visual"  # The screens differ, and the state that is read agrees.
DIFFERENCES = "desync", VISUAL  # In a failure of any other kind, the game stops.
Side = Literal["a", "b"]


@dataclass(frozen=True)
class Stop:
    """Why a process did not do what it was asked."""

    kind: Kind
    summary: str
    log: str


@dataclass(frozen=True)
class Failure:
    kind: Kind
    moment: Moment
    summary: str
    side: Side = "b"  # Where to look: the side that stopped, or else the varied one.
    details: str = ""
    turn: int | None = None


@dataclass
class Transcript:
    """What one live run showed."""

    checkpoints: dict[Moment, Checkpoint] = field(default_factory=dict)
    reached: Moment = START  # The last moment that the run was asked to reach.
    answered: int = 0  # How many steps the game is known to have taken.
    ended: bool = False  # The game exited in the ordinary way before its last step.
    stop: Stop | None = None
    refusal: str = ""  # The game answered a request with this error, and the run went no further.
    complaint: tuple[Moment, str, str] | None = None  # From a check: when, summary and details.
    undone: dict[str, str] = field(default_factory=dict)  # Why a check's events never took place.
    recording: Path | None = None  # The game's own file, if it is complete...
    unrecorded: str = ""  # ...or else why not.
    resumed: bool = False  # A load or a new game came between, where a recording may rightly end.
    killed: bool = False  # It has no 'quit' keys, so its recording may lack the end.
    lost: str = ""  # Why it could not be kept in step with the other run, and went no further.
    log: str = ""
    captures: Captures = ()
    away: set[int] = field(default_factory=set)  # The captures during which its player was away.
    left_out: dict[str, str] = field(default_factory=dict)  # Of its state: why, by the path.

    @property
    def over(self) -> bool:
        return bool(self.ended or self.stop or self.refusal or self.lost)

    def length(self, steps: int) -> int:
        """Returns its recording's length: in steps, or in frames at 60 a second."""
        return (
            max(steps, (self.captures[-1].ms - self.captures[0].ms) // 16)
            if self.captures
            else steps
        )

    def turn_at(self, moment: Moment) -> int | None:
        """Returns the game's turn at the last checkpoint up to `moment`, if it counts turns."""
        earlier = [at for at, checkpoint in self.checkpoints.items() if at <= moment and checkpoint]
        return number_in(self.checkpoints[max(earlier)], "turn") if earlier else None

    def failure(self, side: Side) -> Failure | None:
        """Returns a failure that the run shows by itself, with no other run to compare."""
        if self.complaint:
            moment, summary, details = self.complaint
            return Failure("desync", moment, summary, side, details, self.turn_at(moment))
        return self.stopped_by(self.stop, side) if self.stop else None

    def stopped_by(self, stop: Stop, side: Side) -> Failure:
        turn = self.turn_at(self.reached)
        return Failure(stop.kind, self.reached, stop.summary, side, stop.log, turn)


@dataclass(frozen=True)
class Playback:
    """What the game's replay command made of a recording."""

    status: str  # ok, desync, unreadable, incompatible, or stopped
    details: dict[str, Any] = field(default_factory=dict)  # Its JSON verdict, if there was one.
    stop: Stop | None = None
    log: str = ""
    captures: Captures = ()
    state: Any = None  # At the capture that was asked for, in a terminal.


@dataclass(frozen=True)
class Outcome:
    failure: Failure | None
    a: Transcript
    b: Transcript | Playback | None = None

    @property
    def shortfall(self) -> str:
        """Why the runs did not both go the whole way; empty if they did."""
        for run in (self.a, self.b):
            if isinstance(run, Transcript) and (run.refusal or run.lost):
                return run.refusal or run.lost
        if self.b or self.failure:
            return ""
        return self.a.stop.summary if self.a.stop else self.a.unrecorded

    @property
    def undone(self) -> dict[str, str]:
        return self.b.undone if isinstance(self.b, Transcript) else self.a.undone
