"""The process id, the system's random bytes and the unseeded rand, in a game that has a seed."""

from random import Random

from ..model.game import Game
from ..model.trial import Setting
from .base import Effects
from .played_case import PlayedCase
from .shimmed import Shimmed

UNSEEDED = "a game may take its seed from these, so pass it {seed} in 'play'"
_WHAT = {"bytes": "random bytes from the system", "rand": "numbers from the unseeded rand"}


class Entropy(Shimmed):
    name = "entropy"
    differs = "Process id; random bytes; the unseeded rand"
    options = ("bytes", "rand", "pid")

    def missing(self, game: Game) -> str | None:
        return super().missing(game) if game.seeded else UNSEEDED

    def draw(self, case: PlayedCase, rng: Random) -> dict[str, int]:
        # On a real system, each process has another id anyway, and a false one could do harm.
        options = self.options if case.game.facts.virtual_system else ("bytes", "rand")
        return {option: rng.randint(1, 9999) for option in options}

    def effects(self, setting: Setting) -> Effects:
        return Effects(" ".join(sorted(name for name, value in setting.options.items() if value)))

    def words_for(self, option: str, value: int) -> str:
        if option == "pid":
            return "another process id" if value else "a fixed process id"
        return f"{'other' if value else 'fixed'} {_WHAT[option]}"
