"""A private X server, in which real windows can be typed into and photographed."""

import contextlib
import io
import os
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass

from PIL import Image, ImageGrab

TIMEOUT = 30


@dataclass(frozen=True)
class Desktop:
    display: str

    def xdotool(self, *arguments: object) -> str:
        command = ["xdotool", *map(str, arguments)]
        environment = {**os.environ, "DISPLAY": self.display}
        return subprocess.check_output(command, env=environment, text=True, timeout=TIMEOUT)

    def focus(self, title: str) -> str:
        """Waits for the window with this title, gives it the keyboard, and returns its id."""
        window = self.xdotool("search", "--sync", "--onlyvisible", "--name", f"^{title}$").strip()
        self.xdotool("windowmove", window, 0, 0, "windowfocus", "--sync", window)
        return window

    def press(self, keys: list[str], delay_ms: int = 8) -> None:
        """Within 2 ms, SDL takes a modifier's release and next press for one held key."""
        self.xdotool("key", "--delay", delay_ms, *keys)

    def photograph(self, window: str) -> Image.Image:
        lines = self.xdotool("getwindowgeometry", "--shell", window).split()
        place = {name: int(value) for name, value in (line.split("=") for line in lines)}
        box = (place["X"], place["Y"], place["X"] + place["WIDTH"], place["Y"] + place["HEIGHT"])
        return ImageGrab.grab(box, xdisplay=self.display)


@contextlib.contextmanager
def open_desktop(width: int, height: int) -> Iterator[Desktop]:
    # Xvfb picks a free display, and prints its number once it is ready.
    command = f"Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 {width}x{height}x24".split()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            number = (server.stdout or io.BytesIO()).readline().decode().strip()
            if not number:
                raise RuntimeError("Xvfb did not start")
            yield Desktop(f":{number}")
        finally:
            server.terminate()
