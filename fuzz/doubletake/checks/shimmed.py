"""What the checks share whose options are variations of the shim. See remote/shim/vary/."""

import platform
from random import Random
from typing import Any, Mapping

from ..drivers import native
from ..model.game import Game
from ..model.trial import Setting
from ..support.errors import Unavailable
from .base import Check, Effects, Part, broken_parts
from .plan import Plan
from .played_case import PlayedCase

NO_SHIM = f"it needs a C compiler: apt-get install {native.SHIM_PACKAGES}"
NO_GLIBC = "it needs glibc: run it on a system such as Debian"


def shim_is_lacking() -> str | None:
    if platform.libc_ver()[0] != "glibc":
        return NO_GLIBC
    return None if native.shim() else NO_SHIM


def preload(plan: Plan, options: Mapping[str, Any]) -> None:
    """Loads the shim with these options. One whose value is None loads it and changes nothing."""
    if options and (reason := shim_is_lacking()):
        raise Unavailable(f"{reason}.")
    for name, value in options.items():
        plan.shimmed = True
        if value is not None:
            plan.environment[f"DOUBLETAKE_{name.upper()}"] = str(int(value))


class Shimmed(Check):
    """A check each of whose options is one of the shim's variations."""

    options: tuple[str, ...]
    per_process = True
    changes_screen = True
    optional = True

    def draw(self, case: PlayedCase, rng: Random) -> dict[str, int]:
        """Returns random values for some of its options."""
        raise NotImplementedError

    def words_for(self, option: str, value: int) -> str:
        raise NotImplementedError

    def missing(self, game: Game) -> str | None:
        broken = broken_parts(self, game)
        if broken.keys() >= {*self.options}:
            return broken[self.options[0]]
        return super().missing(game) or shim_is_lacking()

    def parts(self, game: Game) -> dict[str, Part]:
        return {option: Part(control=Setting({option: None})) for option in self.options}

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        return Setting(self.draw(case, rng)).without(*broken_parts(self, case.game))

    def apply(self, setting: Setting, plan: Plan) -> None:
        if unknown := setting.options.keys() - {*self.options}:
            raise ValueError(f"the {self.name} check has no part '{min(unknown)}'")
        preload(plan, setting.options)

    def effects(self, setting: Setting) -> Effects:
        return Effects(facet=" ".join(sorted(setting.options)))

    def describe(self, setting: Setting) -> str:
        return "; ".join(self.words_for(*option) for option in setting.options.items())
