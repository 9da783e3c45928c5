"""How often checkpoints, dumps, views and traces are asked for: looking must change nothing."""

from functools import partial
from random import Random
from typing import Iterator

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
    "trace": {},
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

    def milder(self, setting: Setting) -> Iterator[Setting]:
        yield from super().milder(setting)
        if len(self.ways(setting)) > 1:
            for op in REQUESTS:
                events = {n: own for n, own in setting.events.items() if own != op}
                yield Setting(setting.options, events)

    def facet(self, setting: Setting) -> str:
        return " ".join(sorted(self.ways(setting)))

    @staticmethod
    def ways(setting: Setting) -> set[str]:
        """The requests that the setting sends more often, or less."""
        by_option = {"view": "view", "unwatched": "checkpoint"}
        return {*setting.events.values(), *(by_option.get(name, name) for name in setting.options)}

    @staticmethod
    def of_bot(game: Game, radius: int) -> Setting:
        """The looking that a bot does, which a rerun without the bot must do too."""
        return Setting({"view": radius}) if game.can("view") else Setting()
