"""The baseline: random directions, whatever is on screen."""

from random import Random

from ..game import Game
from .base import Bot


class Blind(Bot):
    def __init__(self, game: Game, rng: Random) -> None:
        super().__init__(game, rng)
        self._moves = game.target.keys.moves

    def choose(self, view: str) -> str:
        return self.rng.choice(self._moves)
