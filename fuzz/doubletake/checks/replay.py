"""Nothing is varied: a fresh process replays the game's recording, or else takes the same steps."""

from ..model.game import Game
from .base import Check


class Replay(Check):
    name = "replay"
    differs = "A fresh process replays the game"
    varies = False
    share = 0.0

    def missing(self, game: Game) -> str | None:
        if game.records or game.comparable:
            return None
        return "the target file needs a 'replay' command, or compare_screens = true"
