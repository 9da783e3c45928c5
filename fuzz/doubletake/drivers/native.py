"""The host and the shim, which are built from their C source into the cache when first needed."""

import functools
import hashlib
import os
import platform
import shutil
import subprocess
from pathlib import Path

from ..support import cache
from ..support.console import meanwhile
from ..support.errors import UserError
from ..support.text import last_lines
from ..targets.displays import DISPLAYS, own_host
from ..targets.target_file import bundled_source

SHIM_PACKAGES = "gcc libc6-dev make"
HOST_PACKAGES = (
    f"{SHIM_PACKAGES} pkgconf libczmq-dev libcjson-dev libdw-dev libelf-dev libglib2.0-dev"
    " libcapstone-dev"
)
_RULES = ("mk/remote.mk", "mk/shim.mk", "mk/host.mk")
_PASSED_ON = {"PATH", "TMPDIR", "PKG_CONFIG_PATH"}

_SANDBOX_FILES = (
    "host/ported/*.c",
    "host/process/sandbox/*.[ch]",
    "host/support.[ch]",
    "host/filter.h",
    "shim/channel.h",
)


def sandbox_files() -> list[Path]:
    """The C files and headers of the program that confines a ported game."""
    source = bundled_source() / "remote"
    return sorted(path for pattern in _SANDBOX_FILES for path in source.glob(pattern))


def built(goal: str, display: str = "", start: Path | None = None) -> Path:
    """Makes `goal` in a folder of the cache, and returns that folder.

    A host gets only `display`, so that it needs no other display's libraries. `start` is an earlier
    build, whose files need not be made again.
    """
    source, version = bundled_source(), hashlib.sha256()
    for path in (*sorted(source.glob("remote/**/*.[ch]")), *map(source.joinpath, _RULES)):
        version.update(path.read_bytes())

    def make(folder: Path) -> None:
        if start:
            shutil.copytree(start, folder, dirs_exist_ok=True)
        rules = [f"--file={name}" for name in _RULES]
        settings = [f"BUILD={folder}", f"HOST_DISPLAYS={display}"]
        command = ["make", f"-C{source}", f"-j{os.cpu_count()}", *rules, *settings, goal]
        # The user's CC and CFLAGS are meant for the game.
        environment = {name: os.environ[name] for name in os.environ.keys() & _PASSED_ON}
        with meanwhile(f"Compiling doubletake's {goal}, which is needed only once"):
            subprocess.run(command, env=environment, check=True, capture_output=True, text=True)

    return cache.entry(f"{goal}.{platform.machine()}.{version.hexdigest()[:12]}", make)


@functools.cache
def shim() -> Path | None:
    """None if it cannot be built."""
    try:
        return built("shim") / "lib/libdoubletake-shim.so"
    except (OSError, subprocess.CalledProcessError):
        return None


@functools.cache
def host(display: str) -> Path:
    """Returns a host program that has this display."""
    if program := own_host():
        return Path(program).absolute()
    goal, packages = DISPLAYS[display].make_goal, DISPLAYS[display].packages
    try:
        return built(goal, display, start=built("host-objects")) / "bin/doubletake-host"
    except (OSError, subprocess.CalledProcessError) as error:
        said = last_lines(getattr(error, "stderr", str(error)), 4)
        raise UserError(
            "the host for unmodified games cannot be built. Install what it needs: "
            f"sudo apt-get install {HOST_PACKAGES} {packages}\n{said}"
        ) from None
