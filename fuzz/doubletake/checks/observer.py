"""How often checkpoints, dumps and views are asked for: looking must change nothing."""

from functools import partial
from random import Random

from ..driving.plan import Plan
from ..driving.run import Run
from ..errors import Unavailable
from ..game import Game
from ..trial import Setting
from .base import Check, Subject

REQUESTS: dict[str, dict[str, int]] = {
    "dump": {},
    "screen": {},
    "checkpoint": {},
    "view": {"radius": 8},
    "marks": {},
}


def _look(op: str, run: Run) -> None:
    run.op(op, **REQUESTS[op])


class Observer(Check):
    name = "observer"
    capabilities = ("checkpoint",)
    cosmetic = True
    share = 0.3

    def vary(self, subject: Subject, rng: Random) -> Setting:
        ops = [op for op in REQUESTS if subject.game.can(op)]
        events = {rng.choice(subject.looks): op for op in reversed(ops)}
        return Setting({"unwatched": True} if rng.random() < 0.25 else {}, events)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "view" in setting.options:
            plan.view_radius = int(setting.options["view"])
        plan.only_last_look = bool(setting.options.get("unwatched"))
        for n, op in setting.events.items():
            if op not in REQUESTS or not plan.game.can(op):
                raise Unavailable(f"the game does not offer the '{op}' capability.")
            plan.actions[n].append(partial(_look, op))

    def describe(self, setting: Setting) -> str:
        parts = ["a view after every key"] if "view" in setting.options else []
        parts += ["no checkpoint until the end"] if setting.options.get("unwatched") else []
        return "; ".join(parts + [f"a {op} after key {n}" for n, op in setting.events.items()])

    @staticmethod
    def of_bot(game: Game, radius: int) -> Setting:
        """The looking that a bot does, which a rerun without the bot must do too."""
        return Setting({"view": radius}) if game.can("view") else Setting()
