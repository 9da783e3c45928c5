"""Help, menus and other keys that must not change the game."""

from random import Random
from typing import Iterator

from ..model import script
from ..model.game import Game
from ..model.trial import Setting
from .base import Check, Effects, scattered
from .plan import Plan
from .played_case import PlayedCase

# Chosen by judgement. A first run has these keys now and then, as a player would.
HABIT_SHARE = 0.4  # Of first runs.
HABIT_ONE_IN, VARIED_ONE_IN = 80, 20  # Steps.


def _sprinkled(game: Game, length: int, one_in: int, rng: Random) -> Setting:
    # Some of the sequences only, so that a bug behind one does not hide those behind others.
    known = game.target.keys.ui
    chosen = [" ".join(keys) for keys in rng.sample(known, rng.randint(1, len(known)))]
    return Setting(events={n: rng.choice(chosen) for n in scattered(rng, length, one_in)})


class UiKeys(Check):
    name = "ui-keys"
    differs = "Help, menus and other keys that must change nothing"
    changes_screen = True
    cosmetic = True
    presses_keys = True

    def missing(self, game: Game) -> str | None:
        if not game.target.keys.ui:
            return "the target file must list key sequences as 'ui' under [keys]"
        return super().missing(game)

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        if game.facts.ticks_are_frames or game.traits.clock_runs:
            return Setting()  # See following.py: only one run can lead.
        if rng.random() >= HABIT_SHARE:
            return Setting()
        return _sprinkled(game, length, HABIT_ONE_IN, rng)

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        events = _sprinkled(case.game, len(case.trial.steps), VARIED_ONE_IN, rng).events
        return Setting(events={case.favouring_news(n, rng): keys for n, keys in events.items()})

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.undone[self.name] = "no player was in view when its keys were due"
        for n, keys in setting.events.items():
            plan.extra_steps[n] = self.name, script.parse(keys)

    def smaller(self, game: Game, setting: Setting) -> Iterator[Setting]:
        """A sequence is harmless only when whole, so it is swapped, never cut."""
        for keys in game.target.keys.ui:
            swapped = Setting(events=dict.fromkeys(setting.events, " ".join(keys)))
            if self.effects(swapped).extra_steps < self.effects(setting).extra_steps:
                yield swapped

    def effects(self, setting: Setting) -> Effects:
        return Effects(
            names_field=True,
            extra_steps=sum(len(keys.split()) for keys in setting.events.values()),
            steps_before=script.parse(setting.events.get(0, "")),
            steps_before_are="that should change nothing",
        )

    def describe(self, setting: Setting) -> str:
        return "; ".join(f"{keys} after step {n}" for n, keys in sorted(setting.events.items()))
