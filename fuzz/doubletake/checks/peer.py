"""The same inputs on another player's machine, with its own camera, selection and settings."""

from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.trial import Setting
from ..support.errors import Unavailable
from .base import Check
from .plan import Plan
from .subject import Subject


class Peer(Check):
    name = "peer"
    differs = "The same inputs, seen from another player's seat"
    capabilities = ("seat", "checkpoint")
    shows = True
    optional = True
    share = 0.5

    def missing(self, game: Game) -> str | None:
        return super().missing(game) or self.gaps(game).get("seat")

    def controls(self, game: Game) -> dict[str, Setting]:
        return {"seat": Setting({"seat": 0})}

    def vary(self, subject: Subject, rng: Random) -> Setting:
        return Setting({"seat": rng.randrange(1, subject.game.seats)})

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.seat = int(setting.options["seat"])
        if plan.seat >= plan.game.seats:
            raise Unavailable(f"the game has no seat for player {plan.seat}.")

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(())

    def names_field(self, setting: Setting) -> bool:
        return True

    def describe(self, setting: Setting) -> str:
        return f"on the machine of player {setting.options['seat']}"
