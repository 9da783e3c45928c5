"""The displays that a target file's `host` key can name.

A display is the part of the host that a game shows itself on: see remote/host/display/display.h.
This table holds only what must be known before a game runs. The host's `hello` says the rest.
"""

import os
from dataclasses import dataclass

# It names a host program to run in place of ours. That one may have displays that this table lacks.
HOST_VARIABLE = "DOUBLETAKE_HOST"


@dataclass(frozen=True)
class Display:
    make_goal: str  # It builds the host with this display, and the shim that goes with it.
    packages: str  # What that needs from Debian, beyond what every host does.
    template: str  # The target file that a program gets if it has none.
    quit_keys: tuple[str, ...] = ()  # They end most games on this display.


TERMINAL, SDL = "terminal", "sdl"
DISPLAYS = {
    TERMINAL: Display("host", "libvterm-dev", "program.toml"),
    SDL: Display("sdl-host", "libsdl2-dev libxxhash-dev", "program-sdl.toml", ("Alt+F4",)),
}


def own_host() -> str:
    """Returns the path of the host program that the user has named, or ""."""
    return os.environ.get(HOST_VARIABLE, "")
