"""What fresh memory and the stack hold, and the order of addresses.

A game that depends on its heap drifts under every check, since each of them moves some allocation.
All of that is one bug, so this check also tells memory bugs from others.
"""

import platform
from dataclasses import replace
from random import Random
from typing import Iterator

from ..drivers import native
from ..model.cause import Cause
from ..model.game import Game
from ..model.outcome import Failure
from ..model.target import MAIN
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from .base import Check, Judging
from .cross_build import CrossBuild, in_build
from .plan import Plan
from .save_load import SaveLoad
from .shimmed import preload
from .subject import Subject

NO_COMPILER = f"shuffling addresses needs a C compiler: apt-get install {native.SHIM_PACKAGES}"
SANITIZED = "a sanitizer brings its own malloc, so test a build without one too"
UNSET_LOCAL = (
    "a local variable is read before it is set, on that line or on the way to it; "
    "valgrind --track-origins=yes names it"
)
CALM_RUNS = 5  # Lest a flaky bug of another kind pass for a memory bug.
PATIENCE = 1.0  # Whatever the experiments here find is confirmed afterwards.

# Never variations of a campaign, but the experiments that explain one: see shim/libc/heap.c.
ORDERLY, REVERSED, FILLED = (Setting({"orderly": mode}) for mode in ("rising", "falling", "spoilt"))
STACKS = [Setting({**ORDERLY.options, "stack": byte}) for byte in (0xA5, 0x01)]
STACK_SHIFT = 4112  # Bytes. An unset slot may hold an address on a ported game's stack.
_ORDERLY_WORDS = {
    "rising": "memory zeroed and never reused, at rising addresses",
    "falling": "memory zeroed and never reused, at falling addresses",
    "spoilt": "fresh memory filled with 0x01, and freed memory with 0xfe",
}


