"""The checks, and which of them a campaign can use. `replay` varies nothing, so has no module."""

from dataclasses import dataclass
from typing import Sequence

from ..driving.plan import Plan
from ..errors import Unavailable, UserError, suggest
from ..game import Game
from ..target import MAIN, Target
from ..trial import Trial, Variation
from .base import Check
from .cross_build import CrossBuild
from .environment import Environment
from .heap import Heap
from .leftovers import Leftovers
from .observer import Observer
from .save_load import SaveLoad
from .timing import Timing
from .ui_keys import UiKeys
from .window import Window

REPLAY = "replay"
_KINDS = (Timing, Window, UiKeys, Observer, Heap, Environment, SaveLoad, Leftovers, CrossBuild)
CHECKS: dict[str, Check] = {kind.name: kind() for kind in _KINDS}
NAMES = (REPLAY, *CHECKS)
NOT_ASKED = "not asked for"


@dataclass(frozen=True)
class Selection:
    enabled: tuple[str, ...]
    skipped: dict[str, str]  # Why, by check or by "check:part".


def parse(text: str | None) -> tuple[str, ...] | None:
    """The names in a --check argument, which may be "all". None stands for the default."""
    if text is None:
        return None
    names = tuple(name.strip() for name in text.split(","))
    for name in names:
        if name not in (*NAMES, "all"):
            raise UserError(
                f"--check: no check is called '{name}'. {suggest(name, (*NAMES, 'all'))}"
            )
    return names


def builds_for(target: Target, asked: Sequence[str] | None) -> tuple[str, ...]:
    """The further builds to make. They are slow to make, so only on request."""
    return tuple(target.builds) if {"all", CrossBuild.name} & set(asked or ()) else ()


def missing(name: str, game: Game) -> str | None:
    if name != REPLAY:
        return CHECKS[name].missing(game)
    if game.target.builds[MAIN].replay or game.comparable:
        return None
    return "the target file needs a 'replay' command, or compare_screens = true"


def select(game: Game, asked: Sequence[str] | None) -> Selection:
    wanted = set(NAMES if asked is None or "all" in asked else asked)
    if asked is None:
        wanted.remove(CrossBuild.name)
    if game.previous:
        wanted.add(CrossBuild.name)
    enabled, skipped = [], {}
    for name in NAMES:
        if name not in wanted:
            skipped[name] = NOT_ASKED
        elif reason := missing(name, game):
            if name in (asked or ()):
                raise UserError(f"the {name} check cannot run: {reason}.")
            skipped[name] = reason
        else:
            enabled.append(name)
            gaps = CHECKS[name].gaps(game) if name in CHECKS else {}
            skipped.update({f"{name}:{part}": reason for part, reason in gaps.items()})
    if not enabled:
        raise UserError(f"no check can run on this game: {skipped[REPLAY]}.")
    return Selection(tuple(enabled), skipped)


def make_plan(
    game: Game, seed: int, cheat: bool, keys: tuple[str, ...], variation: Variation
) -> Plan:
    plan = Plan(game, seed, cheat, keys)
    for name, check in CHECKS.items():
        if name in variation:
            if name != Observer.name and not game.can(*check.capabilities):
                raise Unavailable(f"the {name} check cannot run: {check.missing(game)}.")
            check.apply(variation[name], plan)
    return plan


def plan_side(game: Game, trial: Trial, side: str) -> Plan:
    return make_plan(game, trial.seed, trial.cheat, trial.keys, trial.side(side))


def describe(variation: Variation) -> list[str]:
    return [f"{n}: {check.describe(variation[n])}" for n, check in CHECKS.items() if n in variation]


def length(trial: Trial) -> int:
    """How many keys the busier side presses, those of its variation included."""
    extra = (sum(CHECKS[n].extra_keys(s) for n, s in side.items()) for side in (trial.a, trial.b))
    return len(trial.keys) + max(extra)
