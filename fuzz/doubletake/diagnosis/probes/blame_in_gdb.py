"""Runs in gdb, and sets the breakpoints and watchpoints that the search for suspects asks for.

It knows nothing of the game's variables. The host's state reader lists those, and gets from here
only what gdb alone has while it traces the game: the registers, and access to the memory.
"""

from __future__ import annotations

import contextlib
import json
import re
import subprocess
import traceback
from operator import attrgetter
from typing import Any

import gdb

from .in_gdb import describe, do, frames, has_source, is_host, newest_first
from .in_gdb import pass_on_signals, resume, run, signal_of
from .shared import MAX_HITS, BlameProbe, Stack, tell

READER_REFUSES = 125  # The reader's exit status for a game that it cannot read.
_C_TYPES = {1: "char", 2: "short", 4: "int", 8: "long long"}
# By gdb's name for the processor, and in the order of DWARF's numbers.
_REGISTERS = {
    "i386:x86-64": "rax rdx rcx rbx rsi rdi rbp rsp r8 r9 r10 r11 r12 r13 r14 r15 rip".split(),
    "i386": "eax ecx edx ebx esp ebp esi edi eip".split(),
    "aarch64": [*(f"x{number}" for number in range(31)), "sp"],
}

_PARAMETERS = re.compile(r"(?<!operator)\((?:[^()]|\([^()]*\))*\)(?: const)?$")
_SYSTEM_HEADER = re.compile(r"^/usr/include/|/c\+\+/(v1|\d[\d.]*)/|^/rustc/")

_is_own_file: dict[str, bool] = {}  # By its path.


def _is_games(source: Any) -> bool:
    """Says whether a source file is the game's, and not libdoubletake's or a system header."""
    path = source.fullname()
    if path not in _is_own_file:
        ours = any(s.is_function and s.name.startswith("dt_") for s in source.global_block())
        _is_own_file[path] = not (ours or _SYSTEM_HEADER.search(path))
    return _is_own_file[path]


def _describe_call(frame: Any) -> dict[str, Any]:
    call, function = describe(frame), frame.function()
    if call["file"] and not _is_games(frame.find_sal().symtab):
        call["file"] = ""
    return {**call, "allocates": bool(function and str(function.type.target()) == "void *")}


def _stack() -> Stack:
    return [_describe_call(frame) for frame in frames()]


def _calls_at(address: int, outermost: dict[str, Any]) -> Stack:
    """Describes the inlined calls that an instruction belongs to, and then their true function."""
    at, block = gdb.find_pc_line(address), gdb.block_for_pc(address)
    calls: Stack = []
    source, line = at.symtab, at.line
    while source and block and block.superblock:
        file = source.filename if _is_games(source) else ""
        place = {"file": file, "path": source.fullname(), "line": line}
        if block.superblock.is_static:
            return [*calls, {**outermost, **place}]
        if function := block.function:  # Its own line is that of its call.
            name = _PARAMETERS.sub("", function.print_name)
            calls.append({"function": name, "function_line": function.line, **place})
            source, line = function.symtab, function.line
        block = block.superblock
    return []


def _stack_of_access() -> Stack:
    """A watchpoint stops after the instruction, which may have been the last of its function."""
    stack, pc = _stack(), gdb.newest_frame().pc()
    depth = next(n for n, frame in enumerate(frames()) if frame.type() != gdb.INLINE_FRAME)
    calls = _calls_at(pc - 1, stack[depth]) if stack[depth]["path"] else []
    return calls + stack[depth + 1 :] if calls else stack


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


def _span_of(operand: str) -> dict[str, Any] | None:
    """Says where an expression of the selected frame lies, unless it is a mere local or large."""
    with contextlib.suppress(gdb.error):
        symbol = gdb.lookup_symbol(operand)[0] if operand.isidentifier() else None
        value = gdb.parse_and_eval(operand)
        if value.type.strip_typedefs().code == gdb.TYPE_CODE_REF:
            value = value.referenced_value()
        elif symbol and symbol.needs_frame:
            return None
        if value.address is not None and value.type.sizeof in _C_TYPES:
            return {"path": operand, "address": int(value.address), "size": value.type.sizeof}
    return None


