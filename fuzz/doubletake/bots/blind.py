"""The baseline bot, which moves in random directions whatever is on screen."""

from random import Random

from ..model.game import Game
from ..model.observation import Observation
from ..model.step import Step, press
from .base import Bot


class Blind(Bot):
    def __init__(self, game: Game, rng: Random) -> None:
        super().__init__(game, rng)
        self._moves = game.target.keys.moves

    def choose(self, seen: Observation) -> Step:
        return press(self.rng.choice(self._moves))
