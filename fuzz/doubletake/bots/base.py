"""The interface of a bot: it sees the square around the player, and names a key."""

from random import Random
from typing import Any, Sequence

from ..game import Game
from ..screen import Screen

# After how many keys the marks changed, and their new values.
Timeline = Sequence[tuple[int, Sequence[int]]]


class Bot:
    radius = 1
    whimsical = True  # A person's whims may interrupt it.
    plays_on = True  # After the game's end, it starts anew.

    def __init__(self, game: Game, rng: Random) -> None:
        self.game, self.rng = game, rng

    def choose(self, view: str) -> str:
        """The next key, or "" to end the case. Called only while a player is in play."""
        raise NotImplementedError

    def see(self, screen: Screen, pressed: int) -> None:
        """The whole screen after each key, from a game that sends it anyway."""

    def note(self, marks: Sequence[int], pressed: int) -> None:
        """The game's marks, whenever they change, and after how many keys."""

    def discoveries(self, keys: Sequence[str], timeline: Timeline) -> Any:
        """What later cases could start from, as JSON; None if nothing."""
        return None
