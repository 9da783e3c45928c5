"""Sourced by gdb. Follows a game through the script that starts it, and reports its stack."""

from __future__ import annotations

import contextlib
import json
import os
import re
import signal
import threading
from operator import attrgetter, itemgetter
from typing import Any, Iterable, Iterator

import gdb

MAX_DEPTH = 200
WATCH_SECONDS = 0.7
BUSY_SECONDS = 0.3
FATAL_SIGNALS = "SIGSEGV SIGBUS SIGABRT SIGFPE SIGILL SIGSYS SIGPIPE SIGXFSZ"
SYSTEM_LIBRARIES = ("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")
# An instruction such as rdrand, which the shim does for the game: see shim/sched/processor.c.
SHIMS_TRAP = re.compile(rb"\x66?[\x40-\x4f]?\x06[\x31\x01\xc7]")

Stack = list[dict[str, Any]]

_games: dict[str, bool] = {}  # By the path of a source file.


def do(*commands: str) -> None:
    for command in commands:
        gdb.execute(command, to_string=True)


def is_host(inferior: Any) -> bool:
    return os.path.basename(inferior.progspace.filename or "") == "doubletake-host"


def _is_shims_trap(stop: Any) -> bool:
    if getattr(stop, "stop_signal", None) != "SIGILL":
        return False
    code = gdb.selected_inferior().read_memory(gdb.newest_frame().pc(), 4)
    return bool(SHIMS_TRAP.match(bytes(code)))


def resume(command: str = "continue") -> Any:
    """Runs until some process stops, and returns the event. None once the first one has ended."""
    stops: list[Any] = []
    note = stops.append
    gdb.events.stop.connect(note)
    try:
        gdb.execute(command)
        first = min(gdb.inferiors(), key=attrgetter("num"))
        while first.pid:
            if not gdb.selected_inferior().pid:  # Only a helper has ended.
                try:
                    do(f"inferior {first.num}")
                except gdb.error:  # It was about to end too.
                    return None
            elif not _is_shims_trap(stops[-1]):
                break
            gdb.execute("continue")
        return stops[-1] if first.pid else None
    finally:
        gdb.events.stop.disconnect(note)


def run() -> Any:
    do("set detach-on-fork off", "set schedule-multiple on", "set print inferior-events off")
    do("set sysroot /")  # A sandbox has the same files.
    # The first process of the host's sandbox cannot end before the others have.
    do("define hook-quit\npython kill_newest_first()\nend")
    return resume("run")


def kill_newest_first() -> None:
    if any(map(is_host, gdb.inferiors())):
        for inferior in sorted(gdb.inferiors(), key=attrgetter("num"), reverse=True):
            with contextlib.suppress(gdb.error):  # It has ended already.
                do(f"kill inferiors {inferior.num}")


def _offset(frame: Any) -> str:
    """Names a frame in a stripped program, the same wherever that was loaded."""
    process = f"/proc/{gdb.selected_inferior().pid}"
    program = os.readlink(f"{process}/exe")
    with open(f"{process}/maps") as maps:
        spans = [line.split()[0].split("-") for line in maps if line.rstrip().endswith(program)]
    if spans and (start := int(spans[0][0], 16)) <= frame.pc() < int(spans[-1][1], 16):
        return f"{os.path.basename(program)}+{frame.pc() - start:#x}"
    return "??"


def frames() -> Iterator[Any]:
    frame = gdb.newest_frame()
    for _ in range(MAX_DEPTH):
        yield frame
        try:
            if not (frame := frame.older()):
                return
        except gdb.error:  # The stack is smashed from here on.
            return


def describe(frame: Any) -> dict[str, Any]:
    name, at, function = frame.name() or _offset(frame), frame.find_sal(), frame.function()
    if not at.symtab or (gdb.solib_name(frame.pc()) or "").startswith(SYSTEM_LIBRARIES):
        return {"function": name, "file": "", "path": "", "line": 0, "function_line": 0}
    where = {"file": at.symtab.filename, "path": at.symtab.fullname(), "line": at.line}
    return {"function": name, "function_line": function.line if function else 1, **where}


def is_games(table: Any) -> bool:
    """Whether a source file is the game's, and not libdoubletake's or a system header."""
    if (path := table.fullname()) not in _games:
        ours = any(s.is_function and s.name.startswith("dt_") for s in table.global_block())
        _games[path] = not (ours or path.startswith("/usr/include/"))
    return _games[path]


def _read_libraries() -> None:
    """The system's without their debug info, which takes seconds to read and is never shown."""
    folders = gdb.parameter("debug-file-directory")
    do("set debug-file-directory", *(f"sharedlibrary ^{folder}" for folder in SYSTEM_LIBRARIES))
    do(f"set debug-file-directory {folders}", "sharedlibrary")


def _crashed_stack(faults: set[int]) -> Stack:
    """`faults` are the addresses at which the game got a fatal signal so far."""
    _read_libraries()
    stack = list(frames())
    # The game's own crash handler may have raised this signal, on top of the real fault. If the
    # handler of any other signal crashes, such as that of Ctrl+C, the fault is the handler's own.
    interrupted = [
        depth
        for depth in range(1, len(stack))
        if stack[depth - 1].type() == gdb.SIGTRAMP_FRAME and stack[depth].pc() in faults
    ]
    faults.add(stack[0].pc())
    return [describe(frame) for frame in stack[max(interrupted, default=0) :]]


