"""The process id, the system's random bytes and the unseeded rand, in a game that has a seed."""

from random import Random

from ..model.cause import Cause
from ..model.game import Game
from ..model.trial import Setting
from .shimmed import Shimmed, Steadied
from .subject import Subject

UNSEEDED = "a game may take its seed from these, so pass it {seed} in 'play'"
_WHAT = {"bytes": "random bytes from the system", "rand": "numbers from the unseeded rand"}


class Entropy(Shimmed, Steadied):
    name = "entropy"
    differs = "Process id; random bytes; the unseeded rand"
    parts = ("bytes", "rand", "pid")
    steady = dict.fromkeys(parts, 0)  # The same numbers in every step, whatever was drawn before.
    sways = (("bytes", 1), ("rand", 1), ("pid", 1), ("bytes", 2), ("rand", 2), ("pid", 7654))

    def missing(self, game: Game) -> str | None:
        return super().missing(game) if game.seeded else UNSEEDED

    def draw(self, subject: Subject, rng: Random) -> dict[str, int]:
        # On a real system, each process has another id anyway, and a false one could do harm.
        parts = self.parts if subject.game.facts.virtual_system else ("bytes", "rand")
        return {part: rng.randint(1, 9999) for part in parts}

    def may_pose_as(self, cause: Cause) -> bool:
        """An id or bytes that differ in every run need no check, and do not look flaky."""
        return not cause.trial.checks

    def facet(self, setting: Setting) -> str:
        return " ".join(sorted(part for part, value in setting.options.items() if value))

    def words_for(self, part: str, value: int) -> str:
        if part == "pid":
            return "another process id" if value else "a fixed process id"
        return f"{'other' if value else 'fixed'} {_WHAT[part]}"
