"""Builds gestures: what a hand does in real time. Each is a list of timed changes of controls."""

import itertools
import math
from random import Random
from typing import Sequence

from ..model.screen import Screen
from ..model.step import Change, Steps
from ..model.ticks import holds_of

Gesture = list[tuple[int, Change]]

USUAL_HOLD = 14  # The median hold, in ticks: about a quarter of a second.
LONGEST_HOLD = 150
BRIEF_SHARE = 0.08  # This share of the holds is over within one tick.
KEYSTROKE = 3  # Ticks that a typed key stays down, and then up.
FULL_TILT = 32767


def _human_length(rng: Random) -> int:
    if rng.random() < BRIEF_SHARE:
        return 0
    return min(LONGEST_HOLD, math.ceil(rng.lognormvariate(math.log(USUAL_HOLD), 0.9)))


def hold(button: str, rng: Random) -> Gesture:
    return [(0, Change(button, 1)), (_human_length(rng), Change(button, 0))]


def tilt(axis: str, rng: Random) -> Gesture:
    way = 1 if axis.endswith("Trigger") else rng.choice((-1, 1))
    value = way * rng.choice((FULL_TILT, FULL_TILT, rng.randrange(FULL_TILT)))
    return [(0, Change(axis, value)), (1 + _human_length(rng), Change(axis, 0))]


def typed(chords: Sequence[str]) -> Gesture:
    return [
        ((2 * index + released) * KEYSTROKE, Change(key, 1 - released))
        for index, chord in enumerate(chords)
        for released in (0, 1)
        for key in chord.split("+")
    ]


def retraced(steps: Steps) -> Gesture:
    """Repeats `steps` as one gesture, without the wait before their first change."""
    holds = [*itertools.dropwhile(lambda hold: not hold.changes, holds_of(steps))]
    ticks = itertools.accumulate((hold.ticks for hold in holds), initial=0)
    return [(tick, change) for tick, hold in zip(ticks, holds) for change in hold.changes]


def point(screen: Screen, size: tuple[int, int], rng: Random) -> Gesture:
    """Moves the mouse, mostly to an edge in the picture, where words and buttons are."""
    cells = screen.cells
    edges = [0.05 + (cell != cells[at - 1]) for at, cell in enumerate(cells)]
    row, column = divmod(rng.choices(range(len(cells)), edges)[0], screen.width)
    x = int((column + rng.random()) * size[0] / screen.width)
    y = int((row + rng.random()) * size[1] / screen.height)
    return [(0, Change("MouseX", x)), (0, Change("MouseY", y))]


def click(screen: Screen, size: tuple[int, int], rng: Random) -> Gesture:
    pressing = [(KEYSTROKE + delay, change) for delay, change in typed(["MouseLeft"])]
    return point(screen, size, rng) + pressing
