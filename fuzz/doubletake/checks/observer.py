"""How often checkpoints, dumps, views and traces are asked for: looking must change nothing."""

from functools import partial
from random import Random
from typing import Iterator

from ..model.game import Game
from ..model.trial import Setting
from ..support.errors import Unavailable
from .base import NEEDS_PORTING, Check, Circumstances, Effects
from .plan import Plan, Running
from .played_case import PlayedCase

REQUESTS: dict[str, dict[str, int]] = {
    "dump": {},
    "screen": {},
    "checkpoint": {},
    "view": {"radius": 8},
    "marks": {},
    "trace": {},
}


def _look(op: str, run: Running) -> None:
    run.session.ask(op, **REQUESTS[op])


def requests_of(setting: Setting) -> set[str]:
    """Returns the requests that the setting sends more often, or less."""
    by_option = {"view": "view", "unwatched": "checkpoint"}
    return {*setting.events.values(), *(by_option.get(name, name) for name in setting.options)}


class Observer(Check):
    name = "observer"
    differs = "How often the game is looked at"
    cosmetic = True
    share = 0.3

    def missing(self, game: Game) -> str | None:
        if game.facts.unmodified:
            return NEEDS_PORTING
        # Not among its `capabilities`, since a bot's watching does without.
        return None if game.can("checkpoint") else "the game must offer the 'checkpoint' capability"

    def recreate(self, game: Game, circumstances: Circumstances) -> Setting:
        if circumstances.view_radius is None or not game.can("view"):
            return Setting()
        screens = {"screen": True} if circumstances.reads_screens else {}
        return Setting({"view": circumstances.view_radius, **screens})

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        ops = [op for op in REQUESTS if case.game.can(op)]
        events = {rng.choice(case.looks): op for op in reversed(ops)}
        return Setting({"unwatched": True} if rng.random() < 0.25 else {}, events)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "view" in setting.options:
            plan.view_radius = int(setting.options["view"])
        plan.screens = bool(setting.options.get("screen"))
        plan.only_last_look = bool(setting.options.get("unwatched"))
        for n, op in setting.events.items():
            if op not in REQUESTS or not plan.game.can(op):
                raise Unavailable(f"the game does not offer the '{op}' capability.")
            plan.actions[n].append(partial(_look, op))

    def milder(self, setting: Setting) -> Iterator[Setting]:
        yield from super().milder(setting)
        if len(requests_of(setting)) > 1:
            for op in REQUESTS:
                events = {n: own for n, own in setting.events.items() if own != op}
                yield Setting(setting.options, events)

    def effects(self, setting: Setting) -> Effects:
        return Effects(" ".join(sorted(requests_of(setting))))

    def describe(self, setting: Setting) -> str:
        read = "the screen" if setting.options.get("screen") else "a view"
        parts = [f"{read} after every step"] if "view" in setting.options else []
        parts += ["no checkpoint until the end"] if setting.options.get("unwatched") else []
        return "; ".join(parts + [f"a {op} after step {n}" for n, op in setting.events.items()])
