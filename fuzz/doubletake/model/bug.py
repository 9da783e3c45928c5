"""A diagnosed bug, with all its evidence. `failure.json` holds one, field for field."""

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

Row = list[tuple[str, int | None, int | None]]  # A row of the screen: texts, with their colours.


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
    """One random number that the game drew, and where it did so."""

    function: str
    file: str
    line: int
    value: str


@dataclass(frozen=True)
class Screenshot:
    """What runs a and b showed at one moment of the shrunk trial."""

    moment: Moment
    label: str
    turn: int | None
    a: list[Row]  # Empty if that side cannot be drawn.
    b: list[Row]
    differences: list[Difference]
    player: tuple[int, int] | None = None  # The player's cell on the screen of run a.
    # The rest is for a game that shows pixels. `pictures` has data URLs: "a", "b" and "contrast".
    tick: int | None = None
    pictures: dict[str, str] = field(default_factory=dict)
    differing_pixels: int = 0


@dataclass(frozen=True)
class Spread:
    """Whether a difference spread to other fields or to the screen as both runs went on."""

    spreads: bool
    steps: int  # How many it took to spread, or how many were watched in vain.
    fields: list[str]  # Those that it spread to, or those that it stayed in.
    screens: bool = False  # If it spreads: the screens differed. If not: they were seen to agree.

    @property
    def reaches_play(self) -> bool | None:
        """Says whether the difference affects gameplay, or gives None if that is unknown.

        A field such as the score matters though it changes no other. So the answer is False only if
        the screens agreed too.
        """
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
    program: list[str] = field(
        default_factory=list
    )  # What followed --. It is shown, but never run.


@dataclass(frozen=True)
class Bug:
    id: Annotated[str, _bug_id]
    signature: list[str]
    kind: Kind
    checks: list[str]
    summary: str
    details: str
    trial: Trial  # The shortest trial that was found to fail.
    original: Trial  # The trial before shrinking.
    keys: int  # The length of its list of keys, with the steps that the variation adds.
    side: Side
    moment: Moment  # Where the states first differ in `trial`, or where the game stops.
    turn: int | None  # The game's own counter at that moment.
    hits: int  # It recurred this often in `tries` reruns.
    tries: Annotated[int, _tries]
    origin: Origin
    loose_signature: bool = False  # The signature cannot identify it, so its stack has to.
    lasts: bool | None = None  # Whether the original's sides still differ at its end.
    spread: Spread | None = None
    differences: list[Difference] = field(default_factory=list)
    difference_count: int = 0
    draws_a: list[Draw] = field(default_factory=list)  # The draws around the first that differs.
    draws_b: list[Draw] = field(default_factory=list)
    draws_skipped: int = 0  # How many earlier draws are left out of both lists.
    first_draw: int | None = None  # The index, in both lists, of the first draw that differs.
    site: Frame | None = None  # Where it stopped, or made the first differing draw.
    suspects: list[Suspect] = field(default_factory=list)  # The likeliest first.
    advice: str = ""  # If no line could be blamed: what the user can do to get one.
    unrecorded: int | None = None  # The first step, counted from 1, that the recording lacks.
    stack: list[Frame] = field(default_factory=list)
    screenshots: list[Screenshot] = field(default_factory=list)
    tick: int | None = None  # In a real-time game, the first tick that differs.
    inputs: list[Span] = field(default_factory=list)  # The controls that run a held, and when.

    @property
    def check(self) -> str:
        return "+".join(self.checks)

    @property
    def flaky(self) -> bool:
        return self.hits < self.tries

    @property
    def sides(self) -> str:
        """Names the runs that matter: "ab", or "a" if the game failed in its first run."""
        return "ab" if self.side == "b" else "a"

    @property
    def leaves_play_alone(self) -> bool:
        """Says whether the difference was seen not to affect gameplay."""
        return self.spread is not None and self.spread.reaches_play is False

    @property
    def culprit(self) -> str:
        """Identifies the mistake by the first suspect. It is "" if that is only a symptom."""
        return self.suspects[0].identity if self.suspects else ""

    def nearest_screenshot(self) -> Screenshot:
        def distance(shot: Screenshot) -> int:
            return shot.moment.distance_to(self.moment) + abs((shot.tick or 0) - (self.tick or 0))

        return min(self.screenshots, key=distance)


@dataclass(frozen=True)
class Explanation:
    """A bug with the other files of its failure folder."""

    bug: Bug
    files: dict[str, bytes] = field(default_factory=dict)  # Recordings, states and logs, by name.
    error: str = ""  # The traceback of an exception of our own that cut it short.
