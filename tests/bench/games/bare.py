"""A game on a plain pty, with no host and no shim: the usual way, by pexpect and pyte."""

import contextlib
import os
import pwd
import shutil
import tempfile
from typing import Iterator

import pexpect
import pyte

from doubletake.model.keys import typing

QUIET_SECONDS = 0.005  # A silence this long is taken for the end of a step.
SCORES = ("/var/games", "/var/lib/games")
_ARROWS = ("Up", "Down", "Right", "Left")
_APPLICATION_CURSOR = 1 << 5  # As pyte numbers that mode.
_BYTES = {
    **{typing(chr(code))[0]: chr(code) for code in range(ord(" "), ord("~") + 1)},
    **{"Enter": "\r", "Esc": "\x1b", "Tab": "\t", "Backspace": "\x7f"},
    **{f"NumPad{digit}": str(digit) for digit in range(10)},
    **{key: f"\x1b[{end}" for key, end in zip(_ARROWS, "ABCD")},
    **{f"F{number}": f"\x1bO{end}" for number, end in enumerate("PQRS", 1)},
    **{f"F{n}": f"\x1b[{code}~" for n, code in enumerate((15, 17, 18, 19, 20, 21, 23, 24), 5)},
}


class Bare:
    def __init__(self, child: pexpect.spawn) -> None:
        self.child, self.screen = child, pyte.Screen(80, 24)
        self._stream = pyte.ByteStream(self.screen)
        child.delaybeforesend = None
        self.settle(0.5)

    def settle(self, quiet: float = QUIET_SECONDS) -> None:
        with contextlib.suppress(pexpect.TIMEOUT, pexpect.EOF):
            for _ in range(1000):  # A game may never fall silent.
                self._stream.feed(self.child.read_nonblocking(1 << 16, quiet))

    def press(self, key: str, quiet: float = QUIET_SECONDS) -> list[str]:
        """Returns the screen."""
        text = _BYTES[key.removeprefix("Ctrl+")]
        if key in _ARROWS and _APPLICATION_CURSOR in self.screen.mode:
            text = text.replace("[", "O")
        self.child.send(chr(ord(text) & 0x1F) if key.startswith("Ctrl+") else text)
        self.settle(quiet)
        return list(self.screen.display)


@contextlib.contextmanager
def started(*command: str) -> Iterator[Bare]:
    """Under bubblewrap, with copies of the scores, so that it changes no file."""
    with tempfile.TemporaryDirectory() as folder:
        words = "--ro-bind / / --dev /dev --proc /proc --tmpfs /tmp --chdir /tmp".split()
        words += ["--unshare-all", "--die-with-parent", "--tmpfs", pwd.getpwuid(os.getuid()).pw_dir]
        for scores in filter(os.path.isdir, SCORES):
            with contextlib.suppress(shutil.Error):  # Other players' saves may be closed to us.
                shutil.copytree(scores, folder + scores)
            words += ["--bind", folder + scores, scores]
        variables = {"HOME": "/tmp", "TERM": "xterm-256color", "PATH": "/usr/bin:/usr/games"}
        variables.update(LANG="C.UTF-8", SDL_VIDEODRIVER="none", SDL_AUDIODRIVER="none")
        # Ctrl+C is for the game alone.
        words = ["--ignore-signal=INT", "bwrap", *words, "env", "--default-signal=INT", *command]
        child = pexpect.spawn("env", words, env=variables)
        with contextlib.closing(child):
            yield Bare(child)
