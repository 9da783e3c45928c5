"""What the checks share whose options are the shim's variations. See remote/shim/vary/."""

import platform
from dataclasses import replace
from random import Random
from typing import Any, Mapping

from ..drivers import native
from ..model.cause import Cause
from ..model.game import Game
from ..model.outcome import Failure
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from .base import Check, Judging
from .plan import Plan
from .subject import Subject

NO_SHIM = f"it needs a C compiler: apt-get install {native.SHIM_PACKAGES}"
NO_GLIBC = "it needs glibc: run it on a system such as Debian"
PATIENCE = 1.0  # Whatever the experiments here find is confirmed afterwards.
STEADY_RUNS = 5


def shim_is_lacking() -> str | None:
    return NO_GLIBC if platform.libc_ver()[0] != "glibc" else None if native.shim() else NO_SHIM


def preload(plan: Plan, options: Mapping[str, Any]) -> None:
    """An option that is None loads the shim, and no more."""
    if reason := options and shim_is_lacking():
        raise Unavailable(f"{reason}.")
    for name, value in options.items():
        plan.shimmed = True
        if value is not None:
            plan.environment[f"DOUBLETAKE_{name.upper()}"] = str(int(value))


class Steadied(Check):
    """For what differs by chance from run to run, so that its bugs come and go under any check.

    Experiments take the chance out: side a is held steady, and side b is swayed in one respect.
    """

    steady: Mapping[str, int]
    sways: tuple[tuple[str, int], ...]  # The most telling first.

    def can_steady(self, judge: Judging) -> bool:
        return self.name in judge.checks

    def _with(self, trial: Trial, side: str, options: Mapping[str, int]) -> Trial:
        own = trial.side(side).get(self.name, Setting())
        return trial.with_setting(side, self.name, Setting({**own.options, **options}, own.events))

    def _pair(self, trial: Trial, steady: Mapping[str, int], sway: Mapping[str, int]) -> Trial:
        return self._with(self._with(trial, "a", steady), "b", {**steady, **sway})

    def is_cure(self, judge: Judging, trial: Trial) -> bool:
        calm = self._pair(trial, self.steady, {})
        return self.can_steady(judge) and not judge.but(patience=PATIENCE).failure(calm)

    def may_underlie(self, judge: Judging, cause: Cause) -> bool:
        return cause.failure.kind != "hang" and cause.flaky

    def _is_proven(
        self, judge: Judging, bare: Trial, steady: Mapping[str, int], sway: Mapping[str, int]
    ) -> bool:
        """Chance of another kind does not fail at the last step each time, and never without it.

        On a busy machine a thread may slip out of turn, so one slip only asks for more runs.
        """

        def holds() -> bool:
            if judge.failure(self._pair(bare, steady, {})):
                return False
            found = judge.failure(self._pair(bare, steady, sway))
            return found is not None and found.moment.steps == len(bare.steps)

        return any(all(holds() for _ in range(runs)) for runs in (STEADY_RUNS, 2 * STEADY_RUNS))

    def isolate(self, judge: Judging, trial: Trial) -> tuple[Trial, Failure] | None:
        judge = judge.but(patience=PATIENCE, pinpoints=True)
        bare = replace(trial, a={}, b={}, replayed=False)
        for part, value in self.sways if self.can_steady(judge) else ():
            sway, alone = {part: value}, {part: self.steady[part]}
            found = judge.failure(self._pair(bare, self.steady, sway))
            if not found or found.kind == "hang":
                continue
            bare = bare.up_to(found.moment.steps)
            if found.side == "a" or not self._is_proven(judge, bare, self.steady, sway):
                return None
            is_enough = alone == self.steady or self._is_proven(judge, bare, alone, sway)
            return self._pair(bare, alone if is_enough else self.steady, sway), found
        return None

    def is_steady(self, setting: Setting) -> bool:
        return bool(setting.options) and setting.options.items() <= self.steady.items()

    def owns(self, trial: Trial) -> bool:
        a, b = (side.get(self.name, Setting()) for side in (trial.a, trial.b))
        return self.is_steady(a) and a.options.keys() == b.options.keys() and a != b


class Shimmed(Check):
    """Each of its parts is one of the shim's variations."""

    parts: tuple[str, ...]
    per_process = True
    shows = True
    optional = True

    def needs_word(self, game: Game) -> bool:
        return not game.has_state

    def missing(self, game: Game) -> str | None:
        broken = self.gaps(game)
        if broken.keys() >= {*self.parts}:
            return broken[self.parts[0]]
        return super().missing(game) or shim_is_lacking()

    def controls(self, game: Game) -> dict[str, Setting]:
        return {part: Setting({part: None}) for part in self.parts}

    def draw(self, subject: Subject, rng: Random) -> dict[str, int]:
        """Random values for some of its parts."""
        raise NotImplementedError

    def vary(self, subject: Subject, rng: Random) -> Setting:
        gaps = self.gaps(subject.game)
        return Setting({k: v for k, v in self.draw(subject, rng).items() if k not in gaps})

    def apply(self, setting: Setting, plan: Plan) -> None:
        if unknown := setting.options.keys() - {*self.parts}:
            raise ValueError(f"the {self.name} check has no part '{min(unknown)}'")
        preload(plan, setting.options)

    def facet(self, setting: Setting) -> str:
        return " ".join(sorted(setting.options))

    def words_for(self, part: str, value: int) -> str:
        raise NotImplementedError

    def describe(self, setting: Setting) -> str:
        return "; ".join(self.words_for(part, value) for part, value in setting.options.items())
