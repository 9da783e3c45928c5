"""Runs the real comedown on a pseudo-terminal, and in a window on a private X server."""

import contextlib
import ctypes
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
from pathlib import Path

import psutil
import pyte
import pytest
from desktop import TIMEOUT, open_desktop

import support

# Without a graphics card, OpenGL would only be a slower way to draw in software.
SOFTWARE = {"SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}


def until(condition, wait=os.sched_yield):
    """Tries `condition` after each `wait`, which blocks if there is an event to wait for."""
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        wait()
    return result


def readable(*descriptors, seconds=TIMEOUT):
    return select.select(descriptors, [], [], seconds)[0]


@contextlib.contextmanager
def watch_writes(folder):
    """Gives a function that waits until a file in the folder has been written to."""
    libc, in_modify = ctypes.CDLL(None), 2
    with open(libc.inotify_init1(os.O_CLOEXEC), "rb", buffering=0) as events:
        assert libc.inotify_add_watch(events.fileno(), bytes(folder), in_modify) >= 0
        yield lambda: readable(events) and events.read(1 << 16)


def times_slept(process):
    return psutil.Process(process.pid).num_ctx_switches().voluntary


def waits_forever(process):
    """Whether it is in a poll with no timeout, which only input or a signal can end."""
    number, *arguments = Path(f"/proc/{process.pid}/syscall").read_text().split()
    poll, ppoll = {"x86_64": ("7", "271")}.get(os.uname().machine, (None, "73"))
    if number == poll:
        return arguments[2].endswith("ffffffff")
    return number == ppoll and arguments[2] == "0x0"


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

    def read(self, seconds=TIMEOUT):
        if ready := readable(self.master, seconds=seconds):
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
        with open(os.pidfd_open(self.process.pid)) as ended:
            until(lambda: ended in readable(ended, self.master), lambda: self.read(0))
        while self.read(0):
            pass
        return self.process.wait()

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

    def window(self, desktop, *args):
        process = self.spawn(self.command(*args), {"DISPLAY": desktop.display, **SOFTWARE})
        return process, desktop.focus("comedown")

    def await_keys(self, count):
        """Waits until the game has recorded that many keys, and returns them."""
        with watch_writes(self.folder) as written:
            until(lambda: len(self.keys()) >= count, written)
        return self.keys()

    def await_rest(self, process, desktop):
        """Waits until only the player can wake a window's game."""

        def rests():
            before = times_slept(process)
            if not waits_forever(process):
                return False
            desktop.xdotool("getmouselocation")  # if it awaited the server, it has its answer now
            return waits_forever(process) and times_slept(process) == before

        until(rests)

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
