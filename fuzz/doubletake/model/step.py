"""A step is the unit of input: a key press, or in real time a hold of some controls."""

import functools
from typing import NamedTuple, Sequence


class Pace(NamedTuple):
    """The frames that follow a key, and the milliseconds of each."""

    frames: int
    ms: int


class Press(NamedTuple):
    key: str  # A chord, such as "Shift+Left".
    pace: Pace | None = None  # Without one, frames run until the game has settled.


class Change(NamedTuple):
    control: str  # A button, whose value is 0 or 1, or an axis of the mouse or a gamepad.
    value: int
    player: int = 0


class Hold(NamedTuple):
    """A step in real time: some controls change, and then some ticks pass."""

    changes: tuple[Change, ...]
    ticks: int
    ms: int = 0  # Of each frame; 0 leaves it to the game.


Step = Press | Hold
Steps = tuple[Step, ...]


class Opening(NamedTuple):
    """The way from a game's start into play."""

    steps: Steps
    controls: tuple[str, ...]  # The game then answers to these.
    proof: tuple[Steps, ...] = ()  # These moves showed that it does.


class Look:
    """It stands between the steps of a script, and asks for a checkpoint there."""


LOOK = Look()
Script = Sequence[Step | Look]


@functools.cache
def press(key: str) -> Press:
    """Returns a shared step, since bots take millions of steps and few distinct ones."""
    return Press(key)


def presses(keys: tuple[str, ...]) -> Steps:
    return tuple(map(press, keys))


def keys_down(step: Step) -> list[str]:
    """Returns the key that a step presses, or the controls that it begins to hold."""
    return [step.key] if isinstance(step, Press) else [c.control for c in step.changes if c.value]


@functools.lru_cache(maxsize=1024)
def paced(step: Step, pace: Pace | None) -> Step:
    if not pace:
        return step
    return Press(step.key, pace) if isinstance(step, Press) else step._replace(ms=pace.ms)
