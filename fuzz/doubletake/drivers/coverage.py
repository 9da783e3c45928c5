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
import shutil
import struct
import subprocess
from array import array
from typing import Collection, NamedTuple

import psutil

from ..model.code_map import LINES, CodeMap
from ..model.game import Game
from ..model.target import MAIN
from ..support.errors import UserError
from ..support.family import family_of
from . import points, python_lines, python_tracer
from .connect import open_session
from .connection import Refused, SocketConnection, Stopped
from .launcher import Launcher
from .programs import Program
from .setup import Setup

_HEADER = struct.Struct("=IIIIi")
_MODULE = struct.Struct("=III4096s")
_SITE_BYTES, _ENTRY_BYTES = 8, 4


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
            session.ask("hello")
        if game.target.host:
            pid = tracker.waiter()
        elif isinstance(session.connection, SocketConnection):
            pid = _server(session.connection.process.pid, launcher)
        else:
            return None
        return Program.of(pid) if pid else None


def _find(launcher: Launcher, game: Game) -> CodeMap | None:
    with launcher.scratch.room() as room:
        own = Launcher(room, launcher.timeout_scale)  # This start counts towards no budget.
        tracker = Tracker(own, CodeMap(LINES, 0), ())
        program = _running_program(own, game, tracker)
        if program and program.is_python:
            return python_lines.code_map_of(tracker.path.parent)
    if not program or program.is_interpreter:
        return None
    return points.code_map_of(program.path, program.own_libraries)


def _change_times(found: CodeMap | None) -> list[int]:
    paths = [each.path for each in found.modules or found.files] if found else []
    return [os.stat(path).st_mtime_ns if os.path.exists(path) else 0 for path in paths]


class _Remembered(NamedTuple):
    code_map: CodeMap | None
    change_times: list[int]  # After a rebuild, the old addresses would lie in mid-instruction.


_remembered: dict[object, _Remembered] = {}


def code_map(launcher: Launcher, game: Game) -> CodeMap | None:
    """Returns the points of the game's main build, or None if its coverage cannot be measured."""
    key = game.target.root, game.target.builds[MAIN].play
    last = _remembered.get(key)
    if last and last.change_times == _change_times(last.code_map):
        return last.code_map
    try:
        found = _find(launcher, game)
    except (OSError, subprocess.CalledProcessError, psutil.Error, Stopped, UserError):
        found = None
    found = found if found and found.total else None
    _remembered[key] = _Remembered(found, _change_times(found))
    return found
