"""What fresh memory holds, and the order of addresses."""

import functools
import hashlib
import platform
import subprocess
from pathlib import Path
from random import Random
from typing import Iterator

from .. import cache
from ..driving.plan import Plan
from ..errors import Unavailable
from ..game import Game
from ..trial import Setting
from .base import Check, Subject

NO_COMPILER = "shuffling addresses needs a C compiler: apt-get install gcc libc6-dev"

# Never variations of a campaign, but the experiments that explain one: see orderly.c.
ORDERLY, REVERSED, FILLED = (Setting({"orderly": mode}) for mode in ("rising", "falling", "spoilt"))
_ORDERLY_WORDS = {
    "rising": "memory zeroed and never reused, at rising addresses",
    "falling": "memory zeroed and never reused, at falling addresses",
    "spoilt": "fresh memory filled with 0x01, and freed memory with 0xfe",
}


@functools.cache
def _allocator(name: str) -> str | None:
    """The library made from the C file of that name, beside this one."""
    source = Path(__file__).with_name(f"{name}.c")

    def compile_into(folder: Path) -> None:
        command = ["cc", "-O2", "-fno-builtin", "-shared", "-fPIC", "-o", f"{folder}/{name}.so"]
        subprocess.run([*command, str(source)], check=True, capture_output=True)

    version = hashlib.sha256(source.read_bytes()).hexdigest()[:12]
    try:
        folder = cache.entry(f"{name}-{platform.machine()}-{version}", compile_into)
    except (OSError, subprocess.CalledProcessError):
        return None
    return str(folder / f"{name}.so")


class Heap(Check):
    name = "heap"
    per_process = True

    def missing(self, game: Game) -> str | None:
        if platform.libc_ver()[0] != "glibc":
            return "it needs glibc's malloc: run it on a glibc system such as Debian"
        return super().missing(game)

    def gaps(self, game: Game) -> dict[str, str]:
        return {} if _allocator("shuffle") else {"addresses": NO_COMPILER}

    def vary(self, subject: Subject, rng: Random) -> Setting:
        options = {"perturb": rng.choice((254, 165, 90, rng.randint(1, 254)))}
        if _allocator("shuffle"):
            options["shuffle"] = rng.randint(1, 9999)
        return Setting(options)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "perturb" in setting.options:
            # glibc fills freed blocks with this byte, and new ones with its complement.
            plan.environment["MALLOC_PERTURB_"] = str(int(setting.options["perturb"]))
            # Blocks that come back from the thread cache are not perturbed.
            plan.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
        for name in {"shuffle", "orderly"} & setting.options.keys():
            if not (library := _allocator(name)):
                raise Unavailable(NO_COMPILER)
            plan.preload.append(library)
        if "orderly" in setting.options:
            plan.environment["DOUBLETAKE_ORDERLY"] = str(setting.options["orderly"])
        if "shuffle" in setting.options:
            plan.environment["DOUBLETAKE_SHUFFLE"] = str(int(setting.options["shuffle"]))

    def describe(self, setting: Setting) -> str:
        if mode := setting.options.get("orderly"):
            return _ORDERLY_WORDS.get(mode, str(mode))
        parts = ["addresses shuffled"] if "shuffle" in setting.options else []
        if "perturb" in setting.options:
            parts.append(f"fresh memory filled with 0x{255 - setting.options['perturb']:02x}")
        return "; ".join(parts)

    def milder(self, setting: Setting) -> Iterator[Setting]:
        return iter(()) if "orderly" in setting.options else super().milder(setting)

    def facet(self, setting: Setting) -> str:
        if setting == FILLED or "perturb" in setting.options:
            return "contents"
        return "" if setting == ORDERLY else "addresses"
