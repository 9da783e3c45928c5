"""Writes steps as text and reads them back. docs/protocol.md gives the words."""

import functools
import re
from typing import Iterable

from .keys import canonical
from .step import Change, Hold, Pace, Press, Step, Steps

_CHANGE = re.compile(r"(?:(\d+):)?(?:([+-])(\w+)|(\w+)=(-?\d+))")
_TICKS = re.compile(r"\*(\d+)(?:x(\d+))?")
_PACED = re.compile(r"(.+)@(\d+)x(\d+)")
_AXIS = re.compile(r"(Mouse|Pad\w+)[XY]|Pad\w+Trigger")


def is_axis(control: str) -> bool:
    return bool(_AXIS.fullmatch(control))


def _spell_change(change: Change) -> str:
    player = f"{change.player}:" if change.player else ""
    if is_axis(change.control):
        return f"{player}{change.control}={change.value}"
    return f"{player}{'+' if change.value else '-'}{change.control}"


@functools.lru_cache(maxsize=4096)
def spell_step(step: Step) -> str:
    if isinstance(step, Press):
        return step.key + (f"@{step.pace.frames}x{step.pace.ms}" if step.pace else "")
    ticks = f"*{step.ticks}" + (f"x{step.ms}" if step.ms else "")
    return " ".join([*map(_spell_change, step.changes), ticks])


def spell(steps: Iterable[Step]) -> str:
    return " ".join(map(spell_step, steps))


@functools.lru_cache(maxsize=4096)
def _read_word(word: str) -> Press | Change | Hold:
    if match := _CHANGE.fullmatch(word):
        player, sign, button, axis, value = match.groups()
        return Change(button or axis, int(value or sign == "+"), int(player or 0))
    if match := _TICKS.fullmatch(word):
        return Hold((), int(match[1]), int(match[2] or 0))
    if match := _PACED.fullmatch(word):
        return Press(canonical(match[1]), Pace(int(match[2]), int(match[3])))
    return Press(canonical(word))


def parse(text: str) -> Steps:
    """Reads steps. It raises ValueError for a word that is no step."""
    steps: list[Step] = []
    changes: list[Change] = []
    for part in map(_read_word, text.split()):
        if isinstance(part, Change):
            changes.append(part)
        elif isinstance(part, Hold):
            steps.append(part._replace(changes=tuple(changes)))
            changes = []
        else:
            steps.append(part)
    if changes:
        raise ValueError("the last changes are followed by no ticks, such as *1.")
    return tuple(steps)
