"""The host's state reader as a program of its own, which lists the values of any compiled game.

remote/host/values/main.c describes the program and what it prints.
"""

import functools
import subprocess
from pathlib import Path

from ..model.target import Target
from ..support.errors import UserError
from . import hosting, native


@functools.cache
def _program() -> Path:
    try:
        return native.built("values") / "bin/doubletake-values"
    except (OSError, subprocess.CalledProcessError):
        raise UserError(
            "the reader of its memory cannot be built. Install what that needs: "
            f"sudo apt-get install {native.HOST_PACKAGES}"
        ) from None


def command(target: Target) -> list[str]:
    """Returns the command, with the target's [state], to which the caller adds a process."""
    return [str(_program()), *hosting.state_options(target.state)]
