"""What a worker reports of a batch of cases, and the tallies by which a campaign counts them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Callable, NamedTuple

from ..support.text import clip
from .bug import Explanation
from .cause import FalseAlarm, Symptom
from .reach import Extent, Finds

TRAIL_CELL = 8  # The side of the squares in which sightings of the player are counted.
FEWEST_STEPS = 3  # A game that is over sooner has not been played.

# The kinds of tallies. Each counts cases, by a name.
CHECKED = "check"  # By the check.
PLAYED = "played"  # By IN_PLAY, LASTED and MOVED.
SHORT = "cut short"  # By `shortfall`.
BROKEN = "broken"  # By "check:part reason".
SCOUTED = "scouted"  # Not cases, but the search's STEPS and SCREENS in all of them.
LEFT_OUT = "left out"  # By a path of the state, a tab, and the reason.
MARK, HONEST_MARK, TRAIL = "mark", "honest mark", "trail"

STEPS, SCREENS = "keys", "screens"
IN_PLAY, LASTED, MOVED = "in_play", "lasted", "moved"
# Why nothing was tested if no case has that sign of play. Each sign implies the one before.
WITHOUT_PLAY = {
    IN_PLAY: "no player ever came into view, so the game was never played. Set 'player' under "
    "[glyphs], or under [keys] the 'start' keys that get past a title screen",
    LASTED: f"every game was over within {FEWEST_STEPS} steps. Under [keys], check that no "
    "direction or 'extra' key quits, and name the 'restart' keys",
    MOVED: "the keys changed nothing that is compared. Under [keys], name each direction's key, "
    'as in north = "K", and make the checkpoints or screens reflect the state',
}
IN_MENUS = (
    "the bot never got past its menus: nothing that it steered made the picture vary as play does. "
    "Give the game arguments that start play, or in a target file the keys that do, as 'start' "
    "under [keys]"
)
AT_A_QUESTION = (
    "the bot never got past a menu or a question: its keys brought up only a few different "
    "screens. Give the game arguments that start play, or in a target file the keys that do, as "
    "'start' under [keys]. If play itself has so few screens, name the game's state under [state]"
)


def shortfall(check: str, reason: str) -> str:
    """Words a reason the same for all cases, without their scratch files. `check` may be empty."""
    return f"{check or 'first run'}: " + clip(re.sub(r"/\S*/doubletake-\S+", "…", reason), 300)


@dataclass(frozen=True)
class CaseResult:
    number: int
    bot: str
    seed: int
    cheat: bool
    steps: int
    keys_hash: str
    checks: tuple[str, ...]  # Those whose runs went the whole way, and really were varied.


@dataclass(frozen=True)
class Resolution:
    """What became of a symptom: a bug, a false alarm, or neither if it only echoed another."""

    symptom: Symptom
    bug: str = ""
    false_alarm: FalseAlarm | None = None
    explanation: Explanation | None = None  # With the first symptom of a bug.
    assumed: bool = False  # It was not diagnosed, and only looked like others that were.


class Sighting(NamedTuple):
    """Early news of a case's failure, which a worker sends before its batch is done."""

    case: int
    kind: str
    summary: str

    @staticmethod
    def of(symptom: Symptom) -> "Sighting":
        return Sighting(symptom.case, symptom.failure.kind, symptom.failure.summary)


Tell = Callable[[Sighting], None]


def tell_nobody(sighting: Sighting) -> None:
    pass


@dataclass
class BatchResult:
    cases: list[CaseResult] = field(default_factory=list)
    symptoms: list[Symptom] = field(default_factory=list)
    tallies: Counter[tuple[str, str]] = field(default_factory=Counter)  # By kind and name.
    discoveries: list[Any] = field(default_factory=list)  # The explorer's.
    finds: list[Finds] = field(default_factory=list)  # The search's.
    extents: list[Extent] = field(default_factory=list)  # One for each case.
