"""Shows a game's pictures in a window, with Tk."""

import contextlib
import time
from collections import deque
from typing import Any, Callable, NamedTuple

from PIL import Image

from ...support.console import say

# These were chosen by judgement, for the viewer's comfort.
NARROWEST_WINDOW = 640
KEPT_PICTURES = 120
POLL_SECONDS = 0.01


class Closed(Exception):
    """The user has closed the window."""


class Window:
    def __init__(self, tkinter: Any) -> None:
        self._tkinter, self.root = tkinter, tkinter.Tk()
        self._photo = tkinter.PhotoImage()
        self.root.resizable(False, False)
        tkinter.Label(image=self._photo, borderwidth=0, padx=0, pady=0).pack()
        self.zoom = 1

    def draw(self, image: Image.Image, title: str) -> None:
        self.zoom = zoom = -(-NARROWEST_WINDOW // max(image.size))
        image = image.resize((image.width * zoom, image.height * zoom), Image.Resampling.NEAREST)
        with contextlib.suppress(self._tkinter.TclError):  # `update` reports that.
            self._photo.configure(data=b"P6 %d %d 255 " % image.size + image.tobytes())
            self.root.title(title)
        self.update()

    def update(self) -> None:
        """Handles the events that have come. It raises Closed once the window is gone."""
        try:
            self.root.update()
            self.root.winfo_exists()
        except self._tkinter.TclError:
            raise Closed from None

    def close(self) -> None:
        with contextlib.suppress(self._tkinter.TclError):
            self.root.destroy()


def open_window() -> Window | None:
    """Returns None, and says why, if no window can be opened."""
    try:
        import tkinter
    except ImportError:
        say("A window needs Tk: sudo apt-get install python3-tk", "yellow")
        return None
    try:
        return Window(tkinter)
    except tkinter.TclError as error:
        say(f"No window: {error}.", "yellow")
        return None


class Frame(NamedTuple):
    title: str
    seconds: float
    image: Image.Image


class Viewer:
    """Shows frames as they come, and keeps the last ones to step through."""

    def __init__(self, window: Window) -> None:
        self._window, self._at = window, 0
        self._kept: deque[Frame] = deque(maxlen=KEPT_PICTURES)
        self._on(window.close, "<Escape>", "q")

    def _on(self, act: Callable[[], None], *keys: str) -> None:
        for key in keys:
            self._window.root.bind(key, lambda _: act())

    def show(self, frame: Frame) -> None:
        self._kept.append(frame)
        self._at = len(self._kept) - 1
        self._window.draw(frame.image, frame.title)

    def _go_to(self, index: int, onward: bool = False) -> None:
        self._at = max(0, min(index, len(self._kept) - 1))
        frame = self._kept[self._at]
        with contextlib.suppress(Closed):
            self._window.draw(frame.image, frame.title)
            if onward and index + 1 < len(self._kept):
                ms = round(1000 * (self._kept[index + 1].seconds - frame.seconds))
                self._window.root.after(ms, self._go_to, index + 1, True)

    def stay_open(self) -> None:
        say(
            "In the window: Left and Right step, Space plays the end again, and Q closes it.", "dim"
        )
        if self._kept:
            self._on(lambda: self._go_to(self._at - 1), "<Left>")
            self._on(lambda: self._go_to(self._at + 1), "<Right>")
            self._on(lambda: self._go_to(0, onward=True), "<space>")
        with contextlib.suppress(Closed):
            while True:  # Tk's own loop would not notice Ctrl+C.
                self._window.update()
                time.sleep(POLL_SECONDS)
