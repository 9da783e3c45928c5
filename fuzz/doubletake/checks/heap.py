"""What fresh memory holds, and the order of addresses."""

import functools
import hashlib
import platform
import subprocess
from pathlib import Path
from random import Random

from .. import cache
from ..driving.plan import Plan
from ..errors import Unavailable
from ..game import Game
from ..trial import Setting
from .base import Check, Subject

SHUFFLER_SOURCE = Path(__file__).with_name("shuffle.c")
NO_COMPILER = "shuffling addresses needs a C compiler: apt-get install gcc libc6-dev"

# glibc fills new blocks with the complement of `perturb`, and freed ones with `perturb` itself.
ZEROED = Setting({"perturb": 255})
HOSTILE = Setting({"perturb": 254, "shuffle": 1})


@functools.cache
def _shuffler() -> str | None:
    def compile_into(folder: Path) -> None:
        command = [
            "cc",
            "-O2",
            "-fno-builtin",
            "-shared",
            "-fPIC",
            "-o",
            str(folder / "shuffle.so"),
        ]
        subprocess.run([*command, str(SHUFFLER_SOURCE)], check=True, capture_output=True)

    version = hashlib.sha256(SHUFFLER_SOURCE.read_bytes()).hexdigest()[:12]
    try:
        folder = cache.entry(f"shuffle-{platform.machine()}-{version}", compile_into)
    except (OSError, subprocess.CalledProcessError):
        return None
    return str(folder / "shuffle.so")


class Heap(Check):
    name = "heap"
    per_process = True

    def missing(self, game: Game) -> str | None:
        if platform.libc_ver()[0] != "glibc":
            return "it needs glibc's malloc: run it on a glibc system such as Debian"
        return super().missing(game)

    def gaps(self, game: Game) -> dict[str, str]:
        return {} if _shuffler() else {"addresses": NO_COMPILER}

    def vary(self, subject: Subject, rng: Random) -> Setting:
        options = {"perturb": rng.choice((254, 165, 90, rng.randint(1, 254)))}
        return Setting({**options, "shuffle": rng.randint(1, 9999)} if _shuffler() else options)

    def apply(self, setting: Setting, plan: Plan) -> None:
        if "perturb" in setting.options:
            plan.environment["MALLOC_PERTURB_"] = str(int(setting.options["perturb"]))
            # Blocks that come back from the thread cache are not perturbed.
            plan.environment["GLIBC_TUNABLES"] = "glibc.malloc.tcache_count=0"
        if "shuffle" in setting.options:
            if not (library := _shuffler()):
                raise Unavailable(NO_COMPILER)
            plan.preload.append(library)
            plan.environment["DOUBLETAKE_SHUFFLE"] = str(int(setting.options["shuffle"]))

    def describe(self, setting: Setting) -> str:
        parts = ["addresses shuffled"] if "shuffle" in setting.options else []
        if "perturb" in setting.options:
            parts.append(f"fresh memory filled with 0x{255 - setting.options['perturb']:02x}")
        return "; ".join(parts)
