"""Runs in gdb, and sets the breakpoints and watchpoints that the search for suspects asks for.

It knows nothing of the game's variables. The host's state reader lists those, and gets from here
only what gdb alone has while it traces the game: the registers, and access to the memory.
"""

from __future__ import annotations

import contextlib
import json
import subprocess
import traceback
from operator import attrgetter
from typing import Any

import gdb

from .in_gdb import describe, do, frames, has_source, is_host, newest_first
from .in_gdb import pass_on_signals, resume, run, signal_of
from .shared import BlameProbe, Stack, tell

READER_REFUSES = 125  # The reader's exit status for a game that it cannot read.
_C_TYPES = {1: "char", 2: "short", 4: "int", 8: "long long"}
# By gdb's name for the processor, and in the order of DWARF's numbers.
_REGISTERS = {
    "i386:x86-64": "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip".split(),
    "i386": "eax ecx edx ebx esp ebp esi edi eip".split(),
    "aarch64": [*(f"x{number}" for number in range(31)), "sp"],
}

_is_own_file: dict[str, bool] = {}  # By its path.


def _is_games(source: Any) -> bool:
    """Says whether a source file is the game's, and not libdoubletake's or a system header."""
    path = source.fullname()
    if path not in _is_own_file:
        ours = any(s.is_function and s.name.startswith("dt_") for s in source.global_block())
        _is_own_file[path] = not (ours or path.startswith("/usr/include/"))
    return _is_own_file[path]


def _describe_call(frame: Any) -> dict[str, Any]:
    call, function = describe(frame), frame.function()
    if call["file"] and not _is_games(frame.find_sal().symtab):
        call["file"] = ""
    return {**call, "allocates": bool(function and str(function.type.target()) == "void *")}


def _stack() -> Stack:
    return [_describe_call(frame) for frame in frames()]


def _stack_of_access() -> Stack:
    """A watchpoint stops after the instruction, which may have been the last of its line."""
    stack, frame = _stack(), gdb.newest_frame()
    if stack[0]["file"] and frame.block().start < frame.pc():
        earlier = gdb.find_pc_line(frame.pc() - 1)
        if earlier.symtab and earlier.symtab.filename == stack[0]["file"]:
            stack[0]["line"] = earlier.line
    return stack


def _select_game() -> None:
    """Selects the main thread of the newest process that has source."""
    for inferior in newest_first():
        if inferior.pid and not is_host(inferior):
            min(inferior.threads(), key=attrgetter("num")).switch()
            if has_source():
                return


def _registers() -> list[int]:
    """Returns the pc and the other registers of the selected thread, as unsigned numbers."""
    frame = gdb.newest_frame()
    values = map(frame.read_register, _REGISTERS.get(frame.architecture().name(), ()))
    return [frame.pc(), *(int(value) % 256**value.type.sizeof for value in values)]


class _Probe(BlameProbe):
    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        # Both are by the number of the breakpoint.
        self._place_names: dict[int, str] = {}
        self._watched: dict[int, tuple[str, str]] = {}  # A path, and an expression for its value.
        for place in self.places:
            name = place.pop("name")
            with contextlib.suppress(gdb.error):  # The line may have no code.
                self._place_names[gdb.Breakpoint(**place, internal=True).number] = name

    def memory(self, reader: list[str]) -> dict[str, Any]:
        _select_game()
        pid = gdb.selected_inferior().pid
        command = [*reader, "--registers=" + ",".join(map(str, _registers())), str(pid)]
        with open(f"/proc/{pid}/mem", "rb") as memory:
            done = subprocess.run(command, stdin=memory, capture_output=True)
        said = done.stderr.decode(errors="replace")
        if done.returncode == READER_REFUSES:
            return {"refusal": said.partition(": ")[2].strip()}
        if done.returncode:
            raise RuntimeError(f"the state reader ended with status {done.returncode}: {said}")
        return dict(json.loads(done.stdout))

    def watch(self, leaves: list[dict[str, Any]], reads: bool) -> None:
        _select_game()
        do("set language c")
        access = gdb.WP_READ if reads else gdb.WP_WRITE
        for leaf in leaves:
            expression = f"*({_C_TYPES[leaf['size']]} *){leaf['address']}"
            with contextlib.suppress(gdb.error):  # Some machines cannot watch for reads.
                trap = gdb.Breakpoint(expression, gdb.BP_WATCHPOINT, access, internal=True)
                trap.silent = True
                self._watched[trap.number] = leaf["path"], expression

    def write(self, leaves: list[dict[str, Any]]) -> None:
        _select_game()
        for leaf in leaves:
            with contextlib.suppress(gdb.MemoryError):  # This run's memory is laid out otherwise.
                gdb.selected_inferior().write_memory(leaf["address"], bytes.fromhex(leaf["raw"]))

    def _on_breakpoint(self, trap: Any) -> None:
        if trap.number in self._place_names:
            self.tell_visit(self._place_names[trap.number])
            trap.delete()
            return
        path, expression = self._watched[trap.number]
        self.tell_hit(path, str(gdb.parse_and_eval(expression)), _stack_of_access())
        if not self.has_hits_left:
            trap.delete()

    def follow_game(self) -> None:
        stop = run()
        while stop:
            if isinstance(stop, gdb.BreakpointEvent):
                for trap in stop.breakpoints:
                    self._on_breakpoint(trap)
            elif signal_of(stop) == "SIGSTOP":  # The harness has a request.
                self.serve_request()
            else:  # The shim has trapped at the call that it varies. gdb names no signal for that.
                self.tell_hit("", "", _stack())
            stop = resume()


def main(folder: str) -> None:
    pass_on_signals()
    do("handle SIGSTOP stop nopass", "set breakpoint pending on")
    do("set debug-file-directory")  # The C library's debug info takes seconds to read.
    try:
        _Probe(folder).follow_game()
    except (RuntimeError, OSError):  # These are how gdb and /proc say that the game has gone.
        raise
    except Exception:
        tell(folder, {"error": traceback.format_exc()})
