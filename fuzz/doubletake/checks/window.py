"""The size of the screen, and whether frames are drawn at all."""

from random import Random

from ..driving.plan import Plan
from ..game import Game
from ..trial import Setting
from .base import Check, Subject

SIZES = ([80, 24], [50, 20], [100, 60], [160, 50], [63, 90])


class Window(Check):
    name = "window"
    capabilities = ("window", "checkpoint")
    cosmetic = True
    share = 0.3

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        return Setting({"draw": True}) if rng.random() < 0.125 else Setting()

    def vary(self, subject: Subject, rng: Random) -> Setting:
        size = {"size": rng.choice(SIZES)}
        return Setting(rng.choice([size, size, {"draw": True}, {"draw": True, **size}]))

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.window["draw"] = bool(setting.options.get("draw"))
        if "size" in setting.options:
            plan.window["width"], plan.window["height"] = map(int, setting.options["size"])

    def describe(self, setting: Setting) -> str:
        parts = ["every frame drawn"] if setting.options.get("draw") else []
        if "size" in setting.options:
            parts.append("a {}x{} screen".format(*setting.options["size"]))
        return " on ".join(parts)

    def facet(self, setting: Setting) -> str:
        return "drawing" if setting.options.get("draw") else "size"
