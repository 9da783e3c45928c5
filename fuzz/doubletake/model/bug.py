"""A diagnosed bug, as `failure.json` holds it."""

import re
from dataclasses import dataclass, field
from typing import Annotated, Any

from .difference import Difference
from .frames import Frame
from .moment import Moment
from .outcome import Kind, Side
from .suspect import Suspect
from .ticks import Span
from .trial import Trial

NAMING = 2  # Rules 1 knew a hang by its function alone, and missed or misread some frames.

Row = list[tuple[str, int | None, int | None]]  # Runs of text, with their two colours.


def _bug_id(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{6}", text):
        raise ValueError("not six hex digits")
    return text


def _tries(count: int) -> int:
    if count < 1:
        raise ValueError("not above 0")
    return count


@dataclass(frozen=True)
class Draw:
    function: str
    file: str
    line: int
    value: str


@dataclass(frozen=True)
class Screenshot:
    """Both sides at one moment of the shrunk trial."""

    moment: Moment = field(metadata={"name": "point"})
    label: str
    turn: int | None
    a: list[Row]  # Empty if that side cannot be drawn.
    b: list[Row]
    differences: list[Difference]
    player: tuple[int, int] | None = None  # Its cell on the screen of run a.
    # For a game that shows pixels. The pictures are data URLs: of each side, and their contrast.
    tick: int | None = None
    pictures: dict[str, str] = field(default_factory=dict)
    differing_pixels: int = 0


@dataclass(frozen=True)
class Spread:
    """What became of a difference as both sides ran on."""

    spreads: bool
    steps: int  # Until it spread, or for which it did not.
    fields: list[str]  # That it spread to, or stayed in.
    screens: bool = False  # It spread to them, or they were seen to agree.

    @property
    def reaches_play(self) -> bool | None:
        """A field such as the score may change no other, so only the screens can clear it."""
        return self.spreads or (False if self.screens else None)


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
    program: list[str] = field(default_factory=list)  # With no target file. To show, never to run.


@dataclass(frozen=True)
class Bug:
    id: Annotated[str, _bug_id]
    signature: list[str]
    kind: Kind
    checks: list[str]
    summary: str
    details: str
    trial: Trial  # Shrunk.
    original: Trial
    keys: int  # The shrunk length, with the steps that the variation takes.
    side: Side
    # Of the shrunk trial: where the states first differ, or the game stops.
    moment: Moment = field(metadata={"name": "point"})
    turn: int | None
    hits: int  # It recurred this often in `tries` reruns.
    tries: Annotated[int, _tries]
    origin: Origin
    naming: int = 1  # The rules that gave its signature; see NAMING.
    lasts: bool | None = None  # Whether the original's sides still differ at its end.
    spread: Spread | None = None
    differences: list[Difference] = field(default_factory=list)
    difference_count: int = 0
    draws_a: list[Draw] = field(default_factory=list)  # Around the first that differs...
    draws_b: list[Draw] = field(default_factory=list)
    draws_skipped: int = 0  # ...which follow this many that agree.
    first_draw: int | None = None  # Its index in both lists.
    site: Frame | None = None  # Where it stopped, or made the first differing draw.
    suspects: list[Suspect] = field(default_factory=list)  # The likeliest first.
    advice: str = ""  # What would earn a suspect that is more than a symptom, if there is none.
    unrecorded: int | None = None  # The first step, counted from 1, that the recording lacks.
    stack: list[Frame] = field(default_factory=list)
    screenshots: list[Screenshot] = field(default_factory=list, metadata={"name": "stills"})
    tick: int | None = None  # In real time: the first that differs, and what run a held.
    inputs: list[Span] = field(default_factory=list)

    @property
    def check(self) -> str:
        return "+".join(self.checks)

    @property
    def flaky(self) -> bool:
        return self.hits < self.tries

    @property
    def culprit(self) -> str:
        """What identifies its mistake, if a suspect does."""
        return self.suspects[0].identity if self.suspects else ""

    def nearest_screenshot(self) -> Screenshot:
        def distance(shot: Screenshot) -> int:
            return shot.moment.distance_to(self.moment) + abs((shot.tick or 0) - (self.tick or 0))

        return min(self.screenshots, key=distance)


@dataclass(frozen=True)
class Explanation:
    bug: Bug
    files: dict[str, bytes] = field(default_factory=dict)  # Recordings, states and logs, by name.
    error: str = ""  # The traceback of an exception of our own that cut it short.
