"""Runs the real comedown on a pseudo-terminal, and in a window on a private X server."""

import contextlib
import fcntl
import json
import os
import pty
import select
import shutil
import signal
import struct
import subprocess
import termios
import time

import pyte
import pytest
import support
from desktop import TIMEOUT, open_desktop


def until(condition, pause=lambda: time.sleep(0.01)):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        pause()
    return result


class Terminal:
    """A program on a pseudo-terminal, and what an emulator makes of its output."""

    def __init__(self, game, command, size, env):
        self.master, self.slave = pty.openpty()
        self.screen = pyte.Screen(*size)
        self.stream, self.output = pyte.ByteStream(self.screen), b""
        self.resize(*size)
        self.first_modes = self.modes()
        self.process = game.spawn(
            ["setsid", "--ctty", *command],
            {"TERM": "xterm-256color", **env},
            **dict.fromkeys(["stdin", "stdout", "stderr"], self.slave),
        )

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def modes(self):
        return termios.tcgetattr(self.slave)

    def read(self, seconds=0.01):
        if ready := select.select([self.master], [], [], seconds)[0]:
            chunk = os.read(self.master, 1 << 16)
            self.output += chunk
            self.stream.feed(chunk)
        return ready

    def type(self, keys):
        os.write(self.master, keys.encode())

    def until(self, condition):
        return until(condition, self.read)

    def shows(self, text):
        return any(text in line for line in self.screen.display)

    def see(self, text):
        self.until(lambda: self.shows(text))

    def see_game(self):
        self.see("Esc Menu")  # the last words of a frame, so the rest has come

    def finish(self):
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def hang_up(self):
        os.close(self.master)
        self.master = os.open(os.devnull, os.O_RDONLY)

    def close(self):
        os.close(self.master)
        os.close(self.slave)


class Game:
    """Every start plays the same world, and records to a new `replay`."""

    until = staticmethod(until)

    def __init__(self, folder, cleanup):
        self.folder, self.cleanup, self.starts = folder, cleanup, 0

    def command(self, *args):
        self.starts += 1
        self.replay = self.folder / f"{self.starts}.replay"
        program = support.BUILD / "comedown"
        return [str(word) for word in (program, "--seed", 7, "--replay-file", self.replay, *args)]

    def spawn(self, command, env=None, **streams):
        env = {"PATH": os.environ["PATH"], "XDG_STATE_HOME": str(self.folder), **(env or {})}
        process = subprocess.Popen(command, env=env, cwd=self.folder, **streams)
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.send_signal, signal.SIGKILL)
        return process

    def run_in_terminal(self, command, size=(80, 24), **env):
        return self.cleanup.enter_context(contextlib.closing(Terminal(self, command, size, env)))

    def terminal(self, *args, **settings):
        return self.run_in_terminal(self.command("--backend", "terminal", *args), **settings)

    def lines(self):
        text = self.replay.read_text() if self.replay.exists() else ""
        return [json.loads(line) for line in text.split("\n")[:-1]]

    def notes(self):
        return [line["note"] for line in self.lines() if "note" in line]

    def keys(self):
        return [note["key"] for note in self.notes()]


@pytest.fixture
def game(tmp_path):
    support.make("all")
    with contextlib.ExitStack() as cleanup:
        yield Game(tmp_path, cleanup)


@pytest.fixture(scope="session")
def desktop():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    with open_desktop(1400, 1000) as desktop:
        yield desktop


@pytest.fixture
def open_window(game, desktop):
    def open_window(*args):
        # Without a graphics card, OpenGL would only be a slower way to draw in software.
        env = {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        process = game.spawn(game.command(*args), {"DISPLAY": desktop.display, **env})
        return process, desktop.focus("comedown")

    return open_window
