"""`repro --watch`: shows the failing run.

A game that shows pixels in real time is played in a window, at its own speed. Any other game, and
one for which no window can be opened, is shown in the terminal, step by step.
"""

import contextlib
import os
import select
import sys
import termios
import time
import tty
from collections import deque
from typing import Any, Iterator, NamedTuple

from PIL import Image

from ..diagnosis import screenshots
from ..diagnosis.locate import Locator
from ..drivers.session import Session
from ..model.bug import Bug
from ..model.capture import Captures
from ..model.moment import Moment
from ..model.outcome import DIFFERENCES
from ..model.script import spell_step
from ..model.ticks import count_ticks
from ..reports import facts, words
from ..reports.terminal import print_labelled, print_screenshot
from ..support.console import console, say
from ..runs.judge import Judge

# These were chosen by judgement, for the viewer's comfort.
SECONDS_PER_STEP = 0.25
SECONDS_PER_TICK = 1 / 60  # For a game that does not tell its time.
NARROWEST_WINDOW = 640
KEPT_PICTURES = 120

_MOVES = {"\x1b[C": 1, "\x1bOC": 1, "l": 1, "\x1b[D": -1, "\x1bOD": -1, "h": -1, "g": -(10**9)}
_HINT = "Left/Right step   Space play/pause   g start   q quit"


# In the terminal.


@contextlib.contextmanager
def _single_keys() -> Iterator[None]:
    saved = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, saved)


def _read_key(seconds: float | None) -> str | None:
    if not select.select([sys.stdin], [], [], seconds)[0]:
        return None
    first = os.read(sys.stdin.fileno(), 1)
    if first == b"\x1b" and select.select([sys.stdin], [], [], 0.05)[0]:
        first += os.read(sys.stdin.fileno(), 2)
    return first.decode(errors="replace") or "q"


def _where(bug: Bug, locator: Locator, moment: Moment) -> str:
    ahead = sum(moment < later <= bug.moment for later in locator.moments)
    if not ahead:
        return "at the failure" if moment == bug.moment else "past the failure"
    return "just before the failure" if ahead == 1 else f"{ahead} steps before the failure"


def _print(bug: Bug, locator: Locator, moment: Moment, sides: str, state: str) -> None:
    shot = screenshots.at(locator, moment)
    spelt = enumerate(map(spell_step, bug.trial.steps), 1)
    steps = [f"[{step}]" if n == moment.steps else step for n, step in spelt]
    lines = [(f"Run {side}", facts.side(bug, side)) for side in sides]
    lines.append(("Keys", " ".join(steps[max(0, moment.steps - 8) :][:16]) or "none"))
    lines += [("Differs", words.difference(found)) for found in shot.differences[:3]]
    if bug.kind not in DIFFERENCES and moment >= bug.moment:
        lines.append(("Stopped", bug.summary))
    console.clear()
    say(f"{bug.id}: {state} {_where(bug, locator, moment)}, after {shot.label}", "bold")
    height = max(5, console.height - print_labelled(lines) - 4)
    print_screenshot(shot, sides, height, locator.game.target.screen.masks)


def _show_in_terminal(bug: Bug, locator: Locator, sides: str) -> None:
    """Starts just before the failure. Without a terminal, it prints only that moment."""
    moments = locator.moments
    index = max(0, sum(moment < bug.moment for moment in moments) - 1)
    if not (sys.stdin.isatty() and console.is_terminal):
        return _print(bug, locator, moments[index], sides, "paused")
    playing, last = False, len(moments) - 1
    with _single_keys(), console.screen():
        while True:
            _print(bug, locator, moments[index], sides, "playing" if playing else "paused")
            say(_HINT, "dim")
            key = _read_key(SECONDS_PER_STEP if playing else None)
            if key in ("q", "Q", "\x1b"):
                return
            index = max(0, min(last, index + (1 if key is None else _MOVES.get(key, 0))))
            if key is not None:
                playing = key == " " and not playing
            playing = playing and index < last


# In a window.


class _Closed(Exception):
    """The user has closed the window."""


class _TimedPicture(NamedTuple):
    tick: int
    seconds: float
    image: Image.Image


