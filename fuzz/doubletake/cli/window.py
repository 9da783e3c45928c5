"""`repro --watch` for a game that shows pixels: plays the run in a window, at its own speed."""

import contextlib
import sys
import time
from collections import deque
from typing import Any, NamedTuple

from PIL import Image

from ..diagnosis import footage
from ..diagnosis.locate import Locator
from ..diagnosis.pictures import TICKS_AFTER
from ..drivers.session import Session, TickSession
from ..model.bug import Bug
from ..model.ticks import count_ticks
from ..support.console import say
from ..trials.judge import Judge

FRAME_SECONDS = 1 / 60  # Of a game that does not tell its time.
NARROWEST = 640
KEPT_FRAMES = 120


class _Closed(Exception):
    """By the user."""


class _Frame(NamedTuple):
    tick: int
    seconds: float
    image: Image.Image


class Window:
    def __init__(self, tkinter: Any, bug: Bug, side: str) -> None:
        self._tkinter, self._root = tkinter, tkinter.Tk()
        self._title = f"doubletake {bug.id}, run {side}"
        self._photo = tkinter.PhotoImage()
        tkinter.Label(image=self._photo, borderwidth=0).pack()
        self._kept: deque[_Frame] = deque(maxlen=KEPT_FRAMES)
        self._failure, self._at = bug.tick, 0
        for key in ("<Escape>", "q"):
            self._root.bind(key, lambda _: self._root.destroy())

    def _draw(self, frame: _Frame) -> None:
        image, words = frame.image, f"tick {frame.tick}"
        if self._failure is not None and frame.tick >= self._failure:
            words += ", the failure" if frame.tick == self._failure else ", past the failure"
        zoom = -(-NARROWEST // image.width)
        image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
        try:
            self._photo.configure(data=b"P6 %d %d 255 " % image.size + image.tobytes())
            self._root.title(f"{self._title}: {words}")
            self._root.update()
        except self._tkinter.TclError:
            raise _Closed from None

    def show(self, frame: _Frame) -> None:
        self._kept.append(frame)
        self._at = len(self._kept) - 1
        self._draw(frame)

    def _go_to(self, index: int, onward: bool = False) -> None:
        self._at = max(0, min(index, len(self._kept) - 1))
        with contextlib.suppress(_Closed):
            self._draw(frame := self._kept[self._at])
            if onward and index + 1 < len(self._kept):
                ms = round(1000 * (self._kept[index + 1].seconds - frame.seconds))
                self._root.after(ms, self._go_to, index + 1, True)

    def stay(self) -> None:
        if self._kept:
            self._root.bind("<Left>", lambda _: self._go_to(self._at - 1))
            self._root.bind("<Right>", lambda _: self._go_to(self._at + 1))
            self._root.bind("<space>", lambda _: self._go_to(0, onward=True))
        self._root.mainloop()


def open_window(bug: Bug, side: str) -> Window | None:
    """None, and says why, if there can be none."""
    try:
        import tkinter
    except ImportError:
        say("A window needs Tk: sudo apt-get install python3-tk", "yellow")
        return None
    try:
        return Window(tkinter, bug, side)
    except tkinter.TclError as error:
        say(f"No window: {error}.", "yellow")
        return None


def play(judge: Judge, bug: Bug, side: str, window: Window) -> None:
    """Stops just past the failure. Until near it, a frame that comes too late is left out."""
    game, trial = judge.game, bug.trial
    last = (count_ticks(trial.steps) if bug.tick is None else bug.tick) + TICKS_AFTER
    with judge.launcher() as launcher, contextlib.suppress(_Closed):
        locator = Locator(judge, launcher, trial)
        side = "a" if trial.replayed and not locator.alignment else side
        film = judge.play(launcher, trial, "a" if trial.replayed else side).film
        began: list[float] = []

        def show(session: Session) -> None:
            assert isinstance(session, TickSession)
            tick = session.ticks
            seconds = film[tick].ms / 1000 if tick < len(film) else tick * FRAME_SECONDS
            began[:] = began or [time.monotonic() - seconds]
            early = began[0] + seconds - time.monotonic()
            if early > -FRAME_SECONDS or tick >= last - 2 * TICKS_AFTER:
                time.sleep(max(0.0, early))
                window.show(_Frame(tick, seconds, session.image()))

        if trial.replayed and side == "b":
            locator.twins(range(last + 1), show)
        else:
            footage.of_run(game, launcher, trial, side, range(last + 1), show)
        say(f"Played run {side} to tick {last}, just past the failure.")
        if sys.stdin.isatty():
            say("In the window: Left and Right step, Space plays again, and Q goes on.", "dim")
            window.stay()
