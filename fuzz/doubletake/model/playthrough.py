"""A playthrough is a route that stands by itself, such as one that a person has played."""

import math
from dataclasses import dataclass, replace
from typing import Any

from . import script
from .case import Case
from .game import Game
from .step import Hold, Steps
from .target import MAX_SEED
from .ticks import letting_go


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

    def branch(self, case: Case) -> Case:
        """Has the case's bot play on from some point of these steps. Late points are likelier."""
        most = min(len(self.steps), case.length // 2) if case.is_capped else len(self.steps)
        steps = self.steps[: math.ceil(most * math.sqrt(case.rng("branch").random()))]
        if releases := letting_go(step for step in steps if isinstance(step, Hold)):
            steps += (Hold(releases, 1),)
        length = case.length + (0 if case.is_capped else len(steps) - case.repeats)
        return replace(self.as_case(case), prefix=steps, length=length)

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
