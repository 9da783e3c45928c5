"""The shrinker's passes for steps in real time: fewer inputs, shorter holds, fewer ticks."""

from dataclasses import replace
from typing import Iterator

from ..model.step import Change, Hold, Steps
from ..model.target import KeyMap
from ..model.ticks import holds_of, without
from ..model.trial import Trial


def weight(steps: Steps) -> tuple[int, int]:
    """Counts the changes and the ticks. Key presses have neither."""
    holds = [step for step in steps if isinstance(step, Hold)]
    return sum(len(hold.changes) for hold in holds), sum(hold.ticks for hold in holds)


def _control(change: Change) -> tuple[int, str]:
    return change.player, change.control


def splits_combo(steps: Steps, keys: KeyMap) -> bool:
    """A combo is one thing that a player does. A part of it is harmless, or another thing."""
    own = {key for combo in keys.combos for key in combo} - {*keys.hold, *keys.extra}
    changes = (change for hold in holds_of(steps) for change in hold.changes)
    typed = "".join(f"{c.control} " for c in changes if c.value and c.control in own)
    for combo in sorted(keys.combos, key=len, reverse=True):
        typed = typed.replace("".join(f"{key} " for key in combo if key in own), "")
    return bool(typed)


def keep_last_holds(trial: Trial) -> Iterator[Trial]:
    """A run costs by its ticks, so whatever cuts most of them makes all later passes quick."""
    for kept in (16, 32, 64):
        if kept < len(trial.steps) and isinstance(trial.steps[0], Hold):
            yield trial.spliced(0, len(trial.steps) - kept)


def drop_controls(trial: Trial) -> Iterator[Trial]:
    """Leaves out whole controls. All else stays on its tick, so the failure is likely to stay."""
    holds = (step for step in trial.steps if isinstance(step, Hold))
    controls = sorted({_control(change) for hold in holds for change in hold.changes})
    width = len(controls)
    while width:
        for start in range(0, len(controls), width):
            dropped = controls[start : start + width]
            yield replace(trial, steps=without(trial.steps, lambda c: _control(c) in dropped))
        width //= 2


def merged(span: Steps) -> Iterator[Steps]:
    """Yields one hold in place of several: with their last changes, or with all their ticks."""
    holds = [step for step in span if isinstance(step, Hold)]
    if len(holds) == len(span) > 1:
        last = {_control(change): change for hold in holds for change in hold.changes}
        yield (Hold(tuple(last.values()), holds[-1].ticks),)
        yield (Hold(holds[0].changes, weight(span)[1]),)


def lighter(span: Steps) -> Iterator[Steps]:
    """Yields shorter holds, and a single hold with one change less."""
    holds = [step for step in span if isinstance(step, Hold)]
    if len(holds) != len(span):
        return
    yield tuple(hold._replace(ticks=1) for hold in holds)
    yield tuple(hold._replace(ticks=(hold.ticks + 1) // 2) for hold in holds)
    if len(holds) == 1:
        changes, ticks, ms = holds[0]
        yield (Hold(changes, max(1, ticks - 1), ms),)
        for index in range(len(changes)):
            yield (Hold(changes[:index] + changes[index + 1 :], ticks, ms),)