def _operands_at(function: str, operands: list[str]) -> list[dict[str, Any]]:
    do("set may-call-functions off")
    for frame in frames():
        if frame.name() == function:
            frame.select()
            return [span for span in map(_span_of, operands) if span]
    return []


def _set_guard(address: int, is_constructed: bool) -> None:
    """C++ constructs a function's static at its first use, and notes that in a guard variable."""
    with contextlib.suppress(gdb.error):  # It has none.
        said = gdb.execute(f"info symbol {address}", to_string=True)
        name = re.split(r" \+ \d+| in section ", said)[0]
        guard = int(gdb.parse_and_eval(f"(unsigned long)&'guard variable for {name}'"))
        gdb.selected_inferior().write_memory(guard, bytes([is_constructed]))


def _value_of(expression: str) -> str:
    try:
        return str(gdb.parse_and_eval(expression))
    except gdb.MemoryError:  # The heap has not grown that far yet.
        return ""


class _Probe(BlameProbe):
    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        self._at_abort: dict[str, Any] = {}
        # These are by the number of the breakpoint.
        self._traced: dict[int, str] = {}
        self._written: dict[int, str] = {}  # The last value of each that is watched for writes.
        self._hits_left: dict[int, int] = {}  # For a value that has a limit of its own.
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
                if not reads:
                    self._written[trap.number] = _value_of(expression)
                if "most" in leaf:
                    self._hits_left[trap.number] = leaf["most"]

    def trace(self, places: list[dict[str, Any]]) -> None:
        """Tells of the next visit to each of these places as of a hit, and so with its stack."""
        _select_game()
        for place in places[:MAX_HITS]:
            name = place.pop("name")
            with contextlib.suppress(gdb.error):
                self._traced[gdb.Breakpoint(**place, internal=True).number] = name

    def look_at_abort(self, function: str, operands: list[str], reader: list[str]) -> None:
        """If the game aborts, tells its values, and where those operands of that function lie."""
        self._at_abort = {"function": function, "operands": operands, "reader": reader}
        do("handle SIGABRT stop pass")

    def _on_abort(self) -> None:
        wanted, self._at_abort = self._at_abort, {}
        if wanted and not is_host(gdb.selected_inferior()):
            spans = _operands_at(wanted["function"], wanted["operands"])
            tell(self.folder, {"operands": spans, "values": self.memory(wanted["reader"])})

    def write(self, leaves: list[dict[str, Any]]) -> None:
        _select_game()
        for leaf in leaves:
            with contextlib.suppress(gdb.MemoryError):  # This run's memory is laid out otherwise.
                gdb.selected_inferior().write_memory(leaf["address"], bytes.fromhex(leaf["raw"]))
            if "is_constructed" in leaf:
                _set_guard(leaf["address"], leaf["is_constructed"])

    def _on_breakpoint(self, trap: Any) -> None:
        if trap.number in self._place_names:
            self.tell_visit(self._place_names[trap.number])
            trap.delete()
            return
        if trap.number in self._traced:
            self.tell_hit(self._traced[trap.number], "", _stack())
            trap.delete()
            return
        # One instruction may write several of the values, and gdb then tells of only one.
        for number in [*self._written] if trap.number in self._written else [trap.number]:
            path, expression = self._watched[number]
            value = _value_of(expression)
            if value == self._written.get(number) or not self._hits_left.get(number, True):
                continue
            if number in self._written:
                self._written[number] = value
            if number in self._hits_left:
                self._hits_left[number] -= 1
            self.tell_hit(path, value, _stack_of_access())
        if not self._hits_left.get(trap.number, self.has_hits_left):
            self._written.pop(trap.number, None)
            trap.delete()

    def follow_game(self) -> None:
        stop = run()
        while stop:
            if isinstance(stop, gdb.BreakpointEvent):
                for trap in stop.breakpoints:
                    self._on_breakpoint(trap)
            elif signal_of(stop) == "SIGSTOP":  # The harness has a request.
                self.serve_request()
            elif signal_of(stop) == "SIGABRT":
                self._on_abort()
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
