"""Another compiler, word size or processor; the ship build; the last release."""

from random import Random
from typing import Iterator

from ..driving.plan import Plan
from ..game import PREVIOUS, Game
from ..target import MAIN
from ..trial import Setting, Trial
from .base import Check, Subject

IN_PREVIOUS = Setting({"build": PREVIOUS})
UPGRADED = Setting({"build": PREVIOUS, "upgrade": True})  # Saves are loaded by the new build.


def in_build(name: str) -> Setting:
    return Setting({"build": name})


def other_builds(game: Game) -> list[str]:
    return [name for name in game.built if name != MAIN]


def spans_releases(trial: Trial) -> bool:
    return any(side.get(CrossBuild.name) in (IN_PREVIOUS, UPGRADED) for side in (trial.a, trial.b))


class CrossBuild(Check):
    """A batch deals the builds out in turn, so this check is never drawn into a mix."""

    name = "cross-build"
    per_process = True
    share = 0.0

    def missing(self, game: Game) -> str | None:
        if other_builds(game) or game.previous:
            return None
        reasons = [f"{name}: {reason}" for name, reason in game.unbuilt.items()]
        return "; ".join(reasons) or "the target file must declare a [builds.NAME] table"

    def gaps(self, game: Game) -> dict[str, str]:
        return dict(game.unbuilt)

    def vary(self, subject: Subject, rng: Random) -> Setting:
        playable = [n for n in other_builds(subject.game) if subject.game.target.builds[n].play]
        return in_build(rng.choice(playable)) if playable else Setting()

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.build = str(setting.options["build"])
        plan.game.resolve(plan.build)
        if setting.options.get("upgrade"):
            plan.later_build = MAIN

    def describe(self, setting: Setting) -> str:
        if setting.options["build"] != PREVIOUS:
            return f"the {setting.options['build']} build"
        return "the previous release" + (", until the load" if "upgrade" in setting.options else "")

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(())

    def facet(self, setting: Setting) -> str:
        return str(setting.options["build"])
