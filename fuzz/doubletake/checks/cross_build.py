"""Another compiler, word size or processor; the ship build; the last release."""

from dataclasses import replace
from typing import Iterator

from ..model.game import PREVIOUS, Game
from ..model.outcome import Failure, Outcome, Playback, Transcript
from ..model.target import MAIN
from ..model.trial import Setting, Trial
from .base import Check, Effects, Judging, Part, Schedule
from .plan import Plan
from .played_case import PlayedCase
from .save_load import FRESH, SaveLoad

IN_PREVIOUS = Setting({"build": PREVIOUS})
UPGRADED = Setting({"build": PREVIOUS, "upgrade": True})  # Saves are loaded by the new build.
PREVIOUS_EVERY = 4  # One case in this many also runs in the last release. Chosen by judgement.


def in_build(name: str) -> Setting:
    return Setting({"build": name})


class CrossBuild(Check):
    name = "cross-build"
    differs = "Compiler, word size, processor or release"
    by_default = False  # Further builds are slow to make.
    per_process = True
    compares_builds = True

    def missing(self, game: Game) -> str | None:
        if game.rivals or game.previous:
            return None
        reasons = [f"{name}: {reason}" for name, reason in game.unbuilt.items()]
        return "; ".join(reasons) or "the target file must declare a [builds.NAME] table"

    def parts(self, game: Game) -> dict[str, Part]:
        return {name: Part(why) for name, why in game.unbuilt.items()}

    def schedule(self, game: Game) -> Schedule:
        return Schedule(0, [*map(in_build, game.rivals)])

    def trials(self, case: PlayedCase) -> Iterator[Trial]:
        """The last release's recordings must replay in this one, and its saves must load."""
        game = case.game
        if not game.previous or case.number % PREVIOUS_EVERY:
            return
        recorded = replace(case.trial, a={self.name: IN_PREVIOUS})
        yield recorded
        if game.can("save", "load") and game.previous.can("save", "load"):
            save = Setting(events={case.rng("upgrade").randint(0, len(recorded.steps)): FRESH})
            yield replace(recorded, b={self.name: UPGRADED, SaveLoad.name: save}, replayed=False)

    def apply(self, setting: Setting, plan: Plan) -> None:
        plan.build = str(setting.options["build"])
        plan.game.resolve(plan.build)
        if setting.options.get("upgrade"):
            plan.later_build = MAIN

    def review(self, judge: Judging, trial: Trial, outcome: Outcome) -> Failure | None:
        """What goes wrong in the last release, or was declared since, is no fault of this one."""
        old_a, own_b = trial.a.get(self.name) == IN_PREVIOUS, trial.b.get(self.name)
        if old_a and not outcome.b:
            return None
        if isinstance(outcome.b, Transcript) and judge.game.rules_changed:
            # Under new rules an old save must still open, but may play on as it likes.
            if old_a or own_b in (IN_PREVIOUS, UPGRADED):
                return outcome.b.failure("b")
        if isinstance(outcome.b, Playback) and old_a and own_b != IN_PREVIOUS:
            by_itself = trial.with_setting("b", self.name, IN_PREVIOUS)
            if outcome.b.status == "incompatible" or judge.failure(by_itself):
                return None
        return outcome.failure

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(())

    def effects(self, setting: Setting) -> Effects:
        build = str(setting.options["build"])
        return Effects(build, builds=(build,))

    def describe(self, setting: Setting) -> str:
        if setting.options["build"] != PREVIOUS:
            return f"the {setting.options['build']} build"
        return "the previous release" + (", until the load" if "upgrade" in setting.options else "")


AS_PREVIOUS = {CrossBuild.name: IN_PREVIOUS}  # The variation that runs the last release.
