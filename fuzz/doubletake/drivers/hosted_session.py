"""Sessions of unmodified games. What a ported game does on request, these do by their keys."""

import shutil
from dataclasses import replace
from pathlib import Path

from ..model.film import IDLE_TICKS, Film
from ..model.game import Game
from ..model.step import Hold, presses
from ..model.target import Keys
from ..support import files
from . import films, hosting, watching
from .connection import Connection, Refused, SocketConnection, Stopped
from .session import ScriptedSession, Session, TickSession
from .setup import Setup
from .watching import ELSEWHERE, IN_HOME

NO_FILE = "the 'save' keys wrote no file, as happens at a prompt or after the game's end"
# A new game may begin a tick later after an earlier one. The other run must be able to catch up.
TICKS_AFTER_EARLIER_GAME = 2


class HostedSession(ScriptedSession):
    """What a game in a terminal and one in a window have in common."""

    def __init__(self, connection: Connection, game: Game, lane: int = 0) -> None:
        super().__init__(connection, game, lane)
        self._folder = connection.recording.parent

    def _has_exited(self) -> bool:
        """The host may answer a game's last key, and only then end."""
        try:
            self.checkpoint()
        except Stopped as stopped:
            if stopped.stop:
                raise
            return True
        return False

    def save(self, path: Path) -> None:
        """`path` becomes a folder, with the files that the keys write. They may end the game."""
        shutil.rmtree(path, ignore_errors=True)
        with (
            files.copying_changes(hosting.home_beside(self._folder), path / IN_HOME),
            files.copying_changes(watching.changes_beside(self._folder), path / ELSEWHERE),
        ):
            if not self.survives(presses(self.target.keys.save)) or self._has_exited():
                self.close()
        if not path.exists():
            raise Refused(NO_FILE)

    def load(self, path: Path) -> None:
        """Files outside the home are there already: see `Setup.save`."""
        if (path / IN_HOME).exists():
            shutil.copytree(path / IN_HOME, hosting.home_beside(self._folder), dirs_exist_ok=True)
        self.apply(presses(self.target.keys.load))

    def _flush(self) -> None:
        """The host has the game write out what it holds back, and then ends it."""
        if self.game.records and isinstance(self.connection, SocketConnection):
            self.connection.process.ask_to_end()

    def quit(self) -> bool:
        has_quit = super().quit()
        if not (self.target.keys.quit or self.connection.gone):
            self._flush()
        return has_quit

    def film(self) -> Film:
        return films.read(self._folder)

    def left_out(self) -> dict[str, str]:
        ignored = dict.fromkeys(self.target.state.ignore, "the target file ignores it")
        return {**films.left_out(self._folder), **ignored}


class TerminalSession(HostedSession):
    def begin(self, setup: Setup, record: Path | None = None) -> None:
        self._watches, self._screens = setup.view_radius is not None, setup.screens
        if self.target.keys.start and not setup.resumes:
            self.apply(presses(self.target.keys.start))


class WindowSession(HostedSession, TickSession):
    def __init__(self, connection: Connection, game: Game, lane: int = 0) -> None:
        super().__init__(connection, game, lane)
        self._plays_back = False
        self._last_played: int | None = None  # The frame after which it was told to quit.
        self._skipped = 0  # Of `ticks`, those that an earlier process ran.

    def begin(self, setup: Setup, record: Path | None = None) -> None:
        self._plays_back = bool(setup.playback)
        if size := self.target.screen.window:
            setup = replace(setup, window={"width": size[0], "height": size[1], **setup.window})
        if self.game.can("window"):
            self.ask("window", **setup.window)
        if self._plays_back or setup.resumes:
            return
        self.apply([*presses(self.target.keys.start), *setup.earlier])
        self.idle(1 if setup.earlier else 0)
        self.apply(presses(self.target.keys.new_game))
        if setup.earlier and self.game.traits.clock_runs:
            self.apply([Hold((), TICKS_AFTER_EARLIER_GAME)])

    def follow(self, earlier: Session) -> None:
        own = self.ticks + 1  # Taking over the held controls takes a tick.
        super().follow(earlier)
        self._skipped = self.ticks - own

    def _wind_down(self) -> Keys:
        self.idle(IDLE_TICKS if self.game.records else 1)
        self._last_played = self.ticks - self._skipped
        return () if self._plays_back else self.target.keys.quit

    def film(self) -> Film:
        end = None if self._last_played is None else self._last_played + 1
        return super().film()[:end]
