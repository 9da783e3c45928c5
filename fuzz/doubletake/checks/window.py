"""The size of the screen, and whether frames are drawn at all."""

from random import Random
from typing import Any

from ..model.game import Game
from ..model.trial import Setting
from .base import NEEDS_STATE, Check, Circumstances, Effects
from .plan import Plan
from .played_case import PlayedCase

SIZES = ([80, 24], [50, 20], [100, 60], [160, 50], [63, 90])
PIXEL_SIZES = ([400, 300], [1000, 600], [640, 480], [480, 720])
DRAWN_SHARE = 0.125  # Of first runs. Drawing is slow, so most do without. Chosen by judgement.


class Window(Check):
    name = "window"
    differs = "Screen size; drawing on or off"
    capabilities = ("window", "checkpoint")
    changes_screen = True
    cosmetic = True
    share = 0.3

    def missing(self, game: Game) -> str | None:
        hold = game.target.keys.hold
        if not game.facts.own_window:
            return super().missing(game)
        if not game.can("window"):
            return "its window cannot be resized"
        if game.checkpoints_are_screens:
            return NEEDS_STATE
        if not hold or any(control.startswith("Mouse") for control in hold):
            return "the mouse would point elsewhere, so 'hold' under [keys] must name keys alone"
        return None

    def habit(self, game: Game, length: int, rng: Random) -> Setting:
        draws = rng.random() < DRAWN_SHARE and not game.facts.own_window
        return Setting({"draw": True}) if draws else Setting()

    def recreate(self, game: Game, circumstances: Circumstances) -> Setting:
        if not circumstances.notes or self.missing(game):
            return Setting()
        sizes = [list(note.screen) for note in circumstances.notes if note.screen]
        return Setting({"size": sizes[-1], "draw": True} if sizes else {"draw": True})

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        if case.game.facts.own_window:  # It draws every frame anyway.
            return Setting({"size": PIXEL_SIZES[case.number % len(PIXEL_SIZES)]})
        size = {"size": rng.choice(SIZES)}
        options: dict[str, Any] = rng.choice([size, size, {"draw": True}, {"draw": True, **size}])
        # The first cases take the sizes in turn, lest a short campaign pass without the extremes.
        if case.number < len(SIZES):
            options = {**options, "size": SIZES[case.number]}
        return Setting(options)

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.window["draw"] = bool(setting.options.get("draw"))
        if "size" in setting.options:
            plan.window["width"], plan.window["height"] = map(int, setting.options["size"])

    def effects(self, setting: Setting) -> Effects:
        return Effects("drawing" if setting.options.get("draw") else "size")

    def describe(self, setting: Setting) -> str:
        parts = ["every frame drawn"] if setting.options.get("draw") else []
        if "size" in setting.options:
            parts.append("a {}x{} screen".format(*setting.options["size"]))
        return " on ".join(parts)
