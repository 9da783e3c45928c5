"""Works with steps in real time, each of which holds some controls for some ticks."""

import itertools
from dataclasses import dataclass
from typing import Callable, Iterable, Iterator

from .script import is_axis
from .step import Change, Hold, Step, Steps

SECONDS_PER_FRAME = 1 / 60  # For a game that does not tell its time.


@dataclass(frozen=True)
class Span:
    """A control that is away from rest, from one tick until another."""

    control: str  # With its player, as in 1:Left.
    start: int
    stop: int


def as_holds(step: Step) -> tuple[Hold, ...]:
    """A key is held for one tick and then let go, as the protocol has it."""
    if isinstance(step, Hold):
        return (step,)
    frames, ms = step.pace or (1, 0)
    down, up = (tuple(Change(key, value) for key in step.key.split("+")) for value in (1, 0))
    return Hold(down, 1, ms), Hold(up, frames, ms)


def holds_of(steps: Iterable[Step]) -> Iterator[Hold]:
    return (hold for step in steps for hold in as_holds(step))


def count_ticks(steps: Iterable[Step]) -> int:
    return sum(hold.ticks for hold in holds_of(steps))


def left_held(steps: Iterable[Step]) -> tuple[Change, ...]:
    """Returns the changes that lead from rest to how the steps leave the controls."""
    last = {(c.player, c.control): c for hold in holds_of(steps) for c in hold.changes}
    return tuple(change for change in last.values() if change.value)


def letting_go(steps: Iterable[Step]) -> tuple[Change, ...]:
    """Returns the changes that release what the steps leave held. The mouse stays where it is."""
    held = left_held(steps)
    return tuple(c._replace(value=0) for c in held if c.control not in ("MouseX", "MouseY"))


def lengthened(steps: Steps, ticks: int) -> Steps:
    """Adds that many idle ticks after the last step. A negative number cuts ticks off."""
    while ticks < 0 and steps and isinstance(last := steps[-1], Hold):
        left = last.ticks + ticks
        if left > 0:
            return (*steps[:-1], last._replace(ticks=left))
        steps, ticks = steps[:-1], left
    return (*steps, Hold(letting_go(steps), ticks)) if ticks > 0 else steps


def without(steps: Iterable[Step], unwanted: Callable[[Change], bool]) -> Steps:
    """Takes the unwanted changes out of the steps. Every other change stays on its tick."""
    return tuple(
        step._replace(changes=tuple(itertools.filterfalse(unwanted, step.changes)))
        if isinstance(step, Hold)
        else step
        for step in steps
    )


def spans(steps: Iterable[Step]) -> list[Span]:
    """Returns when each control was held. A move of an axis, or a tap, may have no length."""
    found, now = [], 0
    since: dict[str, int] = {}
    for hold in holds_of(steps):
        for control, value, player in hold.changes:
            name = f"{player}:{control}" if player else control
            if is_axis(control):
                found.append(Span(name, now, now))
            elif value:
                since.setdefault(name, now)
            elif name in since:
                found.append(Span(name, since.pop(name), now))
        now += hold.ticks
    return found + [Span(name, start, now) for name, start in since.items()]