def _select_game() -> None:
    """Selects the thread most likely to be stuck: one with source, busy, and else the main one."""

    def rank(thread: Any) -> tuple[bool, bool, bool, int]:
        thread.switch()
        _read_libraries()
        pid, tid, _ = thread.ptid
        with open(f"/proc/{pid}/task/{tid}/stat", "rb") as stat:
            ticks = sum(map(int, stat.read().rpartition(b")")[2].split()[11:13]))
        has_source = any(describe(frame)["file"] for frame in frames())
        return has_source, ticks > BUSY_SECONDS * os.sysconf("SC_CLK_TCK"), pid == tid, ticks

    games = [inferior for inferior in gdb.inferiors() if inferior.pid and not is_host(inferior)]
    max((t for game in games or gdb.inferiors() for t in game.threads()), key=rank).switch()


def _stop_soon(thread: Any) -> threading.Timer:
    alarm = threading.Timer(WATCH_SECONDS, os.kill, (thread.ptid[0], signal.SIGSTOP))
    alarm.start()
    return alarm


def _visits(addresses: Iterable[int], awaited: list[Any]) -> Iterator[Any]:
    """Stops when an `awaited` frame first reaches each address, until none has for a while."""
    thread = gdb.selected_thread()
    traps = {address: gdb.Breakpoint(f"*{address}", internal=True) for address in set(addresses)}
    for trap in traps.values():
        trap.silent, trap.thread = True, thread.global_num
    alarm = _stop_soon(thread)
    while isinstance(resume(), gdb.BreakpointEvent):
        frame = next(frame for frame in frames() if frame.type() != gdb.INLINE_FRAME)
        if frame in awaited:
            alarm.cancel()  # Our own work must not use up the game's time.
            traps.pop(gdb.newest_frame().pc()).delete()
            yield frame
            alarm = _stop_soon(thread)
    for trap in traps.values():
        trap.delete()
    thread.switch()


def _line_addresses(frame: Any) -> Iterator[int]:
    """Where each line of the frame's function starts and ends. A loop may pass only either."""

    def function_at(address: int) -> int | None:
        block = gdb.block_for_pc(address)
        while block and block.superblock and not block.superblock.is_static:
            block = block.superblock
        return block.start if block else None

    yield frame.pc()
    own = function_at(frame.pc())
    for forwards in (True, False):
        address = frame.pc()
        while (at := gdb.find_pc_line(address)).last and function_at(address) == own:
            instructions = frame.architecture().disassemble(at.pc, at.last)
            yield from (instructions[0]["addr"], instructions[-1]["addr"])
            address = at.last + 1 if forwards else at.pc - 1


def _loop_of(samples: list[Stack]) -> Stack:
    """The frames that all samples share, under the lowest line of the first that they do not."""
    shared: Stack = []
    for level in zip(*(sample[::-1] for sample in samples)):
        shared.insert(0, min(level, key=itemgetter("line")))
        if any(frame != level[0] for frame in level):
            break
    return shared


def _hung_stack() -> Stack:
    """A hang is caught in some inner call. Its loop is in the frame that never returns."""
    _select_game()
    stack = [frame for frame in frames() if frame.type() == gdb.NORMAL_FRAME]
    resumed = list(_visits((frame.pc() for frame in stack[1:]), stack))
    looping = resumed[-1] if resumed else stack[0]
    samples = []
    if looping.is_valid() and describe(looping)["file"]:
        for _ in _visits(_line_addresses(looping), [looping]):
            samples.append([describe(frame) for frame in frames()])
    return _loop_of(samples) or [describe(frame) for frame in frames()]


def report(path: str, hang: bool) -> None:
    """Runs the game, and writes its stack at each fatal signal or, for a hang, at SIGSTOP."""
    do("set auto-solib-add off", "handle all nostop noprint pass")
    do("handle SIGSTOP stop nopass" if hang else f"handle {FATAL_SIGNALS} stop pass")
    stopped = run()
    faults: set[int] = set()
    while stopped and (hang or not is_host(gdb.selected_inferior())):  # It ends as its game did.
        stack = _hung_stack() if hang else _crashed_stack(faults)
        with open(path, "w") as file:
            json.dump(stack, file)
        # Some runtimes handle such signals as a matter of course, and others print a trace.
        stopped = not hang and resume()


def _is_interrupt(stop: Any) -> bool:
    return getattr(stop, "stop_signal", None) == "SIGINT"


def hand_over(at_main: bool) -> None:
    """`run` or `start`, for a person whose game is behind a script."""
    if at_main:
        do("set breakpoint pending on", "break main")
    stopped = run()
    hosted = any(map(is_host, gdb.inferiors()))
    # Neither the host's own start nor a Ctrl+C among the keys is what the person has come for.
    while hosted and stopped:
        in_host, interrupt = is_host(gdb.selected_inferior()), _is_interrupt(stopped)
        if in_host == interrupt:
            break
        stopped = resume("signal SIGINT" if interrupt else "continue")
    for trap in gdb.breakpoints():
        if at_main and trap.location == "main":
            trap.delete()
    if _is_interrupt(stopped):
        _select_game()
