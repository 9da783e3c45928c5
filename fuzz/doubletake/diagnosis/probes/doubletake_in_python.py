"""Loaded into a Python game. On SIGUSR2 it finds the loop that never ends, and reports it."""

from __future__ import annotations

import json
import os
import signal
import sys
from types import FrameType
from typing import Any

WATCH_SECONDS = 1.0


class Load(Warning):
    """Naming this in PYTHONWARNINGS imports the module, even under `python -S`."""


def _report_path(suffix: str) -> str:
    return os.path.join(os.environ["DOUBLETAKE_STACKS"], f"{os.getpid()}.{suffix}")


def _describe(frame: FrameType, line: int) -> dict[str, Any]:
    code = frame.f_code
    where = {"file": code.co_filename, "path": os.path.abspath(code.co_filename), "line": line}
    return {"function": code.co_name, "function_line": code.co_firstlineno, **where}


def _watch(_signal: int, frame: FrameType | None) -> None:
    lowest: dict[FrameType, int] = {}  # Of each frame that has not returned, innermost first.

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "return":
            lowest.pop(frame, None)
        elif frame in lowest:
            lowest[frame] = min(lowest[frame], frame.f_lineno)
        return trace

    def report(*_: object) -> None:
        with open(_report_path("json"), "w") as file:
            json.dump([_describe(*entry) for entry in lowest.items()], file)
        os._exit(0)

    while frame:
        lowest[frame], frame.f_trace = frame.f_lineno, trace
        frame = frame.f_back
    # A hosted game's clock stands still while it computes.
    for timer, alarm in (signal.ITIMER_REAL, signal.SIGALRM), (signal.ITIMER_PROF, signal.SIGPROF):
        signal.signal(alarm, report)
        signal.setitimer(timer, WATCH_SECONDS)
    sys.settrace(lambda *_: None)


if "DOUBLETAKE_STACKS" in os.environ:
    signal.signal(signal.SIGUSR2, _watch)
    _listening = open(_report_path("listening"), "w")
