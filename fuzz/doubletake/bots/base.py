"""The interface of a bot: it maps an observation to a step."""

from random import Random
from typing import Any, Sequence

from ..model.game import Game
from ..model.observation import Observation, Timeline
from ..model.screen import Screen
from ..model.step import Step


class Bot:
    radius = 1  # It needs a view of this many cells around the player.
    reads_screens = False  # It needs the whole screen too.
    whimsical = True  # Random keys, such as a visit to a menu, may interrupt it.
    plays_on = True  # After the game's end, it starts anew.

    def __init__(self, game: Game, rng: Random) -> None:
        self.game, self.rng = game, rng

    def choose(self, seen: Observation) -> Step | None:
        """Returns the next step, or None to end the case. It is called only during play."""
        raise NotImplementedError

    def see(self, screen: Screen, taken: int) -> None:
        """Receives the whole screen after each step, if the game sends it anyway."""

    def note(self, marks: Sequence[int], taken: int) -> None:
        """Receives the game's marks whenever they change, with the number of steps so far."""

    def discoveries(self, steps: Sequence[Step], timeline: Timeline) -> Any:
        """Returns, as JSON, what later cases could start from, or None if there is nothing."""
        return None


class Follower(Bot):
    """A bot that chooses nothing, so its case ends with the steps of its prefix."""

    whimsical = False

    def choose(self, seen: Observation) -> Step | None:
        return None
