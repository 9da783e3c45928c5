"""The checks, which of them a campaign can use, and what they say together about a trial."""

from dataclasses import dataclass
from typing import Container, Mapping, Sequence

from ..model.bug import Bug
from ..model.game import Game
from ..model.outcome import DIFFERENCES
from ..model.step import Steps
from ..model.target import Target
from ..model.trial import Trial, Variation
from ..support.errors import Unavailable, UserError, suggest
from .base import Check
from .cross_build import CrossBuild
from .entropy import Entropy
from .environment import Environment
from .float_modes import FloatModes
from .heap import Heap
from .leftovers import Leftovers
from .observer import Observer
from .order import Order
from .peer import Peer
from .plan import Plan
from .replay import Replay
from .rollback import Rollback
from .save_load import SaveLoad
from .threads import Threads
from .timing import Timing
from .ui_keys import UiKeys
from .window import Window

ALL = "all"
NOT_ASKED = "not asked for"
ON_REQUEST = "it may rightly change a screen; if not in this game, name it in --check"
# Plainest first: narrowing takes them away from the end.
_KINDS = (
    Replay,
    Timing,
    Window,
    UiKeys,
    Observer,
    Order,
    Entropy,
    Threads,
    Heap,
    FloatModes,
    Environment,
    SaveLoad,
    Leftovers,
    Rollback,
    Peer,
    CrossBuild,
)
CHECKS: dict[str, Check] = {kind.name: kind() for kind in _KINDS}


@dataclass(frozen=True)
class Selection:
    enabled: tuple[str, ...]
    skipped: dict[str, str]  # Why, by check or by "check:part".


def add(check: Check) -> None:
    CHECKS[check.name] = check


def parse(text: str | None) -> tuple[str, ...] | None:
    """The names in a --check argument, which may be "all". None stands for the default."""
    if text is None:
        return None
    names, known = tuple(name.strip() for name in text.split(",")), (*CHECKS, ALL)
    for name in names:
        if name not in known:
            raise UserError(f"--check: no check is called '{name}'. {suggest(name, known)}")
    return names


def _is_wanted(check: Check, asked: Sequence[str] | None) -> bool:
    return check.by_default if asked is None else ALL in asked or check.name in asked


def builds_for(target: Target, asked: Sequence[str] | None) -> tuple[str, ...]:
    wanted = (check for check in CHECKS.values() if _is_wanted(check, asked))
    return tuple(name for check in wanted for name in check.builds(target))


def select(game: Game, asked: Sequence[str] | None, among: Container[str] = CHECKS) -> Selection:
    """`among` are the checks that there were when the campaign began."""
    enabled, skipped = [], {}
    for name, check in CHECKS.items():
        if name not in among:
            continue
        if not (_is_wanted(check, asked) or check.is_implied(game)):
            skipped[name] = NOT_ASKED
        elif reason := check.missing(game):
            if name in (asked or ()):
                raise UserError(f"the {name} check cannot run: {reason}.")
            skipped[name] = reason
        elif check.needs_word(game) and name not in (asked or ()):
            skipped[name] = ON_REQUEST
        else:
            enabled.append(name)
            skipped.update({f"{name}:{part}": why for part, why in check.gaps(game).items()})
    if not enabled:
        raise UserError(f"no check can run on this game: {skipped[Replay.name]}.")
    return Selection(tuple(enabled), skipped)


def lacking(skipped: Mapping[str, str]) -> dict[str, str]:
    """Those of a selection's `skipped` that --strict insists on."""
    optional = {name for name, check in CHECKS.items() if check.optional}
    return {
        name: why
        for name, why in skipped.items()
        if why != NOT_ASKED and name.partition(":")[0] not in optional
    }


def _taking_time(variation: Variation) -> Variation:
    return {name: setting for name, setting in variation.items() if CHECKS[name].takes_time}


def leading_side(trial: Trial) -> str:
    """The live run that presses keys which the other does not; "" if there is none."""
    if trial.replayed or _taking_time(trial.a) == _taking_time(trial.b):
        return ""
    return "b" if _taking_time(trial.b) else "a"


def make_plan(game: Game, trial: Trial, side: str) -> Plan:
    plan = Plan(game, trial.seed, trial.cheat, playback=trial.demo, steps=trial.steps)
    plan.another_day = trial.replayed and side == "b"
    if game.traits.clock_runs and (leader := leading_side(trial)) not in ("", side):
        plan.leader = make_plan(game, trial, leader)
    variation = trial.side(side)
    for name, check in CHECKS.items():
        if name in variation:
            if not game.can(*check.needs(game)):
                raise Unavailable(f"the {name} check cannot run: {check.missing(game)}.")
            check.apply(variation[name], plan)
    return plan


def describe(variation: Variation) -> list[str]:
    return [f"{n}: {check.describe(variation[n])}" for n, check in CHECKS.items() if n in variation]


def length(trial: Trial) -> int:
    """How many steps the busier side takes, those of its variation included."""
    extra = (sum(CHECKS[n].extra_keys(s) for n, s in side.items()) for side in (trial.a, trial.b))
    return len(trial.steps) + max(extra)


def keys_before(trial: Trial) -> list[tuple[str, Steps]]:
    """What the variations press before the trial's own keys, each with words on whose it is."""
    found = ((side, *CHECKS[name].keys_before(s)) for side, name, s in trial.settings())
    return [(f"run {side}'s keys {words}", steps) for side, words, steps in found if steps]


def credited(bug: Bug) -> list[str]:
    """The checks that have a part in a bug. None has, if a plain first run stops by itself."""
    named = {*bug.checks, *bug.trial.checks}
    stops_alone = bug.kind not in DIFFERENCES and bug.side == "a"
    return [n for n, check in CHECKS.items() if n in named and (check.varies or not stops_alone)]


def owner(trial: Trial) -> Check | None:
    return next((check for check in CHECKS.values() if check.owns(trial)), None)


def at_fault(trial: Trial) -> Trial:
    """`trial` without its bystanders."""
    for name in [name for name in trial.checks if CHECKS[name].is_bystander(trial)]:
        trial = trial.without(name)
    return trial


def blame(narrowed: Trial, varied: bool) -> list[str]:
    """The checks under which to file a failure. `varied` is false if a plain run showed it."""
    guilty = at_fault(narrowed).checks
    # What a plain run needs, beyond a person's habits, was found by experiment.
    proven = varied or owner(narrowed)
    needed = [n for n, check in CHECKS.items() if n in guilty and (proven or not check.cosmetic)]
    return [n for n in needed if narrowed.a.get(n) != narrowed.b.get(n)] or needed or [Replay.name]
