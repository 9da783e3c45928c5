"""What all checks together make of a trial: its plans, its description and its length."""

from dataclasses import replace
from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.step import Steps
from ..model.trial import Setting, Trial, Variation
from ..support.errors import Unavailable
from .base import Check, Circumstances, Effects
from .plan import Plan
from .played_case import PlayedCase
from .registry import CHECKS

# How many random settings are tried before a check is ruled out. Both are chosen by judgement.
LIVE_ATTEMPTS = 8
PLAYBACK_ATTEMPTS = 3


def _pressing_keys(variation: Variation) -> Variation:
    return {name: setting for name, setting in variation.items() if CHECKS[name].presses_keys}


def leading_side(trial: Trial) -> str:
    """Returns the live run that presses keys which the other does not, or "" if there is none."""
    if trial.replayed or _pressing_keys(trial.a) == _pressing_keys(trial.b):
        return ""
    return "b" if _pressing_keys(trial.b) else "a"


def make_plan(game: Game, trial: Trial, side: str) -> Plan:
    plan = Plan(game, trial.seed, trial.cheat, playback=trial.demo, steps=trial.steps)
    plan.another_day = trial.replayed and side == "b"
    leader = leading_side(trial) if game.traits.clock_runs else ""
    if leader not in ("", side):
        plan.leader = make_plan(game, trial, leader)
    variation = trial.side(side)
    for name, check in CHECKS.items():
        if name in variation:
            if not game.can(*check.capabilities):
                raise Unavailable(f"the {name} check cannot run: {check.missing(game)}.")
            check.apply(variation[name], plan)
    return plan


def can_play_b(game: Game, trial: Trial) -> bool:
    """A build for another processor may have a replay command, and no way to be played."""
    return bool(game.resolve(make_plan(game, trial, "b").build)[1].play)


def recreating(game: Game, circumstances: Circumstances) -> Variation:
    """Returns the variation by which a rerun gets the same circumstances."""
    settings = {name: check.recreate(game, circumstances) for name, check in CHECKS.items()}
    return {name: setting for name, setting in settings.items() if setting}


def _attempt(case: PlayedCase, name: str, setting: Setting) -> Trial:
    """Run b is played live where it can be, since few variations reach into a playback."""
    played = case.trial
    live = replace(played, b={**played.a, name: setting}, replayed=False)
    if not played.demo and case.game.comparable and can_play_b(case.game, live):
        return live
    return replace(played, b={name: setting})


def attempts(check: Check, case: PlayedCase) -> Iterator[Trial]:
    """Yields the trials by which `triage` and `doctor` rule out one check on one game."""
    if not check.varies:
        yield case.trial
        return
    schedule, count = check.schedule(case.game), LIVE_ATTEMPTS
    if case.trial.demo:  # A playback takes no keys, so only its whole process can be varied.
        count = PLAYBACK_ATTEMPTS if check.per_process else 0
    for number in range(count if schedule.share else 0):
        setting = check.vary(replace(case, number=number), Random(number))
        yield _attempt(case, check.name, setting)
    for setting in filter(None, schedule.rotation):
        yield _attempt(case, check.name, setting)
    for number in range(LIVE_ATTEMPTS):
        yield from check.trials(replace(case, number=number))


def effects(trial: Trial) -> list[Effects]:
    """Returns the effects of each setting, on both sides."""
    return [CHECKS[name].effects(setting) for _, name, setting in trial.settings()]


def describe(variation: Variation) -> list[str]:
    present = (check for check in CHECKS.values() if check.name in variation)
    return [f"{check.name}: {check.describe(variation[check.name])}" for check in present]


def length(trial: Trial) -> int:
    """Returns how many steps the busier side takes, those of its variation included."""
    extra = {"a": 0, "b": 0}
    for side, name, setting in trial.settings():
        extra[side] += CHECKS[name].effects(setting).extra_steps
    return len(trial.steps) + max(extra.values())


def keys_before(trial: Trial) -> list[tuple[str, Steps]]:
    """Returns what the variations press before the trial's own steps, with words for each list."""
    return [
        (f"run {side}'s keys {own.steps_before_are}", own.steps_before)
        for (side, _, _), own in zip(trial.settings(), effects(trial))
        if own.steps_before
    ]
