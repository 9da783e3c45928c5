"""Runs inside a game in Python. On SIGUSR2 it finds the loop that never ends, and tells its stack.

It traces the functions that are running for a while. Those that return meanwhile are only called
by the loop. In each of the others it notes the lowest line that runs, which is a loop's head.
"""

from __future__ import annotations

import functools
import os
import signal
import sys
from types import FrameType
from typing import Any

from .shared import fair_waits, tell

WATCH_SECONDS = 1.0  # Enough for a slow loop to come round. Chosen by judgement.


def describe(frame: FrameType, line: int) -> dict[str, Any]:
    code = frame.f_code
    where = {"file": code.co_filename, "path": os.path.abspath(code.co_filename), "line": line}
    return {"function": code.co_name, "function_line": code.co_firstlineno, **where}


def _find_loop(folder: str, _signal: int, frame: FrameType | None) -> None:
    lowest_lines: dict[FrameType, int] = {}  # Of each frame that has not returned, innermost first.
    waits = fair_waits(WATCH_SECONDS, ["self"])

    def trace(frame: FrameType, event: str, _: object) -> Any:
        if event == "return":
            lowest_lines.pop(frame, None)
        elif frame in lowest_lines:
            lowest_lines[frame] = min(lowest_lines[frame], frame.f_lineno)
        return trace

    def report(*_: object) -> None:
        tell(folder, {"stack": [describe(*entry) for entry in lowest_lines.items()]})
        os._exit(0)

    def wait_or_report(*_: object) -> None:
        if seconds := next(waits, 0.0):
            signal.setitimer(signal.ITIMER_REAL, seconds)
        else:
            report()

    while frame:
        lowest_lines[frame], frame.f_trace = frame.f_lineno, trace
        frame = frame.f_back
    signal.signal(signal.SIGALRM, wait_or_report)
    wait_or_report()
    # A hosted game's clock stands still while it computes, so its processor time counts too.
    signal.signal(signal.SIGPROF, report)
    signal.setitimer(signal.ITIMER_PROF, WATCH_SECONDS)
    sys.settrace(lambda *_: None)


def main(folder: str) -> None:
    signal.signal(signal.SIGUSR2, functools.partial(_find_loop, folder))
    # The file stays open, which shows the harness that this process takes the signal.
    os.open(os.path.join(folder, "listening"), os.O_CREAT | os.O_RDONLY, 0o600)
