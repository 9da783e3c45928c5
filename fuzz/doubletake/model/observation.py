"""An observation is what a game shows of itself: its screen, checkpoints and marks."""

from dataclasses import dataclass
from typing import Any, Sequence

from .screen import Screen

# The game's own JSON object, or {"screen": digest} for a game that offers none.
Checkpoint = Any
# After how many steps the marks changed, and their new values.
Timeline = Sequence[tuple[int, Sequence[int]]]
# What one move of the search led to, as docs/protocol.md has it: flags, the prompt, the scene and
# the amount of code that has run, and then a key and a value for each number that changed.
Features = list[Any]
ENDED, READS_LINES, CHANGED, CHANGED_WIDELY = 1, 2, 4, 8  # Its flags.
RUNS_ON = 16  # A further flag: time alone may wake the game.
CURSOR_AXES = "the cursor's column", "the cursor's row"
PLAYER_AXES = "the player's column", "the player's row"  # The names of two of its numbers.

_NOT_STATE = ("step", "scene")


@dataclass(slots=True)
class Observation:
    """What a game showed after some steps. What was not asked for, or cannot be had, is empty."""

    view: str = ""  # The square around the player; empty while none is in play.
    screen: Screen | None = None
    checkpoints: Sequence[Checkpoint] = ()
    marks: Timeline = ()
    features: Sequence[Features] = ()
    size: tuple[int, int] = 0, 0  # Of the picture that `screen` sums up, in pixels.


def state_of(checkpoint: Checkpoint) -> dict[str, Any]:
    """Returns the fields in which two runs must agree."""
    return {name: value for name, value in checkpoint.items() if name not in _NOT_STATE}


def digest_of(checkpoint: Checkpoint) -> str:
    return str(checkpoint.get("digest", checkpoint))


def number_in(checkpoint: Checkpoint, name: str) -> int | None:
    """Returns the checkpoint's `step` or `turn`, if the game counts those."""
    number = checkpoint.get(name) if isinstance(checkpoint, dict) else None
    return number if type(number) is int else None


def differing_sections(a: Checkpoint, b: Checkpoint) -> tuple[str, ...]:
    """Returns the parts that differ: sections of the digest if any do, or else the other fields."""
    if a == b or a is None or b is None:
        return ()
    a, b = state_of(a), state_of(b)
    digests = a.get("digest"), b.get("digest")
    if digests[0] != digests[1] and all(isinstance(digest, dict) for digest in digests):
        a, b = digests
    return tuple(name for name in {**a, **b} if a.get(name) != b.get(name))
