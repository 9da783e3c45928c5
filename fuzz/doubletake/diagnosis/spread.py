"""Runs on past a difference, to tell one that reaches play from one that stays where it began.

A redraw flag or a struct's padding in the checksum differs for ever, and changes nothing else.
"""

import itertools
from dataclasses import replace
from typing import Iterator

from ..checks import CHECKS, can_play_b
from ..model.bug import Spread
from ..model.cause import Cause
from ..model.divergence import Divergence
from ..model.moment import Moment
from ..model.screen import Screen
from ..model.step import Steps, presses
from ..model.trial import Setting, Trial
from ..runs.judge import Judge
from .locate import Locator

# These are chosen by judgement.
RUN_ON = 300  # The runs go on for at least this many steps.
AGAIN_EVERY = 5  # Steps between repeats of the event that caused the difference.
FEWEST_STEPS = 8  # A game that is over sooner has shown nothing.
MAX_FIELDS = 6


def _longer(judge: Judge, cause: Cause, steps: Steps, born: int) -> Trial:
    """Both sides are live if the difference allows, since a replay command seldom draws."""
    more = itertools.cycle(steps or presses(judge.game.target.keys.moves))
    steps += tuple(itertools.islice(more, max(0, born + RUN_ON - len(steps))))
    live = replace(cause.trial, replayed=False)
    can_be_live = cause.trial.replayed and judge.game.comparable and can_play_b(judge.game, live)
    trial = replace(live if can_be_live and judge.failure(live) else cause.trial, steps=steps)
    # A difference may heal before a rule reads it, so what brought it about happens again.
    for side, name, setting in cause.trial.settings():
        if CHECKS[name].cosmetic:
            counts = range(born + AGAIN_EVERY, len(steps), AGAIN_EVERY)
            events = dict(zip(counts, itertools.cycle(setting.events.values())))
            trial = trial.with_setting(
                side, name, Setting(setting.options, {**events, **setting.events})
            )
    return trial


def _later(born: int, last: int) -> Iterator[Moment]:
    gap = 1
    while born + gap < last:
        yield Moment(born + gap)
        gap *= 2
    yield Moment(last)


def _fields(seen: Divergence) -> dict[str, None]:
    return dict.fromkeys(difference.field for difference in seen.fields)


def _screens_agree(judge: Judge, seen: Divergence) -> bool | None:
    a, b = seen.a.screen, seen.b.screen
    if not (a and b):
        return None
    rows = (Screen.from_reply(screen).masked_rows(judge.game.target) for screen in (a, b))
    return bool(next(rows) == next(rows) and a.get("frame") == b.get("frame"))


def _follow(judge: Judge, locator: Locator, first: Divergence) -> Spread | None:
    born, origin, lasted = first.moment.steps, _fields(first), 0
    # Screens that differ before the state does, as on another seat, say nothing.
    before = locator.at(max(m for m in locator.moments if m < first.moment or not m.steps))
    by_screen = _screens_agree(judge, before) if before.moment < first.moment else None
    for moment in _later(born, len(locator.trial.steps)):
        seen, steps = locator.at(moment), moment.steps - born
        if not ((seen.a.checkpoint and seen.b.checkpoint) or (seen.a.state and seen.b.state)):
            break
        if others := [name for name in _fields(seen) if name not in origin]:
            return Spread(True, steps, others[:MAX_FIELDS])
        agree = _screens_agree(judge, seen)
        if by_screen and agree is False:
            return Spread(True, steps, [], screens=True)
        if before.moment == first.moment:  # It began at the start, so later screens must tell.
            by_screen = by_screen or agree
        lasted = steps
    if lasted < FEWEST_STEPS:
        return None
    return Spread(False, lasted, [*origin][:MAX_FIELDS], screens=bool(by_screen))


def spread_of(judge: Judge, cause: Cause, steps: Steps) -> Spread | None:
    """`steps` are those of the whole case. It returns None if the spread cannot be told."""
    first = cause.divergence
    if not first or not first.fields or judge.game.checkpoints_are_screens or cause.trial.demo:
        return None
    with judge.launcher() as launcher:
        locator = Locator(judge, launcher, _longer(judge, cause, steps, first.moment.steps))
        if first.moment not in locator.moments or not (again := locator.at(first.moment)).fields:
            return None
        return _follow(judge, locator, again)
