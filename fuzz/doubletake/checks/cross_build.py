"""Another compiler, word size or processor; the ship build; the last release."""

from dataclasses import replace
from typing import Iterator

from ..model.case import Case
from ..model.game import PREVIOUS, Game
from ..model.outcome import Failure, Outcome, Playback, Transcript
from ..model.target import MAIN, Target
from ..model.trial import Setting, Trial
from .base import Check, Judging
from .plan import Plan
from .save_load import FRESH, SaveLoad
from .subject import Subject

IN_PREVIOUS = Setting({"build": PREVIOUS})
UPGRADED = Setting({"build": PREVIOUS, "upgrade": True})  # Saves are loaded by the new build.
PREVIOUS_EVERY = 4  # Cases.


def in_build(name: str) -> Setting:
    return Setting({"build": name})


class CrossBuild(Check):
    name = "cross-build"
    differs = "Compiler, word size, processor or release"
    by_default = False  # Further builds are slow to make.
    per_process = True
    share = 0.0  # The builds are dealt out in turn.

    def builds(self, target: Target) -> tuple[str, ...]:
        return tuple(target.builds)

    def is_implied(self, game: Game) -> bool:
        return bool(game.previous)

    def missing(self, game: Game) -> str | None:
        if game.rivals or game.previous:
            return None
        reasons = [f"{name}: {reason}" for name, reason in game.unbuilt.items()]
        return "; ".join(reasons) or "the target file must declare a [builds.NAME] table"

    def gaps(self, game: Game) -> dict[str, str]:
        return dict(game.unbuilt)

    def dealt(self, game: Game, serial: int) -> Setting:
        return in_build(game.rivals[serial % len(game.rivals)]) if game.rivals else Setting()

    def own_trials(self, subject: Subject, case: Case) -> Iterator[Trial]:
        game = subject.game
        if not game.previous or case.number % PREVIOUS_EVERY:
            return
        yield (recorded := replace(subject.trial, a={self.name: IN_PREVIOUS}))
        if game.can("save", "load") and game.previous.can("save", "load"):
            save = Setting(events={case.rng("upgrade").randint(0, len(recorded.steps)): FRESH})
            yield replace(recorded, b={self.name: UPGRADED, SaveLoad.name: save}, replayed=False)

    def attempts(self, subject: Subject) -> Iterator[Trial]:
        for name in subject.game.rivals:
            if subject.game.target.builds[name].replay:
                yield replace(subject.trial, b={self.name: in_build(name)})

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

    def plainer(self, judge: Judging, trial: Trial, failure: Failure) -> Iterator[Trial]:
        """Builds that part from the main one at the same moment do so for the same reason."""
        game, own = judge.game, trial.b.get(self.name, Setting()).options.get("build")
        if trial.replayed and own in game.rivals:
            for name in game.rivals[: game.rivals.index(own)]:
                earlier = trial.with_setting("b", self.name, in_build(name))
                found = judge.failure(earlier) if game.target.builds[name].replay else None
                if found and found.moment == failure.moment:
                    yield earlier

    def facet(self, setting: Setting) -> str:
        return str(setting.options["build"])

    def describe(self, setting: Setting) -> str:
        if setting.options["build"] != PREVIOUS:
            return f"the {setting.options['build']} build"
        return "the previous release" + (", until the load" if "upgrade" in setting.options else "")

    def builds_of(self, setting: Setting) -> tuple[str, ...]:
        return (str(setting.options["build"]),)
