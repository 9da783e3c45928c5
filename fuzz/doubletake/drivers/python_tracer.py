"""Runs inside a Python game as its `sitecustomize`, and logs the lines that run.

python_lines.py copies this file into a tracker's folder, which the launcher puts on PYTHONPATH.
The game's interpreter may not be ours, so nothing of doubletake's is imported here.
"""

import marshal
import mmap
import os
import sys
import threading

TYPE_CHECKING = False  # Importing `typing` would add to every start of the game.
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Any

# These files lie beside this one.
LOG = "coverage"  # remote/shim/coverage.h has its layout.
POINTS = "points"  # The point of each line, by file and line. Without it, SEEN is written.
SEEN = "seen"  # The file of each module that has run.

_HEADER_WORDS, _LENGTH, _POINT_COUNT = 5, 0, 1


class _Log:
    def __init__(self, path: str) -> None:
        with open(path, "r+b") as file:
            memory = memoryview(mmap.mmap(file.fileno(), 0))
        count = memory[: 4 * _HEADER_WORDS].cast("I")[_POINT_COUNT]
        self._words, self.reached = memory[:-count].cast("I"), memory[-count:]

    def add(self, point: int) -> None:
        # Python switches threads only at calls and loops, so these lines need no lock.
        if not self.reached[point]:
            self._words[_HEADER_WORDS + self._words[_LENGTH]] = point + 1
            self.reached[point] = 1
            self._words[_LENGTH] += 1


def _trace(log: _Log, points: "dict[str, dict[int, int]]") -> None:
    by_name: "dict[str, dict[int, int]]" = {}  # As `points`, by the names that code objects have.
    tracers: "dict[int, Any]" = {}  # By the id of a code object. None once all its lines have run.
    kept: "list[CodeType]" = []  # This keeps those ids from being used again.

    def new_tracer(code: "CodeType", lines: "dict[int, int]") -> "Any":
        own = {line for _, _, line in code.co_lines() if line is not None and line in lines}
        pending = {line for line in own if not log.reached[lines[line]]}

        def on_line(frame: "FrameType", event: str, _: object) -> "Any":
            if frame.f_lineno in pending and event == "line":
                pending.discard(frame.f_lineno)
                log.add(lines[frame.f_lineno])
                if not pending:
                    tracers[id(code)] = None
                    frame.f_trace_lines = False
            return on_line

        return on_line if pending else None

    def on_call(frame: "FrameType", _event: str, _: object) -> "Any":
        code = frame.f_code
        try:
            return tracers[id(code)] if by_name[code.co_filename] else None
        except KeyError:
            name = code.co_filename
            if name not in by_name:
                by_name[name] = points.get(os.path.realpath(name), {})
            if by_name[name]:
                kept.append(code)
                tracers[id(code)] = new_tracer(code, by_name[name])
            return tracers.get(id(code))

    threading.settrace(on_call)
    sys.settrace(on_call)


def _list_modules(path: str) -> None:
    def on_event(event: str, arguments: "tuple[Any, ...]") -> None:
        if event == "exec" and os.path.isfile(name := getattr(arguments[0], "co_filename", "")):
            with open(path, "ab") as file:
                file.write(os.fsencode(os.path.realpath(name)) + b"\0")

    sys.addaudithook(on_event)


def _run_hidden_sitecustomize() -> None:
    """The game or the system may have one too, which this file has taken the place of."""
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = this


def _start() -> None:
    folder = os.path.dirname(__file__)
    sys.path.remove(folder)
    _run_hidden_sitecustomize()
    if not hasattr(_start.__code__, "co_lines"):  # It came with Python 3.10.
        return
    if not os.path.exists(os.path.join(folder, POINTS)):
        _list_modules(os.path.join(folder, SEEN))
        return
    with open(os.path.join(folder, POINTS), "rb") as file:
        _trace(_Log(os.path.join(folder, LOG)), marshal.loads(file.read()))


if __name__ == "sitecustomize":
    _start()
