"""Presses one key hundreds of times in a row, as a bored player might.

Some code tidies up only once a turn, as a recorder or a message log may. It never runs while a key
that takes no turn is repeated, so such keys are preferred.
"""

from random import Random
from typing import Sequence

from ..model.game import Game
from ..model.step import Press, Step, Steps, presses

TURNLESS_SHARE = 0.75


def fidget(game: Game, rng: Random, taken: Sequence[Step], count: int) -> Steps:
    """Returns `count` steps, or none if the game has no keys to spare. `taken` came before."""
    keys = game.target.keys
    choices: list[Steps]
    if game.turnless and rng.random() < TURNLESS_SHARE:
        return presses((rng.choice(game.turnless),)) * count
    if game.facts.unknown_controls and not game.real_time:
        choices = [(step,) for step in taken[-20:] if isinstance(step, Press)]
    else:
        usable = keys.extra if game.real_time else (*keys.extra, *keys.moves)
        choices = [presses((key,)) for key in usable]
    choices += map(presses, keys.ui)
    chosen = rng.choice(choices) if choices else ()
    return chosen * (count // max(1, len(chosen)))
