"""A playthrough is a route that stands by itself, such as one that a person has played."""

from dataclasses import dataclass, replace
from typing import Any

from . import script
from .case import Case
from .game import Game
from .step import Hold, Steps
from .target import MAX_SEED


@dataclass(frozen=True)
class Playthrough:
    seed: int
    cheat: bool
    steps: Steps  # Those after the target's 'start' keys.

    def fits(self, game: Game) -> bool:
        """Whether the game can still take it. Its target file may have changed since."""
        is_same_kind = all(isinstance(step, Hold) == game.real_time for step in self.steps)
        return is_same_kind and game.target.fit_seed(self.seed) == self.seed

    def as_case(self, case: Case) -> Case:
        """Has `case` play these steps and no others."""
        steps = self.steps[: case.length] if case.is_capped else self.steps
        return replace(
            case,
            seed=self.seed,
            cheat=self.cheat,
            prefix=steps,
            length=len(steps),
            repeats=0,
            is_deep=True,
            is_walk=True,
        )

    def to_json(self) -> dict[str, Any]:
        return {"seed": str(self.seed), "cheat": self.cheat, "steps": script.spell(self.steps)}

    @staticmethod
    def from_json(stored: Any) -> "Playthrough":
        """Raises ValueError for what `to_json` could not have given."""
        match stored:
            case {"seed": str(seed), "cheat": bool(cheat), "steps": str(text)}:
                if 0 <= int(seed) <= MAX_SEED and (steps := script.parse(text)):
                    return Playthrough(int(seed), cheat, steps)
        raise ValueError("a route needs a seed, 'cheat' and some steps")
