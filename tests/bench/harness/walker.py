"""A bot as a user would write one. It keeps going, and turns at walls."""

from random import Random

from doubletake.model.screen import Screen

WAYS = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0)}


class Walker:
    def __init__(self, rng: Random) -> None:
        self.rng, self.way = rng, "Up"

    def choose(self, screen: Screen) -> str:
        y, x = divmod(screen.cells.find("@"), screen.width)
        dx, dy = WAYS[self.way]
        if screen.at(x + dx, y + dy) == "#" or self.rng.random() < 0.25:
            self.way = self.rng.choice([*WAYS])
        return self.way
