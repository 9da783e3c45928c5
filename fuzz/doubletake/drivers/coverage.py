"""Measures which of a game's code runs, with no rebuild.

    points = code_map(launcher, game)
    tracker = Tracker(launcher, points, known=())
    session = open_session(launcher, Setup(game, seed, coverage=tracker.path))
    ...
    tracker.hits()

The shim sets a one-shot breakpoint on each point that is not known yet, and logs those that are
hit in the tracker's file. remote/shim/coverage.h has the layout of that file. In a Python game,
python_tracer.py writes to it instead.
"""

import contextlib
import os
import platform
import shutil
import struct
import subprocess
from array import array
from dataclasses import replace
from pathlib import Path
from typing import Collection, NamedTuple

import psutil

from ..model.code_map import LINES, CodeMap
from ..model.game import Game
from ..model.step import presses
from ..model.target import MAIN
from ..support.errors import UserError
from ..support.family import family_of
from ..support.process import Process
from ..support.text import clip, last_lines
from . import points, python_lines, python_tracer
from .connect import open_session
from .connection import Refused, SocketConnection, Stopped
from .launcher import Launcher
from .programs import Program
from .setup import Setup

_HEADER = struct.Struct("=IIIIi")
_MODULE = struct.Struct("=III4096s")
_SITE_BYTES, _ENTRY_BYTES = 8, 4

# Why coverage cannot be measured, and the remedy.
_NOT_FOUND = (
    "the game's own process was not found. Make 'play' start the game on this machine, and pass "
    "LD_PRELOAD on to it"
)
_INTERPRETED = (
    "the game runs in {}, and only machine code and Python can be measured. Use that language's "
    "own coverage tool"
)
_UNTRACED = "Python did not load the tracer. Start it without -E, -I and -S"
_NO_CODE = "none of the game's own code was found. Build it with -g, or run it from its source"
_OTHER_MACHINE = "it needs an x86-64 processor. Run a campaign on one to measure it"


class Tracker:
    """Logs each point that is not `known` when it is first reached, by any process that uses it."""

    def __init__(self, launcher: Launcher, code_map: CodeMap, known: Collection[int]) -> None:
        # The sandbox shares the whole folder with the game.
        self.path = launcher.new_folder() / python_tracer.LOG
        if not code_map.modules:
            python_lines.install_tracer(self.path.parent, code_map)
        modules, site_count = [], 0
        for path, first, sites in code_map.modules:
            count = len(sites) // _SITE_BYTES
            modules.append(_MODULE.pack(first, site_count, count, os.fsencode(path)))
            site_count += count
        reached = bytearray(code_map.total)
        for point in known:
            reached[point] = True
        with self.path.open("wb") as file:
            file.write(_HEADER.pack(0, code_map.total, len(modules), site_count, 0))
            file.writelines([*modules, *(module.sites for module in code_map.modules)])
            self._log_start = file.tell()
            file.writelines([bytes(_ENTRY_BYTES * code_map.total), reached])

    def hits(self) -> list[int]:
        """Returns the points that have been logged so far, in the order they were reached."""
        with self.path.open("rb", buffering=0) as file:
            length = _HEADER.unpack(file.read(_HEADER.size))[0]
            file.seek(self._log_start)
            return [entry - 1 for entry in array("I", file.read(_ENTRY_BYTES * length))]

    def waiter(self) -> int:
        """Returns the process that last waited for input under the host, or else 0."""
        with self.path.open("rb") as file:
            return int(_HEADER.unpack(file.read(_HEADER.size))[-1])

    def close(self) -> None:
        """Frees the file before the launcher's scratch folder goes."""
        shutil.rmtree(self.path.parent, ignore_errors=True)


class TrackedLauncher(Launcher):
    """Gives one new tracker to every process that it starts."""

    def __init__(self, launcher: Launcher, code_map: CodeMap) -> None:
        super().__init__(launcher.scratch, launcher.timeout_scale)
        self.tracker = Tracker(launcher, code_map, ())

    def start(
        self,
        setup: Setup,
        command: list[str],
        folder: Path,
        endpoint: str = "",
        stdout: Path | None = None,
    ) -> Process:
        setup = replace(setup, coverage=self.tracker.path)
        return super().start(setup, command, folder, endpoint, stdout)