class _Viewer:
    """A window that shows pictures as they come, and keeps the last ones to step through."""

    def __init__(self, tkinter: Any, bug: Bug, side: str) -> None:
        self._tkinter, self._root = tkinter, tkinter.Tk()
        self._title = f"doubletake {bug.id}, run {side}"
        self._photo = tkinter.PhotoImage()
        tkinter.Label(image=self._photo, borderwidth=0).pack()
        self._kept: deque[_TimedPicture] = deque(maxlen=KEPT_PICTURES)
        self._failure, self._at = bug.tick, 0
        for key in ("<Escape>", "q"):
            self._root.bind(key, lambda _: self._root.destroy())

    def _draw(self, picture: _TimedPicture) -> None:
        image, where = picture.image, f"tick {picture.tick}"
        if self._failure is not None and picture.tick >= self._failure:
            where += ", the failure" if picture.tick == self._failure else ", past the failure"
        zoom = -(-NARROWEST_WINDOW // image.width)
        image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
        try:
            self._photo.configure(data=b"P6 %d %d 255 " % image.size + image.tobytes())
            self._root.title(f"{self._title}: {where}")
            self._root.update()
        except self._tkinter.TclError:
            raise _Closed from None

    def show(self, picture: _TimedPicture) -> None:
        self._kept.append(picture)
        self._at = len(self._kept) - 1
        self._draw(picture)

    def _go_to(self, index: int, onward: bool = False) -> None:
        self._at = max(0, min(index, len(self._kept) - 1))
        with contextlib.suppress(_Closed):
            self._draw(picture := self._kept[self._at])
            if onward and index + 1 < len(self._kept):
                ms = round(1000 * (self._kept[index + 1].seconds - picture.seconds))
                self._root.after(ms, self._go_to, index + 1, True)

    def stay_open(self) -> None:
        if self._kept:
            self._root.bind("<Left>", lambda _: self._go_to(self._at - 1))
            self._root.bind("<Right>", lambda _: self._go_to(self._at + 1))
            self._root.bind("<space>", lambda _: self._go_to(0, onward=True))
        self._root.mainloop()


def _open_viewer(bug: Bug, side: str) -> _Viewer | None:
    """Returns None, and says why, if no window can be opened."""
    try:
        import tkinter
    except ImportError:
        say("A window needs Tk: sudo apt-get install python3-tk", "yellow")
        return None
    try:
        return _Viewer(tkinter, bug, side)
    except tkinter.TclError as error:
        say(f"No window: {error}.", "yellow")
        return None


def _show_in_window(
    bug: Bug, locator: Locator, side: str, viewer: _Viewer, timed: Captures
) -> None:
    """Plays to just past the failure. Until near it, a picture that comes late is left out."""
    failure = count_ticks(bug.trial.steps) if bug.tick is None else bug.tick
    last, began = failure + screenshots.TICKS_AROUND, None

    def show(session: Session) -> None:
        nonlocal began
        tick = session.ticks
        seconds = timed[tick].ms / 1000 if tick < len(timed) else tick * SECONDS_PER_TICK
        began = began or time.monotonic() - seconds
        early = began + seconds - time.monotonic()
        if early > -SECONDS_PER_TICK or tick >= failure - screenshots.TICKS_AROUND:
            time.sleep(max(0.0, early))
            viewer.show(_TimedPicture(tick, seconds, session.image()))

    with contextlib.suppress(_Closed):
        locator.observe(side, range(last + 1), show)
        say(f"Played run {side} to tick {last}, just past the failure.")
        if sys.stdin.isatty():
            say("In the window: Left and Right step, Space plays again, and Q goes on.", "dim")
            viewer.stay_open()


def run(judge: Judge, bug: Bug, side: str | None) -> None:
    trial = bug.trial
    viewer = _open_viewer(bug, side or "a") if judge.game.shows_moving_pictures else None
    with judge.launcher() as launcher:
        locator = Locator(judge.suited_to(bug.kind), launcher, trial)
        if not viewer:
            return _show_in_terminal(bug, locator, side or ("ab" if bug.side == "b" else "a"))
        if not side or (trial.replayed and not locator.alignment):  # Its playback is not seen.
            side = "a"
        live = locator.recorded or judge.play(launcher, trial, side)
        _show_in_window(bug, locator, side, viewer, live.captures)
