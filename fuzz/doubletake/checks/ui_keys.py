"""Help, menus and other keys that must not change the game."""

from random import Random
from typing import Iterator

from ..model import script
from ..model.game import Game
from ..model.step import Steps
from ..model.trial import Setting, Trial
from .base import Check, scattered
from .plan import Plan
from .subject import Subject
from .timing import Timing


def _sprinkled(game: Game, length: int, one_in: int, rng: Random) -> Setting:
    # Some of the sequences only, so that a bug behind one does not hide those behind others.
    known = game.target.keys.ui
    chosen = [" ".join(keys) for keys in rng.sample(known, rng.randint(1, len(known)))]
    return Setting(events={n: rng.choice(chosen) for n in scattered(rng, length, one_in)})


class UiKeys(Check):
    name = "ui-keys"
    differs = "Help, menus and other keys that must change nothing"
    shows = True
    cosmetic = True
    takes_time = True

    def missing(self, game: Game) -> str | None:
        if not game.target.keys.ui:
            return "the target file must list key sequences as 'ui' under [keys]"
        return super().missing(game)

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if game.facts.ticks_are_frames or game.traits.clock_runs:
            return Setting()  # See following.py: only one run can lead.
        return _sprinkled(game, length, 80, rng) if rng.random() < 0.4 else Setting()

    def vary(self, subject: Subject, rng: Random) -> Setting:
        return _sprinkled(subject.game, len(subject.trial.steps), 20, rng)

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.owed[self.name] = "no player was in view when its keys were due"
        for n, keys in setting.events.items():
            plan.asides[n] = self.name, script.parse(keys)

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        """A sequence is harmless only when whole, so it is swapped, never cut."""
        for keys in game.target.keys.ui:
            swapped = Setting(events=dict.fromkeys(setting.events, " ".join(keys)))
            if self.extra_keys(swapped) < self.extra_keys(setting):
                yield swapped

    def extra_keys(self, setting: Setting) -> int:
        return sum(len(keys.split()) for keys in setting.events.values())

    def keys_before(self, setting: Setting) -> tuple[str, Steps]:
        return "that should change nothing", script.parse(setting.events.get(0, ""))

    def names_field(self, setting: Setting) -> bool:
        return True

    def is_bystander(self, trial: Trial) -> bool:
        """Keys that matter only with some timing are just keys pressed during an animation."""
        return Timing.name in trial.checks

    def describe(self, setting: Setting) -> str:
        return "; ".join(f"{keys} after key {n}" for n, keys in sorted(setting.events.items()))
