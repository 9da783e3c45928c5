"""Finds out what a program that has no target file wants: a window, or a terminal of some size."""

import contextlib
import re
from pathlib import Path
from typing import NamedTuple, Sequence

from ..model.game import Game
from ..model.screen import Screen
from ..model.target import Target
from ..support.errors import UserError
from ..support.scratch import Scratch, open_scratch
from ..targets import program
from ..targets.displays import SDL, TERMINAL
from .connect import open_session
from .connection import Stopped
from .launcher import Launcher
from .setup import Setup

# Both were chosen by judgement.
LARGER_TERMINALS = ((100, 40), (200, 60))
LONGEST_REFUSAL = 30  # A first screen with more distinct words is no complaint about its size.
# These words are in SDL's errors, and in those of the engines that pass them on.
_WANTS_WINDOW = re.compile(r"\bSDL|none not available|video (system|device|driver)", re.I)


class _Start(NamedTuple):
    """How a game starts."""

    waits: bool  # For its player.
    said: str  # On a terminal's screen, or as it ended.
    hung: bool = False

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"[^\W\d_]{3,}", self.said))

    def gives_way_to(self, other: "_Start") -> bool:
        """A game that finds its terminal too small says so, in any words, and ends or waits."""
        lost = self.words - other.words
        return other.waits and (not self.waits or 2 * len(lost) > len(self.words))


def _start(target: Target, scratch: Scratch) -> _Start:
    try:
        with scratch.room() as room:
            session = open_session(Launcher(room), Setup(Game(target), 1))
            with contextlib.closing(session):
                session.ask("hello")
                if target.host != TERMINAL:
                    return _Start(True, "")
                return _Start(True, "\n".join(Screen.from_reply(session.ask("screen")).rows()))
    except Stopped as stopped:
        stop = stopped.stop
        return _Start(False, (stop or stopped).log, bool(stop and stop.kind == "hang"))
    except UserError as error:
        return _Start(False, str(error))


def target_for(words: Sequence[str], folder: Path, unconfined: bool = False) -> Target:
    """Tries the program out. One that can do without a window is given a terminal."""
    usual, in_window = (
        program.target_for(words, folder, unconfined, host) for host in (TERMINAL, SDL)
    )
    with open_scratch() as scratch:
        first = _start(usual, scratch)
        if not first.waits:
            if _WANTS_WINDOW.search(first.said) or _start(in_window, scratch).waits:
                return in_window
        if not first.hung and (not first.waits or len(first.words) <= LONGEST_REFUSAL):
            for size in LARGER_TERMINALS:
                larger = program.target_for(words, folder, unconfined, TERMINAL, size)
                if first.gives_way_to(_start(larger, scratch)):
                    return larger
    return usual


def file_for(
    words: Sequence[str], folder: Path, root: Path, unconfined: bool, name: str | None
) -> str:
    """Returns the text of a target file, to lie in `root`, for a command typed in `folder`."""
    found = target_for(words, folder, unconfined)
    return program.text_for(words, folder, root, unconfined, found.host, found.screen.size, name)