def _server(pid: int, launcher: Launcher) -> int:
    """Returns the process of a ported game that serves the protocol, or else 0."""
    family = family_of(pid)
    for socket in psutil.net_connections("unix"):
        if socket.pid in family and str(socket.laddr).startswith(str(launcher.scratch.path)):
            return int(socket.pid or 0)
    return 0


def _running_program(launcher: Launcher, game: Game, tracker: Tracker) -> Program | None:
    """Starts the game, since its command may be a script that starts the real program."""
    setup = Setup(game, game.target.fit_seed(1), coverage=tracker.path)
    with contextlib.closing(open_session(launcher, setup)) as session:
        session.begin(setup)  # The script may ask a question first.
        with contextlib.suppress(Refused):
            if game.capabilities:
                session.ask("hello")
            else:  # A game that knows only keys may die of any other request.
                session.apply(presses(game.target.keys.moves[:1]))
        if game.target.host:
            pid = tracker.waiter()
        elif isinstance(session.connection, SocketConnection):
            pid = _server(session.connection.process.pid, launcher)
        else:
            return None
        return Program.of(pid) if pid else None


def _find(launcher: Launcher, game: Game) -> CodeMap | str:
    with launcher.scratch.room() as room:
        own = Launcher(room, launcher.timeout_scale)  # This start counts towards no budget.
        tracker = Tracker(own, CodeMap(LINES, 0), ())
        if not (program := _running_program(own, game, tracker)):
            return _NOT_FOUND
        if program.is_python:
            is_traced = tracker.path.with_name(python_tracer.SEEN).exists()
            return python_lines.code_map_of(tracker.path.parent) if is_traced else _UNTRACED
    if program.is_interpreter:
        return _INTERPRETED.format(program.path.name)
    if platform.machine() != "x86_64":
        return _OTHER_MACHINE
    return points.code_map_of(program.path, program.own_libraries)


def _find_or_explain(launcher: Launcher, game: Game) -> CodeMap | str:
    try:
        found = _find(launcher, game)
    except Stopped:
        return "the game stopped as it started. See what `doubletake doctor` says"
    except subprocess.CalledProcessError as error:
        if isinstance(error.stderr, bytes):  # The program that lists the points gave up.
            said = last_lines(error.stderr.decode(errors="replace"), 1).partition(": ")[2]
            return f"{said or 'its code could not be read'}. Test a build for x86-64"
        return (
            "doubletake's disassembler could not be compiled. Install what it needs: apt-get "
            "install libcapstone-dev libdw-dev libglib2.0-dev libcjson-dev"
        )
    except (OSError, psutil.Error, UserError) as error:
        return clip(str(error).partition("\n")[0].rstrip("."), 300)
    return found if isinstance(found, str) or found.total else _NO_CODE


def _change_times(found: CodeMap | str) -> list[int]:
    paths = [] if isinstance(found, str) else [each.path for each in found.modules or found.files]
    return [os.stat(path).st_mtime_ns if os.path.exists(path) else 0 for path in paths]


class _Remembered(NamedTuple):
    found: CodeMap | str
    layout: str
    change_times: list[int]  # After a rebuild, the old addresses would lie in mid-instruction.


_remembered: dict[object, _Remembered] = {}


def _recall(launcher: Launcher, game: Game) -> _Remembered:
    key = game.target.root, game.target.builds[MAIN].play
    last = _remembered.get(key)
    if not last or last.change_times != _change_times(last.found):
        found = _find_or_explain(launcher, game)
        layout = "" if isinstance(found, str) else found.layout
        last = _remembered[key] = _Remembered(found, layout, _change_times(found))
    return last


def code_map_or_reason(launcher: Launcher, game: Game) -> CodeMap | str:
    """Returns the points of the game's main build, or else why they cannot be measured."""
    return _recall(launcher, game).found


def code_map(launcher: Launcher, game: Game) -> CodeMap | None:
    """Returns None too if a worker's own compiler has numbered them unlike the campaign's."""
    found, layout, _ = _recall(launcher, game)
    return None if isinstance(found, str) or game.code_layout not in ("", layout) else found
