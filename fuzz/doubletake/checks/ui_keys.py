"""Help, menus and other keys that must not change the game."""

from random import Random

from ..driving.plan import Plan
from ..game import Game
from ..keys import canonical
from ..trial import Setting
from .base import Check, Subject, scattered


class UiKeys(Check):
    name = "ui-keys"
    cosmetic = True

    def missing(self, game: Game) -> str | None:
        if not game.target.keys.ui:
            return "the target file must list key sequences as 'ui' under [keys]"
        return super().missing(game)

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        return self._sprinkle(game, length, 80, rng) if rng.random() < 0.4 else Setting()

    def vary(self, subject: Subject, rng: Random) -> Setting:
        return self._sprinkle(subject.game, len(subject.keys), 20, rng)

    def _sprinkle(self, game: Game, length: int, one_in: int, rng: Random) -> Setting:
        # Some of the sequences only, so that a bug behind one does not hide those behind others.
        known = game.target.keys.ui
        chosen = [" ".join(keys) for keys in rng.sample(known, rng.randint(1, len(known)))]
        return Setting(events={n: rng.choice(chosen) for n in scattered(rng, length, one_in)})

    def apply(self, setting: Setting, plan: Plan) -> None:
        for n, script in setting.events.items():
            plan.asides[n] = " ".join(map(canonical, script.split()))

    def describe(self, setting: Setting) -> str:
        return "; ".join(f"{script} after key {n}" for n, script in sorted(setting.events.items()))

    def names_field(self, setting: Setting) -> bool:
        return True

    def extra_keys(self, setting: Setting) -> int:
        return sum(len(script.split()) for script in setting.events.values())
