"""Runs in gdb, and tells the stack of a crash or a hang. It also starts a game for a person.

A hung game is caught in whatever call its loop happened to make, which differs from run to run. So
the probe lets it go on, finds the innermost frame that never returns, and reports the lowest line
that runs in that frame. That is the head of the loop, and the same in every run.
"""

from __future__ import annotations

import contextlib
import os
import signal
import threading
from operator import itemgetter
from typing import Any, Iterable, Iterator

import gdb

from .in_gdb import SYSTEM_LIBRARIES, describe, do, frames, has_source, is_host
from .in_gdb import pass_on_signals, resume, run, signal_of
from .shared import Stack, fair_waits, read_settings, scheduled_seconds, tell

# Both were chosen by judgement. Time that a busy machine takes from the game does not count.
WATCH_SECONDS = 0.7  # A line that has not run for this long is no part of the loop.
BUSY_SECONDS = 0.3  # A thread that has wanted a core for this long may be the one that loops.
FATAL_SIGNALS = "SIGSEGV SIGBUS SIGABRT SIGFPE SIGILL SIGSYS SIGPIPE SIGXFSZ"


def _read_libraries() -> None:
    """Reads all libraries, but not the system's debug info: it takes seconds, and is not shown."""
    folders = gdb.parameter("debug-file-directory")
    do("set debug-file-directory", *(f"sharedlibrary ^{folder}" for folder in SYSTEM_LIBRARIES))
    do(f"set debug-file-directory {folders}", "sharedlibrary")


def _crashed_stack(faults: set[int]) -> Stack:
    """Returns the stack of the fault. `faults` are the addresses of the fatal signals so far."""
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


def _select_stuck_thread() -> None:
    """Selects the thread most likely to be stuck: one with source, busy, and else the main one."""

    def rank(thread: Any) -> tuple[bool, bool, bool, float]:
        thread.switch()
        _read_libraries()
        pid, thread_id, _ = thread.ptid
        running, queued = scheduled_seconds(thread_id)
        return has_source(), running + queued > BUSY_SECONDS, pid == thread_id, running

    games = [inferior for inferior in gdb.inferiors() if inferior.pid and not is_host(inferior)]
    threads = [thread for game in games or gdb.inferiors() for thread in game.threads()]
    max(threads, key=rank).switch()


def _stop_soon(thread: Any) -> threading.Event:
    """Stops the game once it has had WATCH_SECONDS, unless the returned event is set before."""
    pid, thread_id, _ = thread.ptid
    cancelled = threading.Event()

    def wait_and_stop() -> None:
        if not any(map(cancelled.wait, fair_waits(WATCH_SECONDS, [thread_id, os.getpid()]))):
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGSTOP)

    threading.Thread(target=wait_and_stop, daemon=True).start()
    return cancelled


def _visits(addresses: Iterable[int], awaited: list[Any]) -> Iterator[Any]:
    """Yields an `awaited` frame when it first reaches each address, until none has for a while."""
    thread = gdb.selected_thread()
    traps = {address: gdb.Breakpoint(f"*{address}", internal=True) for address in set(addresses)}
    for trap in traps.values():
        trap.silent, trap.thread = True, thread.global_num
    cancelled = _stop_soon(thread)
    while isinstance(resume(), gdb.BreakpointEvent):
        frame = next(frame for frame in frames() if frame.type() != gdb.INLINE_FRAME)
        if frame in awaited:
            cancelled.set()  # Our own work must not use up the game's time.
            traps.pop(gdb.newest_frame().pc()).delete()
            yield frame
            cancelled = _stop_soon(thread)
    for trap in traps.values():
        trap.delete()
    thread.switch()


def _line_addresses(frame: Any) -> Iterator[int]:
    """Yields where each line of the frame's function starts and ends: a loop may pass only one."""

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
    """Returns the callers that all samples share, and the lowest line where the samples differ."""
    shared: Stack = []
    for level in zip(*(sample[::-1] for sample in samples)):
        shared.insert(0, min(level, key=itemgetter("line")))
        if any(frame != level[0] for frame in level):
            break
    return shared


def _hung_stack() -> Stack:
    """Returns the stack of the loop, which is in the outermost frame that goes on running."""
    _select_stuck_thread()
    stack = [frame for frame in frames() if frame.type() == gdb.NORMAL_FRAME]
    resumed = list(_visits((frame.pc() for frame in stack[1:]), stack))
    looping = resumed[-1] if resumed else stack[0]
    samples = []
    if looping.is_valid() and describe(looping)["file"]:
        for _ in _visits(_line_addresses(looping), [looping]):
            samples.append([describe(frame) for frame in frames()])
    return _loop_of(samples) or [describe(frame) for frame in frames()]


def main(folder: str) -> None:
    """Runs the game, and tells its stack at each fatal signal or, for a hang, at SIGSTOP."""
    pass_on_signals()
    do("set auto-solib-add off")
    if read_settings(folder)["job"] == "hang":
        do("handle SIGSTOP stop nopass")
        if run():
            tell(folder, {"stack": _hung_stack()})
        return
    do(f"handle {FATAL_SIGNALS} stop pass")
    faults: set[int] = set()
    stopped = run()
    while stopped and not is_host(gdb.selected_inferior()):  # The host dies as its game did.
        tell(folder, {"stack": _crashed_stack(faults)})
        # Some runtimes handle such signals as a matter of course, and others print a trace.
        stopped = resume()


def hand_over(at_main: bool) -> None:
    """Does gdb's `run` or `start` for a person whose game is behind a script or the host."""
    if at_main:
        do("set breakpoint pending on", "break main")
    stopped = run()
    hosted = any(map(is_host, gdb.inferiors()))
    # Neither the host's own `main` nor a Ctrl+C among the game's keys is what the person has come
    # for. A SIGINT in the host is: the harness sends it just before the failure.
    while hosted and stopped:
        in_host, is_interrupt = is_host(gdb.selected_inferior()), signal_of(stopped) == "SIGINT"
        if in_host == is_interrupt:
            break
        stopped = resume("signal SIGINT" if is_interrupt else "continue")
    for trap in gdb.breakpoints():
        if at_main and trap.location == "main":
            trap.delete()
    if signal_of(stopped) == "SIGINT":
        _select_stuck_thread()
