"""The interface of a bot: it maps an observation to a step."""

from random import Random
from typing import Any, Sequence

from ..model.game import Game
from ..model.observation import Observation, Timeline
from ..model.screen import Screen
from ..model.step import Step


class Bot:
    radius = 1  # Of the view that it needs.
    reads_screens = False  # It needs the whole screen too.
    whimsical = True  # A person's whims may interrupt it.
    plays_on = True  # After the game's end, it starts anew.

    def __init__(self, game: Game, rng: Random) -> None:
        self.game, self.rng = game, rng

    def choose(self, seen: Observation) -> Step | None:
        """The next step, or None to end the case. Called only while a player is in play."""
        raise NotImplementedError

    def see(self, screen: Screen, taken: int) -> None:
        """The whole screen after each step, from a game that sends it anyway."""

    def note(self, marks: Sequence[int], taken: int) -> None:
        """The game's marks, whenever they change, and after how many steps."""

    def discoveries(self, steps: Sequence[Step], timeline: Timeline) -> Any:
        """What later cases could start from, as JSON; None if nothing."""
        return None


class Follower(Bot):
    """Has no will of its own: its case ends with its prefix."""

    whimsical = False

    def choose(self, seen: Observation) -> Step | None:
        return None
