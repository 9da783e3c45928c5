"""`watch`: plays one route from the game's start, in a window or in the terminal."""

import contextlib
import functools
import sys

from ...drivers.connect import open_session
from ...drivers.connection import Stopped
from ...drivers.launcher import Launcher
from ...drivers.session import Session
from ...drivers.setup import Setup
from ...model.game import Game
from ...model.playthrough import Playthrough
from ...model.step import Hold, Step
from ...model.ticks import SECONDS_PER_FRAME
from ...support.console import console, say
from .browser import HINT, browse
from .pace import Pace
from .painter import Picture, open_painter, picture_of, print_picture
from .playing import KEY_SECONDS
from .window import Closed, Frame, Viewer, Window, open_window

KEPT_SCREENS = 200  # To step back any further, the route is played again. Chosen by judgement.


def _seconds_of(step: Step) -> float:
    if isinstance(step, Hold):
        return step.ticks * SECONDS_PER_FRAME
    return step.pace.frames * step.pace.ms / 1000 if step.pace else KEY_SECONDS


class _Playhead:
    """Takes a game to any step of its route. The game may end sooner, as in another build."""

    def __init__(self, launcher: Launcher, game: Game, route: Playthrough) -> None:
        self.steps = route.steps
        self.stopped: Stopped | None = None
        self._launcher, self._setup = launcher, Setup(game, route.seed, route.cheat)
        self._session: Session | None = None
        self._taken, self._last = 0, len(route.steps)  # No later step has a picture.

    def close(self) -> None:
        if self._session:
            self._session.close()

    def go_to(self, count: int) -> Session:
        if not self._session or self._session.connection.gone or count < self._taken:
            self.close()
            self._session, self._taken = open_session(self._launcher, self._setup), 0
            self._session.begin(self._setup)
        steps, self._taken = self.steps[self._taken : count], count
        if steps:
            self._session.apply(steps)
        return self._session

    def picture(self, count: int) -> Picture:
        """After the game's end, it gives the last that there was."""
        try:
            return picture_of(self.go_to(min(count, self._last)))
        except Stopped as stopped:
            self.stopped = stopped
        picture = Picture([])
        with contextlib.suppress(Stopped):
            for taken in range(count + 1):
                picture, self._last = picture_of(self.go_to(taken)), taken
        return picture


def _in_terminal(playhead: _Playhead, start: int, speed: float) -> None:
    picture, steps = functools.lru_cache(KEPT_SCREENS)(playhead.picture), playhead.steps
    with open_painter() as painter:

        def show(index: int, state: str) -> None:
            status = f"{state}, step {index:,} of {len(steps):,}  {HINT}"
            painter.paint(picture(index), status, insists=index == start or state == "paused")

        browse(show, len(steps), start, lambda n: _seconds_of(steps[n]), speed, playing=True)


def _in_window(playhead: _Playhead, window: Window, name: str, start: int, speed: float) -> None:
    viewer, pace, steps, taken = Viewer(window), Pace(), playhead.steps, start

    def show(session: Session, is_last: bool = False) -> None:
        seconds = session.seconds if session.game.real_time else taken * KEY_SECONDS
        if pace.wait_for(seconds / speed) or is_last:
            title = f"doubletake watch: {name}, step {taken:,} of {len(steps):,}"
            viewer.show(Frame(title, seconds, session.image()))

    try:
        session = playhead.go_to(start)
        session.watch(range(sys.maxsize), show)
        for taken in range(start + 1, len(steps) + 1):
            show(playhead.go_to(taken), is_last=taken == len(steps))
    except Stopped as stopped:
        playhead.stopped = stopped
    else:
        session.watch((), show)
    if sys.stdin.isatty():
        viewer.stay_open()


def show(
    launcher: Launcher, game: Game, route: Playthrough, name: str, start: int, speed: float
) -> None:
    """Without a terminal, it ends by printing the last screen."""
    has_terminal = sys.stdin.isatty() and console.is_terminal
    with contextlib.closing(_Playhead(launcher, game, route)) as playhead:
        if window := open_window() if game.can("pixels") else None:
            try:
                _in_window(playhead, window, name, start, speed)
            except Closed:
                return
            window.close()
        elif has_terminal:
            _in_terminal(playhead, start, speed)
        if not has_terminal:
            print_picture(playhead.picture(len(route.steps)))
        if playhead.stopped:
            stop = playhead.stopped.stop
            say(f"The game failed on this route: {stop.summary}" if stop else "The game has ended.")
