"""A person's odd habit: one key, hundreds of times in a row.

Code that tidies up once a turn, such as a recorder's or a message log's, never runs meanwhile if
the key takes no turn. So those keys come first.
"""

from random import Random
from typing import Sequence

from ..model.game import Game
from ..model.step import Press, Step, Steps, presses

TURNLESS_SHARE = 0.75


def fidget(game: Game, rng: Random, taken: Sequence[Step], count: int) -> Steps:
    """`count` steps, or none if the game has no keys to spare. `taken` are those so far."""
    keys = game.target.keys
    choices: list[Steps]
    if game.turnless and rng.random() < TURNLESS_SHARE:
        return presses((rng.choice(game.turnless),)) * count
    if game.facts.unknown_controls and not game.real_time:
        choices = [(step,) for step in taken[-20:] if isinstance(step, Press)]
    else:
        choices = [presses((key,)) for key in (*keys.extra, *keys.moves * (not game.real_time))]
    choices += map(presses, keys.ui)
    chosen = rng.choice(choices) if choices else ()
    return chosen * (count // max(1, len(chosen)))
