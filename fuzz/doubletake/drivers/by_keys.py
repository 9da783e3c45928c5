"""Adapters that press a game's own keys to do what a ported game does on request."""

import shutil
from pathlib import Path

from ..model.step import LOOK, Hold, Steps, presses
from ..support import files
from . import hosting
from .connection import Refused
from .session import Session

NO_FILE = "the 'save' keys wrote no file, as happens at a prompt or after the game's end"
# A new game may begin a tick later after an earlier one. The other run must be able to catch up.
TICKS_AFTER_EARLIER_GAME = 2


def save(session: Session, path: Path) -> None:
    """Makes `path` a folder with the files that the 'save' keys write. They may end the game."""
    shutil.rmtree(path, ignore_errors=True)
    folder = session.connection.folder
    with (
        files.copying_changes(hosting.home_beside(folder), path / hosting.IN_HOME),
        files.copying_changes(hosting.changes_beside(folder), path / hosting.ELSEWHERE),
    ):
        # The host may answer a game's last key, and only then end. One more request tells.
        if not (session.survives(presses(session.target.keys.save)) and session.survives([LOOK])):
            session.close()
    if not path.exists():
        raise Refused(NO_FILE)


def load(session: Session, path: Path) -> None:
    """Copies the save into the home. `Setup.save` has put its other files in place already."""
    if (in_home := path / hosting.IN_HOME).exists():
        shutil.copytree(in_home, hosting.home_beside(session.connection.folder), dirs_exist_ok=True)
    session.apply(presses(session.target.keys.load))


def new_game(session: Session, earlier: Steps) -> None:
    """Plays the `earlier` steps, if there are any, and then presses the 'new_game' keys."""
    if earlier:
        session.apply(earlier)
        session.idle(1)
    session.apply(presses(session.target.keys.new_game))
    if earlier and session.game.traits.clock_runs:
        session.apply([Hold((), TICKS_AFTER_EARLIER_GAME)])
