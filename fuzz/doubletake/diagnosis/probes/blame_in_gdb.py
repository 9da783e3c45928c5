"""Runs in gdb, and obeys the orders that diagnosis/blame/probe.py describes."""

from __future__ import annotations

import contextlib
import json
import os
from operator import attrgetter
from typing import Any

import gdb

from .doubletake_in_gdb import describe, do, frames, is_games, is_host, resume, run
from .memory_in_gdb import memory

MAX_HITS = 300


def _stack(after_access: bool) -> list[dict[str, Any]]:
    stack = [*map(_call, frames())]
    # A watchpoint stops after the instruction, which may have been the last of its line.
    if after_access and stack[0]["file"]:
        pc = gdb.newest_frame().pc()
        earlier, function = gdb.find_pc_line(pc - 1), gdb.newest_frame().block()
        if earlier.symtab and function.start < pc and earlier.symtab.filename == stack[0]["file"]:
            stack[0]["line"] = earlier.line
    return stack


def _call(frame: Any) -> dict[str, Any]:
    call, function = describe(frame), frame.function()
    if call["file"] and not is_games(frame.find_sal().symtab):
        call["file"] = ""
    return {**call, "allocates": bool(function and str(function.type.target()) == "void *")}


def _select_game() -> None:
    """The first thread of the newest process that has source."""
    for inferior in sorted(gdb.inferiors(), key=attrgetter("num"), reverse=True):
        if inferior.pid and not is_host(inferior):
            min(inferior.threads(), key=attrgetter("num")).switch()
            if any(describe(frame)["file"] for frame in frames()):
                return


class _Probe:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._orders = open(os.path.join(folder, "orders"))
        self._places: dict[int, str] = {}  # By the number of its breakpoint.
        self._watched: dict[int, tuple[str, str]] = {}
        self._hits = 0

    def _tell(self, name: str, news: object) -> None:
        with open(os.path.join(self._folder, name), "a") as file:
            print(json.dumps(news), file=file)

    def visits(self, places: list[dict[str, Any]]) -> None:
        for place in places:
            name = place.pop("name")
            with contextlib.suppress(gdb.error):
                self._places[gdb.Breakpoint(**place, internal=True).number] = name

    def watch(self, leaves: list[dict[str, Any]], reads: bool) -> None:
        _select_game()
        do("set language c")
        for leaf in leaves:
            kind = {1: "char", 2: "short", 4: "int", 8: "long long"}[leaf["size"]]
            value, how = f"*({kind} *){leaf['address']}", gdb.WP_READ if reads else gdb.WP_WRITE
            trap = gdb.Breakpoint(value, gdb.BP_WATCHPOINT, how, internal=True)
            trap.silent, self._watched[trap.number] = True, (leaf["path"], value)

    def memory(self) -> dict[str, Any]:
        _select_game()
        return memory()

    def write(self, leaves: list[dict[str, Any]]) -> None:
        _select_game()
        for leaf in leaves:
            gdb.selected_inferior().write_memory(leaf["address"], bytes.fromhex(leaf["raw"]))

    def obey(self) -> None:
        self._orders.readline()
        with open(os.path.join(self._folder, "order.json")) as file:
            order, answer = json.load(file), None
        try:
            answer = getattr(self, order.pop("op"))(**order)
        finally:
            self._tell("answers", answer)

    def _hit(self, trap: Any) -> None:
        if trap.number in self._places:
            self._tell("news", {"visited": self._places[trap.number]})
            trap.delete()
            return
        path, value = self._watched[trap.number]
        self._tell(
            "news", {"path": path, "value": str(gdb.parse_and_eval(value)), "stack": _stack(True)}
        )
        self._hits += 1
        if self._hits >= MAX_HITS:
            trap.delete()

    def serve(self) -> None:
        self.obey()  # Before the game starts.
        stop = run()
        while stop:
            if isinstance(stop, gdb.BreakpointEvent):
                for trap in stop.breakpoints:
                    self._hit(trap)
            elif getattr(stop, "stop_signal", "") == "SIGSTOP":
                self.obey()
            else:  # The shim's SIGTRAP, which gdb gives no name.
                self._tell("news", {"path": "", "value": "", "stack": _stack(False)})
            stop = resume()


def serve(folder: str) -> None:
    do("handle all nostop noprint pass", "handle SIGSTOP stop nopass", "set breakpoint pending on")
    do("set debug-file-directory")  # The C library's takes seconds to read.
    _Probe(folder).serve()