class Heap(Check):
    name = "heap"
    differs = "What fresh memory and the stack hold; addresses"
    per_process = True

    def missing(self, game: Game) -> str | None:
        if platform.libc_ver()[0] != "glibc":
            return "it needs glibc's malloc: run it on a glibc system such as Debian"
        return super().missing(game)

    def gaps(self, game: Game) -> dict[str, str]:
        if MAIN in game.sanitized:
            return {"addresses": SANITIZED}
        return super().gaps(game) if native.shim() else {"addresses": NO_COMPILER}

    def controls(self, game: Game) -> dict[str, Setting]:
        return {} if self.gaps(game) else {"addresses": Setting({"shuffle": 0})}

    def vary(self, subject: Subject, rng: Random) -> Setting:
        contents = {"perturb": rng.choice((254, 165, 90, rng.randint(1, 254)))}
        addresses = {"shuffle": rng.randint(1, 9999)}
        stack = {"stack": 255 - contents["perturb"]}
        return Setting(contents if self.gaps(subject.game) else contents | addresses | stack)

    def apply(self, setting: Setting, plan: Plan) -> None:
        gaps = self.gaps(plan.game)
        if "perturb" in setting.options:
            # glibc fills freed blocks with this byte, and new ones with its complement.
            plan.environment["MALLOC_PERTURB_"] = str(int(setting.options["perturb"]))
            # Blocks that come back from the thread cache are not perturbed. But to do without
            # the cache moves blocks too, which some games cannot bear.
            if not super().gaps(plan.game):
                plan.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
            plan.shimmed |= not gaps  # For allocators other than glibc's.
        for name in {"shuffle", "orderly", "moved"} & setting.options.keys():
            if gaps:
                raise Unavailable(gaps["addresses"])
            plan.shimmed = True
            plan.environment[f"DOUBLETAKE_{name.upper()}"] = str(setting.options[name])
        if "stack" in setting.options:
            if gaps:
                raise Unavailable(gaps["addresses"])
            preload(plan, {"stack": setting.options["stack"]})
            plan.environment["DOUBLETAKE_PADDING"] = "-" * STACK_SHIFT  # It lies above the stack.
        elif "orderly" in setting.options:
            preload(plan, {"stack": 0})
        plan.fixed_addresses = "orderly" in setting.options

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(()) if "orderly" in setting.options else super().milder(setting)

    def _can_calm(self, game: Game) -> bool:
        return not self.missing(game) and not self.gaps(game)

    def is_cure(self, judge: Judging, trial: Trial) -> bool:
        calm = trial.with_setting("a", self.name, ORDERLY).with_setting("b", self.name, ORDERLY)
        return self._can_calm(judge.game) and not judge.but(patience=PATIENCE).failure(calm)

    def may_underlie(self, judge: Judging, cause: Cause) -> bool:
        needed, kind = cause.trial.checks, cause.failure.kind
        if kind == "sanitizer":
            return len(needed) > 1  # The other checks only lead there, and may not be needed.
        if kind != "desync" and {self.name, CrossBuild.name} & needed:
            return True
        # A calm heap settles nothing where a build brings its own malloc, or a load moves things.
        if kind == "desync" and not cause.exact and not self.owns(cause.trial):
            if {self.name, CrossBuild.name, SaveLoad.name} & needed:
                return True
        return kind != "hang" and self.is_cure(judge, cause.trial)

    def may_pose_as(self, cause: Cause) -> bool:
        """Live play and a replay leave other things on the stack, however calm the heap is."""
        return cause.trial.replayed

    def _experiments(self, judge: Judging, calm: Trial) -> Iterator[Trial]:
        game = judge.game
        varied = self.name in judge.checks and self._can_calm(game)
        if varied:  # Rules that run on garbage may hang, so the start is compared first.
            yield calm.up_to(0).with_setting("b", self.name, FILLED)
        for name in sorted(n for n in game.sanitized if n and game.target.builds[n].play)[:1]:
            sanitized = calm.with_setting("b", CrossBuild.name, in_build(name))
            yield sanitized.with_setting("b", self.name, Setting())
        for setting in (*STACKS, REVERSED, FILLED) if varied else ():
            yield calm.with_setting("b", self.name, setting)

    def _isolate_in(self, judge: Judging, calm: Trial) -> tuple[Trial, Failure] | None:
        for trial in self._experiments(judge, calm):
            if not (found := judge.failure(trial)):
                continue
            if found.side == "a":
                return None
            if found.kind == "sanitizer":
                return trial.up_to(found.moment.steps), found
            if self.name in trial.b:
                anyway = judge.but(attempts=CALM_RUNS).failure(calm.up_to(found.moment.steps))
                return None if anyway else (trial.up_to(found.moment.steps), found)
        return None

    def isolate(self, judge: Judging, trial: Trial) -> tuple[Trial, Failure] | None:
        judge = judge.but(patience=PATIENCE, pinpoints=True)
        calm = {self.name: ORDERLY} if self._can_calm(judge.game) else {}
        found = self._isolate_in(judge, replace(trial, a=calm, b=calm, replayed=False))
        if not found and SaveLoad.name in trial.b:  # The misuse may only come after a load.
            loading = {**calm, SaveLoad.name: trial.b[SaveLoad.name]}
            found = self._isolate_in(judge, replace(trial, a=loading, b=loading, replayed=False))
        return found

    def owns(self, trial: Trial) -> bool:
        return trial.a.get(self.name) == ORDERLY

    def facet(self, setting: Setting) -> str:
        if setting == FILLED or "perturb" in setting.options:
            return "contents"
        if "stack" in setting.options and "shuffle" not in setting.options:
            return "stack"
        return "" if setting == ORDERLY else "addresses"

    def isolated_as(self, setting: Setting) -> tuple[str, ...]:
        return self.name, self.facet(setting)

    def is_bystander(self, trial: Trial) -> bool:
        return CrossBuild.name in trial.b and self.owns(trial)

    def advice(self, setting: Setting) -> str:
        return UNSET_LOCAL if self.facet(setting) == "stack" else ""

    def describe(self, setting: Setting) -> str:
        parts = ["addresses shuffled"] if "shuffle" in setting.options else []
        if mode := setting.options.get("orderly"):
            parts.append(_ORDERLY_WORDS.get(mode, str(mode)))
        if "stack" in setting.options:
            parts.append(f"the stack filled with 0x{setting.options['stack']:02x}")
        if "perturb" in setting.options:
            parts.append(f"fresh memory filled with 0x{255 - setting.options['perturb']:02x}")
        return "; ".join(parts)
