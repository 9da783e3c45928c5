"""The size of the screen, and whether frames are drawn at all."""

from random import Random
from typing import Any, Iterator, Sequence

from ..model.game import Game
from ..model.note import Note
from ..model.trial import Setting
from .base import NEEDS_STATE, Check
from .plan import Plan
from .subject import Subject

SIZES = ([80, 24], [50, 20], [100, 60], [160, 50], [63, 90])
PIXEL_SIZES = ([400, 300], [1000, 600], [640, 480], [480, 720])


class Window(Check):
    name = "window"
    differs = "Screen size; drawing on or off"
    capabilities = ("window", "checkpoint")
    shows = True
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
        draws = rng.random() < 0.125 and not game.facts.own_window
        return Setting({"draw": True}) if draws else Setting()

    def as_noted(self, game: Game, notes: Sequence[Note]) -> Setting:
        if self.missing(game):
            return Setting()
        return Setting(
            {**{"size": list(note.screen) for note in notes if note.screen}, "draw": True}
        )

    def vary(self, subject: Subject, rng: Random) -> Setting:
        if subject.game.facts.own_window:  # It draws every frame anyway.
            return Setting({"size": PIXEL_SIZES[subject.number % len(PIXEL_SIZES)]})
        size = {"size": rng.choice(SIZES)}
        options: dict[str, Any] = rng.choice([size, size, {"draw": True}, {"draw": True, **size}])
        # The first cases take the sizes in turn, lest a short campaign pass without the extremes.
        return Setting({**options, **{"size": own for own in SIZES[subject.number :][:1]}})

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.window["draw"] = bool(setting.options.get("draw"))
        if "size" in setting.options:
            plan.window["width"], plan.window["height"] = map(int, setting.options["size"])

    def extremes(self, game: Game) -> Iterator[Setting]:
        """Some games count only the frames that they draw."""
        if not game.facts.own_window:
            yield Setting({"draw": True})

    def describe(self, setting: Setting) -> str:
        parts = ["every frame drawn"] if setting.options.get("draw") else []
        if "size" in setting.options:
            parts.append("a {}x{} screen".format(*setting.options["size"]))
        return " on ".join(parts)

    def facet(self, setting: Setting) -> str:
        return "drawing" if setting.options.get("draw") else "size"
