"""The same inputs on another player's machine, with its own camera, selection and settings."""

from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.trial import Setting
from ..support.errors import Unavailable
from .base import Check, Effects, Part, broken_parts
from .plan import Plan
from .played_case import PlayedCase


class Peer(Check):
    name = "peer"
    differs = "The same inputs, seen from another player's seat"
    capabilities = ("seat", "checkpoint")
    changes_screen = True
    optional = True
    share = 0.5

    def missing(self, game: Game) -> str | None:
        return super().missing(game) or broken_parts(self, game).get("seat")

    def parts(self, game: Game) -> dict[str, Part]:
        return {"seat": Part(control=Setting({"seat": 0}))}

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        return Setting({"seat": rng.randrange(1, case.game.seats)})

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.seat = int(setting.options["seat"])
        if plan.seat >= plan.game.seats:
            raise Unavailable(f"the game has no seat for player {plan.seat}.")

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(())

    def effects(self, setting: Setting) -> Effects:
        return Effects(names_field=True)

    def describe(self, setting: Setting) -> str:
        return f"on the machine of player {setting.options['seat']}"
