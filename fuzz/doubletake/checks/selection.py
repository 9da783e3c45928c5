"""Decides which checks a campaign uses, and says why it skips the others."""

from dataclasses import dataclass, replace
from typing import Container, Mapping, Sequence

from ..model.facts import Evidence
from ..model.game import Game
from ..model.target import Target
from ..support.errors import UserError, suggest
from .base import Check, gaps
from .registry import CHECKS
from .replay import Replay

ALL = "all"
NOT_ASKED = "not asked for"
ON_REQUEST = "it may rightly change a screen; if not in this game, name it in --check"


@dataclass(frozen=True)
class Selection:
    enabled: tuple[str, ...]
    skipped: dict[str, str]  # Why, by check or by "check:part".


def parse(text: str | None) -> tuple[str, ...] | None:
    """Returns the names in a --check argument, which may be "all". None stands for the default."""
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
    """Returns the builds to make for these checks."""
    wanted = (check for check in CHECKS.values() if _is_wanted(check, asked))
    return tuple(target.builds) if any(check.compares_builds for check in wanted) else ()


def _is_on_request(check: Check, game: Game) -> bool:
    """A ported game's `compare_screens` says that its screens agree under the usual checks."""
    if not check.changes_screen or game.has_state:
        return False
    return check.optional or game.checkpoints_are_screens


def why_unused(check: Check, game: Game) -> str | None:
    """Returns why the check cannot run on this game, or runs only if the user names it."""
    return check.missing(game) or (ON_REQUEST if _is_on_request(check, game) else None)


def needs_found_state(check: Check, game: Game) -> bool:
    """Whether the check can run only because the state was found: see runs/without_state.py.

    A check that changes how frames are drawn cannot, since no screen would then agree.
    """
    if not game.found or game.has_state or not check.changes_screen:
        return False
    if not (check.missing(game) if check.name in game.named_checks else why_unused(check, game)):
        return False
    if check.presses_keys and game.real_time and not game.found.traits.clock_runs:
        return False
    redraws = check.cosmetic and not check.presses_keys
    return not redraws and not check.missing(game.reading(game.found.everything))


def compares_screens(check: Check, game: Game) -> bool:
    """Whether a game with [state] must also show the same screens, as it must with no [state]."""
    if check.presses_keys:
        return False
    if not check.changes_screen:
        return True
    if check.name not in game.named_checks:
        return False
    screens = Evidence.PIXELS if game.facts.own_window else Evidence.CELLS
    return not check.missing(replace(game, facts=replace(game.facts, evidence=screens)))


def select(game: Game, asked: Sequence[str] | None, among: Container[str] = CHECKS) -> Selection:
    """`among` are the checks that existed when the campaign began."""
    enabled, skipped = [], {}
    for name, check in CHECKS.items():
        if name not in among:
            continue
        is_named = name in (asked or ())
        is_implied = check.compares_builds and game.previous  # By --against.
        if not (_is_wanted(check, asked) or is_implied):
            skipped[name] = NOT_ASKED
        elif not needs_found_state(check, game) and (
            reason := check.missing(game) if is_named else why_unused(check, game)
        ):
            if is_named:
                raise UserError(f"the {name} check cannot run: {reason}.")
            skipped[name] = reason
        else:
            enabled.append(name)
            skipped.update({f"{name}:{part}": why for part, why in gaps(check, game).items()})
    if not enabled:
        raise UserError(f"no check can run on this game: {skipped[Replay.name]}.")
    return Selection(tuple(enabled), skipped)


def lacking(skipped: Mapping[str, str]) -> dict[str, str]:
    """Returns those of a selection's `skipped` that --strict insists on."""
    optional = {name for name, check in CHECKS.items() if check.optional}
    return {
        name: why
        for name, why in skipped.items()
        if why != NOT_ASKED and name.partition(":")[0] not in optional
    }
