"""Runs in gdb. Follows a game through the script or host that starts it, and describes frames."""

from __future__ import annotations

import contextlib
import os
import re
from operator import attrgetter
from typing import Any, Iterator

import gdb

MAX_DEPTH = 200  # Frames. It only cuts endless recursion short.
SYSTEM_LIBRARIES = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")
# An instruction such as rdrand, which the shim does for the game: see shim/sched/processor.c.
SHIMS_TRAP = re.compile(rb"\x66?[\x40-\x4f]?\x06[\x31\x01\xc7]")


def do(*commands: str) -> None:
    for command in commands:
        gdb.execute(command, to_string=True)


def is_host(inferior: Any) -> bool:
    return os.path.basename(inferior.progspace.filename or "") == "doubletake-host"


def newest_first() -> list[Any]:
    """Returns the processes that gdb follows, which it calls inferiors."""
    return sorted(gdb.inferiors(), key=attrgetter("num"), reverse=True)


def pass_on_signals() -> None:
    """With no person at gdb, every signal is the game's, and even Ctrl+C is one of its keys."""
    do("handle all nostop noprint pass", "handle SIGINT nostop noprint pass")


def signal_of(stop: Any) -> str:
    return str(getattr(stop, "stop_signal", ""))


def _is_shims_trap(stop: Any) -> bool:
    if signal_of(stop) != "SIGILL":
        return False
    code = gdb.selected_inferior().read_memory(gdb.newest_frame().pc(), 4)
    return bool(SHIMS_TRAP.match(bytes(code)))


def resume(command: str = "continue") -> Any:
    """Runs until some process stops, and returns the event. Returns None once the first ends."""
    stops: list[Any] = []
    note = stops.append
    gdb.events.stop.connect(note)
    try:
        gdb.execute(command)
        first = newest_first()[-1]
        while first.pid:
            if not gdb.selected_inferior().pid:  # Only a helper has ended.
                try:
                    do(f"inferior {first.num}")
                except gdb.error:  # The first process was about to end too.
                    return None
            elif not _is_shims_trap(stops[-1]):
                break
            gdb.execute("continue")
        return stops[-1] if first.pid else None
    finally:
        gdb.events.stop.disconnect(note)


def run() -> Any:
    """Starts the game, follows all of its processes, and returns as `resume` does."""
    do("set detach-on-fork off", "set schedule-multiple on", "set print inferior-events off")
    do("set sysroot /")  # A sandbox has the same files.
    do(f"define hook-quit\npython import {__name__}; {__name__}.kill_newest_first()\nend")
    return resume("run")


def kill_newest_first() -> None:
    """The first process of the host's sandbox cannot end before the others have."""
    if any(map(is_host, gdb.inferiors())):
        for inferior in newest_first():
            with contextlib.suppress(gdb.error):  # It has ended already.
                do(f"kill inferiors {inferior.num}")


def frames() -> Iterator[Any]:
    """Yields the frames of the selected thread, innermost first."""
    frame = gdb.newest_frame()
    for _ in range(MAX_DEPTH):
        yield frame
        try:
            frame = frame.older()
        except gdb.error:  # The stack is smashed from here on.
            return
        if not frame:
            return


def _offset(frame: Any) -> str:
    """Names a frame in a stripped program, the same wherever that was loaded."""
    process = f"/proc/{gdb.selected_inferior().pid}"
    program = os.readlink(f"{process}/exe")
    with open(f"{process}/maps") as maps:
        spans = [line.split()[0].split("-") for line in maps if line.rstrip().endswith(program)]
    if spans:
        start, end = int(spans[0][0], 16), int(spans[-1][1], 16)
        if start <= frame.pc() < end:
            return f"{os.path.basename(program)}+{frame.pc() - start:#x}"
    return "??"


def describe(frame: Any) -> dict[str, Any]:
    name, at, function = frame.name() or _offset(frame), frame.find_sal(), frame.function()
    if not at.symtab or (gdb.solib_name(frame.pc()) or "").startswith(SYSTEM_LIBRARIES):
        return {"function": name, "file": "", "path": "", "line": 0, "function_line": 0}
    where = {"file": at.symtab.filename, "path": at.symtab.fullname(), "line": at.line}
    return {"function": name, "function_line": function.line if function else 1, **where}


def has_source() -> bool:
    """Says whether any frame of the selected thread has a line of source."""
    return any(describe(frame)["file"] for frame in frames())
