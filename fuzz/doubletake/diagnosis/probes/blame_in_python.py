"""Runs inside a game in Python, and does for it what gdb and the state reader do for compiled code.

A value is named by its path from a module of the game's, or from the locals of a running function.
Python has no watchpoints, so a tracer looks at the watched values after every line.
"""

from __future__ import annotations

import ast
import contextlib
import os
import random
import sys
import threading
import zlib
from collections import deque
from types import FrameType, ModuleType
from typing import Any, Iterator, NamedTuple

from .shared import BlameProbe, Stack, read_settings
from .stack_in_python import describe

MAX_LEAVES = 50_000  # A walk of that many takes about a second. Chosen by judgement.
_SCALARS = int, float, str, bytes, type(None)

# As the state reader gives one: its sort, owner, name, file, folder and line. Line 0 is unknown.
Declaration = tuple[str, str, str, str, str, int]


class Access(NamedTuple):
    """One link of a path: `.key` or `[key]`."""

    is_attribute: bool
    key: Any


class Place(NamedTuple):
    """Where a value is found. It can be followed again after the game has replaced the value."""

    path: str
    root: Any
    accesses: tuple[Access, ...] = ()
    declarations: tuple[Declaration, ...] = ()  # Of the innermost attribute on the way, if any.

    def get(self) -> Any:
        value = self.root
        try:
            for is_attribute, key in self.accesses:
                value = getattr(value, key) if is_attribute else value[key]
        except Exception:  # An access may run the game's own code, which may raise anything.
            return "(absent)"
        return value

    def set(self, value: object) -> None:
        owner = self._replace(accesses=self.accesses[:-1]).get()
        is_attribute, key = self.accesses[-1]
        if is_attribute:
            setattr(owner, key, value)
        else:
            owner[key] = value

    def inner(self, suffix: str, access: Access) -> Place:
        return self._replace(path=self.path + suffix, accesses=(*self.accesses, access))


def _file_of(value: object) -> str:
    module = value if isinstance(value, ModuleType) else sys.modules.get(type(value).__module__)
    return getattr(module, "__file__", None) or ""


def _text(value: object) -> str:
    if isinstance(value, random.Random):
        return f"(state {zlib.crc32(repr(value.getstate()).encode())})"
    if isinstance(value, (set, frozenset, bytearray)):
        return repr(sorted(map(repr, value)))
    return repr(value) if isinstance(value, _SCALARS) else "(set)"


def _watched_text(place: Place) -> str:
    value = place.get()
    return f"{len(value)} items" if isinstance(value, (list, dict)) else _text(value)


class _Probe(BlameProbe):
    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        self._tree = read_settings(folder)["tree"] + os.sep
        self._main_thread = threading.get_ident()
        self._watched: dict[str, tuple[Place, str]] = {}  # By path, with the latest value.
        self._last_stack: Stack = []  # Of the line that has just run.
        # By a file, and a function or a line in it.
        self._unvisited: dict[tuple[str, str | int], list[str]] = {}
        for place in self.places:
            key = place["source"], place.get("function") or place["line"]
            self._unvisited.setdefault(key, []).append(place["name"])

    def _is_games(self, file: object) -> bool:
        if not isinstance(file, str) or os.path.dirname(file) == os.path.dirname(__file__):
            return False
        return os.path.abspath(file).startswith(self._tree)

    def _own_frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame:
            if self._is_games(frame.f_code.co_filename) and frame.f_code.co_filename[0] != "<":
                yield frame
            frame = frame.f_back

    def _roots(self) -> dict[str, Any]:
        modules = {name: m for name, m in [*sys.modules.items()] if self._is_games(_file_of(m))}
        running = reversed([*self._own_frames(sys._current_frames()[self._main_thread])])
        functions = [frame for frame in running if frame.f_code.co_name != "<module>"]
        scopes = {frame.f_code.co_name: dict(frame.f_locals) for frame in functions}
        return {**modules, **scopes, "random": getattr(random, "_inst")}

    def _parts(self, place: Place, value: Any) -> Iterator[Place]:
        if isinstance(value, dict):
            for key in [*value]:
                if isinstance(key, (*_SCALARS, tuple)):
                    suffix = f".{key}" if isinstance(key, str) else f"[{key!r}]"
                    yield place.inner(suffix, Access(False, key))
        elif isinstance(value, (list, tuple, deque)):
            for index in range(len(value)):
                yield place.inner(f"[{index}]", Access(False, index))
        elif self._is_games(_file_of(value)) and not callable(value):
            owner = "" if isinstance(value, ModuleType) else type(value).__name__
            file = os.path.abspath(_file_of(value))
            for name in (*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())):
                if not name.startswith("__"):
                    attribute = place.inner(f".{name}", Access(True, name))
                    yield attribute._replace(declarations=(("member", owner, name, file, "", 0),))

    def _walk(self) -> Iterator[Place]:
        """Yields each value breadth first, so that an object is entered by its shortest path."""
        waiting = deque(Place(name, root) for name, root in self._roots().items())
        entered = set()
        for _ in range(MAX_LEAVES):
            if not waiting:
                return
            place = waiting.popleft()
            yield place
            value = place.get()
            if id(value) not in entered:
                entered.add(id(value))
                waiting.extend(self._parts(place, value))

    def _find(self, path: str) -> Place | None:
        """Finds the value, or the innermost of its containers that exists yet."""
        holders = (p for p in self._walk() if f"{path}.".startswith((f"{p.path}.", f"{p.path}[")))
        by_length = {len(place.path): place for place in holders}
        return by_length[max(by_length)] if by_length else None

    def memory(self, reader: list[str]) -> dict[str, Any]:
        leaves = []
        indices: dict[tuple[Declaration, ...], int] = {}
        for place in self._walk():
            text = _text(place.get())
            index = indices.setdefault(place.declarations, len(indices))
            leaves.append([place.path, 0, 0, text, text.strip("'"), False, index])
        return {"leaves": leaves, "declarations": [*indices]}

    def watch(self, leaves: list[dict[str, Any]], reads: bool) -> None:
        if reads:  # A tracer cannot see them.
            return
        for leaf in leaves:
            if place := self._find(leaf["path"]):
                self._watched[leaf["path"]] = place, _watched_text(place)

    def write(self, leaves: list[dict[str, Any]]) -> None:
        for leaf in leaves:
            place = self._find(leaf["path"])
            if place and place.accesses:
                # The text may be no literal, and the owner may be a tuple or a frozen object.
                with contextlib.suppress(ValueError, SyntaxError, TypeError, AttributeError):
                    place.set(ast.literal_eval(leaf["raw"]))

    def _tell_changes(self) -> None:
        for path, (place, before) in [*self._watched.items()]:
            value = _watched_text(place)
            if value != before:
                self._watched[path] = place, value
                self.tell_hit(path, value, self._last_stack)

    def trace(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if not self._is_games(code.co_filename):
            return None
        key = code.co_filename, code.co_name if event == "call" else frame.f_lineno
        for name in self._unvisited.pop(key, ()):
            self.tell_visit(name)
        if self._watched and self.has_hits_left:
            self._tell_changes()
            next_to_run = frame.f_back if event == "return" else frame
            self._last_stack = [describe(f, f.f_lineno) for f in self._own_frames(next_to_run)]
        return self.trace

    def serve_requests(self) -> None:
        while True:
            self.serve_request()


def main(folder: str) -> None:
    probe = _Probe(folder)
    threading.Thread(target=probe.serve_requests, daemon=True).start()
    sys.settrace(probe.trace)
