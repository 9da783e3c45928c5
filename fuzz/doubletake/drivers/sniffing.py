"""Finds out whether a program that has no target file is a game for a terminal or for SDL2."""

import contextlib
import re
from pathlib import Path
from typing import Sequence

from ..model.game import Game
from ..model.target import SDL, TERMINAL, Target
from ..support.errors import UserError
from ..support.scratch import open_scratch
from ..targets import program
from .connection import Stopped
from .launcher import Launcher
from .session import open_session
from .setup import Setup

# As SDL words its errors, and the engines that pass them on.
_WANTS_WINDOW = re.compile(r"\bSDL|none not available|video (system|device|driver)", re.I)


def _complaint(target: Target) -> str | None:
    """None if the game comes to wait for its player."""
    try:
        with open_scratch() as scratch, scratch.room() as room:
            session = open_session(Launcher(room), Setup(Game(target), 1))
            with contextlib.closing(session):
                session.ask("hello")
    except Stopped as stopped:
        return stopped.stop.log if stopped.stop else stopped.log
    except UserError as error:
        return str(error)
    return None


def target_for(words: Sequence[str], folder: Path, unconfined: bool = False) -> Target:
    """A game that can do without a window is taken for a terminal's."""
    in_terminal, in_window = (
        program.target_for(words, folder, unconfined, host) for host in (TERMINAL, SDL)
    )
    if (complaint := _complaint(in_terminal)) is None:
        return in_terminal
    wants_window = _WANTS_WINDOW.search(complaint) or _complaint(in_window) is None
    return in_window if wants_window else in_terminal
