"""What fresh memory and the stack hold, and the order of addresses.

A campaign uses the options `perturb`, `shuffle` and `stack`. The option `orderly` replaces the
allocator, and serves the experiments in chance.py. remote/shim/libc/heap.c implements them.
"""

import platform
from dataclasses import replace
from random import Random
from typing import Iterator

from ..drivers import native
from ..model.game import Game
from ..model.target import MAIN
from ..model.trial import Setting, Trial
from ..support.errors import Unavailable
from .base import Check, Effects, Part, broken_parts, gaps
from .plan import Plan
from .played_case import PlayedCase
from .shimmed import preload

NO_COMPILER = f"shuffling addresses needs a C compiler: apt-get install {native.SHIM_PACKAGES}"
SANITIZED = "a sanitizer brings its own malloc, so test a build without one too"
UNSET_LOCAL = (
    "a local variable is read before it is set, on that line or on the way to it; "
    "valgrind --track-origins=yes names it"
)
# An unset local may hold an address on the stack, so the stack is moved too. A page and 16 bytes
# change both the page and the offset in it, and keep the stack's alignment.
STACK_SHIFT = 4096 + 16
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

    def parts(self, game: Game) -> dict[str, Part]:
        if MAIN in game.sanitized:
            return {"addresses": Part(SANITIZED)}
        return {"addresses": Part("" if native.shim() else NO_COMPILER, Setting({"shuffle": 0}))}

    def vary(self, case: PlayedCase, rng: Random) -> Setting:
        contents = {"perturb": rng.choice((254, 165, 90, rng.randint(1, 254)))}
        addresses = {"shuffle": rng.randint(1, 9999)}
        stack = {"stack": 255 - contents["perturb"]}
        return Setting(contents if gaps(self, case.game) else contents | addresses | stack)

    def apply(self, setting: Setting, plan: Plan) -> None:
        options, gap = setting.options, gaps(self, plan.game).get("addresses")
        if gap and options.keys() - {"perturb"}:
            raise Unavailable(gap)
        plan.shimmed |= not gap  # The shim also perturbs allocators other than glibc's.
        if "perturb" in options:
            # glibc fills freed blocks with this byte, and new ones with its complement.
            plan.environment["MALLOC_PERTURB_"] = str(int(options["perturb"]))
            # Blocks that come back from the thread cache are not perturbed. But to do without
            # the cache moves blocks too, which some games cannot bear.
            if not broken_parts(self, plan.game):
                plan.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
        for name in {"shuffle", "orderly", "moved"} & options.keys():
            plan.environment[f"DOUBLETAKE_{name.upper()}"] = str(options[name])
        if "stack" in options:
            preload(plan, {"stack": options["stack"]})
            plan.environment["DOUBLETAKE_PADDING"] = "-" * STACK_SHIFT  # It lies above the stack.
        elif "orderly" in options:
            preload(plan, {"stack": 0})
        plan.fixed_addresses = "orderly" in options

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(()) if "orderly" in setting.options else super().milder(setting)

    def effects(self, setting: Setting) -> Effects:
        options = setting.options
        if options.get("orderly") == "spoilt" or "perturb" in options:
            return Effects("contents")
        if "stack" in options and "shuffle" not in options:
            return Effects("stack", advice=UNSET_LOCAL)
        return Effects("" if options == {"orderly": "rising"} else "addresses")

    def describe(self, setting: Setting) -> str:
        parts = ["addresses shuffled"] if "shuffle" in setting.options else []
        if mode := setting.options.get("orderly"):
            parts.append(_ORDERLY_WORDS.get(mode, str(mode)))
        if "stack" in setting.options:
            parts.append(f"the stack filled with 0x{setting.options['stack']:02x}")
        if "perturb" in setting.options:
            parts.append(f"fresh memory filled with 0x{255 - setting.options['perturb']:02x}")
        return "; ".join(parts)


def with_dirty_heap(game: Game, trial: Trial) -> Trial | None:
    """Returns a trial whose runs differ only in what fresh memory holds, if that can be varied."""
    dirty = {Heap.name: Setting({"perturb": 165})}
    return None if Heap().missing(game) else replace(trial.unvaried(), b=dirty)


def with_zeroed_heap(game: Game, trial: Trial) -> Trial | None:
    """Returns the trial with zeros in all fresh memory, and with its addresses still varied."""
    if Heap().missing(game) or gaps(Heap(), game):
        return None
    trial = trial.with_setting("a", Heap.name, Setting({"orderly": "rising"}))
    return trial.with_setting("b", Heap.name, Setting({"orderly": "falling"}))
