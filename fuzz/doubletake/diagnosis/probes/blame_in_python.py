"""Runs inside a game in Python, and does for it what gdb and the state reader do for compiled code.

A value is named by its path from a global, or from a local of a running function. Python has no
watchpoints, so a tracer looks at the watched values after every line.
"""

from __future__ import annotations

import ast
import contextlib
import fnmatch
import functools
import os
import random
import sys
import threading
from collections import deque
from types import FrameType, ModuleType
from typing import Any, Iterator, NamedTuple

from .python_values import ABSENT, is_special, key_of, part_at, parts, steps_in, text_of
from .shared import BlameProbe, Stack, read_settings
from .stack_in_python import describe

MAX_LEAVES = 50_000  # A walk of that many takes about a second. Chosen by judgement.

# As the state reader gives one: its sort, owner, name, file, folder and line. Line 0 is unknown.
Declaration = tuple[str, str, str, str, str, int]


class Place(NamedTuple):
    path: str
    value: Any
    declarations: tuple[Declaration, ...] = ()  # Of the innermost attribute on the way, if any.


def _file_of(module: object) -> str:
    return getattr(module, "__dict__", {}).get("__file__") or ""


def _function_of(frame: FrameType) -> str:
    code = frame.f_code
    return str(getattr(code, "co_qualname", code.co_name)).rpartition("<locals>.")[2]


def _leads_on(path: str, start: str) -> bool:
    return f"{path}.".startswith((f"{start}.", f"{start}[", f"{start}::"))


class _Probe(BlameProbe):
    def __init__(self, folder: str) -> None:
        super().__init__(folder)
        settings = read_settings(folder)
        self._tree = settings["tree"] + os.sep
        self._fields: list[str] = settings["fields"]
        self._ignored = [pattern.replace("[", "[[]") for pattern in settings["ignore"]]
        self._main_thread = threading.get_ident()
        self._watched: dict[str, str] = {}  # The latest value, by path.
        self._last_stack: Stack = []  # Of the line that has just run.
        self._is_games = functools.cache(self._is_games_file)
        # By a file, and a function or a line in it.
        self._unvisited: dict[tuple[str, str | int], list[str]] = {}
        for place in self.places:
            key = place["source"], place.get("function") or place["line"]
            self._unvisited.setdefault(key, []).append(place["name"])

    def _is_games_file(self, file: str) -> bool:
        if not file or file[0] == "<" or os.path.dirname(file) == os.path.dirname(__file__):
            return False
        # An installed game lies outside the target's tree.
        script = _file_of(sys.modules.get("__main__"))
        home = os.path.dirname(os.path.abspath(script)) + os.sep if script else self._tree
        return os.path.abspath(file).startswith((self._tree, home))

    def _is_own(self, kind: type) -> bool:
        return self._is_games(_file_of(sys.modules.get(kind.__module__)))

    def _own_frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        while frame:
            if self._is_games(frame.f_code.co_filename):
                yield frame
            frame = frame.f_back

    def _running(self) -> list[FrameType]:
        """Returns the game's running functions, outermost first."""
        frames = self._own_frames(sys._current_frames()[self._main_thread])
        return [frame for frame in frames if frame.f_code.co_name[0] != "<"][::-1]

    # From a path to its value.

    def _variable_of(self, path: str) -> tuple[dict[str, Any], str, str]:
        """Returns the scope in which a path starts, its first name there, and the rest of it."""
        function, mark, rest = path.partition("[")[0].partition("::")
        if mark:
            name = rest.partition(".")[0]
            scopes = (f.f_locals for f in self._running() if _function_of(f) == function)
            scope: dict[str, Any] = next((each for each in scopes if name in each), {})
            return scope, name, path[len(function + mark + name) :]
        words = function.split(".")
        for count in range(len(words) - 1, 0, -1):
            scope = getattr(sys.modules.get(".".join(words[:count])), "__dict__", {})
            if words[count] in scope:
                return scope, words[count], path[len(".".join(words[: count + 1])) :]
        if path == "random":
            return vars(random), "_inst", ""
        return vars(sys.modules["__main__"]), words[0], path[len(words[0]) :]

    def _value_at(self, path: str) -> Any:
        scope, name, rest = self._variable_of(path)
        value = scope.get(name, ABSENT)
        for step in steps_in(rest):
            if isinstance(value, (set, frozenset)):  # It is watched as a whole.
                break
            try:
                value = ABSENT if value is ABSENT else part_at(value, step)
            except Exception:  # A step may run the game's own code, which may raise anything.
                return ABSENT
        return value

    def _watched_text(self, path: str) -> str:
        value = self._value_at(path)
        if isinstance(value, (list, dict, deque)):
            return f"{len(value)} items"
        return ABSENT if value is ABSENT else text_of(value, self._is_own)

    # All values.

    def _globals(self) -> list[Place]:
        found = []
        constants = getattr(sys.modules.get("pygame.locals"), "__dict__", {})
        for home, module in [*sys.modules.items()]:
            file = _file_of(module)
            for name, value in [*vars(module).items()] if self._is_games(file) else ():
                is_class_here = isinstance(value, type) and value.__module__ == home
                is_code = isinstance(value, ModuleType) or callable(value) and not is_class_here
                if is_special(name) or is_code or constants.get(name, ABSENT) is value:
                    continue
                declared = "member", "", name, os.path.abspath(file), "", 0
                path = name if home == "__main__" else f"{home}.{name}"
                found.append(Place(path, value, (declared,)))
        found.sort(key=lambda place: place.path)
        return [*found, Place("random", self._value_at("random"))]

    def _locals(self) -> list[Place]:
        return [
            Place(f"{_function_of(frame)}::{name}", value)
            for frame in self._running()
            for name, value in [*frame.f_locals.items()]
            if not is_special(name)
        ]

    def _roots(self) -> tuple[list[Place], list[Place]]:
        """Returns those of the fields, and then all."""
        groups = {"auto": self._globals(), "auto:locals": self._locals()}
        variables = [*groups["auto"], *groups["auto:locals"]]
        named = []
        for field in self._fields:
            if field in groups:
                named += groups[field]
            elif (value := self._value_at(field)) is ABSENT or isinstance(value, ModuleType):
                named += [place for place in variables if _leads_on(place.path, field)]
            else:
                declared = [place.declarations for place in variables if place.path == field]
                named.append(Place(field, value, *declared[:1]))
        return named, variables

    def _parts(self, place: Place) -> Iterator[Place]:
        kind = place.value if isinstance(place.value, type) else type(place.value)
        for step, value in parts(place.value, self._is_own):
            declarations = place.declarations
            if step[0] == "." and self._is_own(kind):
                file = os.path.abspath(_file_of(sys.modules[kind.__module__]))
                declarations = (("member", kind.__name__, step[1:], file, "", 0),)
            yield Place(place.path + step, value, declarations)

    def _is_ignored(self, path: str) -> bool:
        return any(fnmatch.fnmatchcase(path, pattern) for pattern in self._ignored)

    def _walk(self) -> Iterator[Place]:
        """Goes breadth first, from the fields alone at first, to find the reader's paths."""
        entered = {}  # It keeps each object, so that no other can get the same id.
        for roots in self._roots():
            waiting = deque(roots)
            for _ in range(MAX_LEAVES):
                if not waiting:
                    break
                place = waiting.popleft()
                yield place
                if id(place.value) in entered or self._is_ignored(place.path):
                    continue
                if not isinstance(place.value, tuple):
                    entered[id(place.value)] = place.value
                waiting.extend(self._parts(place))

    def memory(self, reader: list[str]) -> dict[str, Any]:
        leaves = []
        indices: dict[tuple[Declaration, ...], int] = {}
        for path, value, declarations in self._walk():
            text = text_of(value, self._is_own)
            index = indices.setdefault(declarations, len(indices))
            leaves.append([path, 0, 0, text, text.strip("'"), self._is_ignored(path), index])
        return {"leaves": leaves, "declarations": [*indices]}

    def watch(self, leaves: list[dict[str, Any]], reads: bool) -> None:
        for leaf in () if reads else leaves:  # A tracer cannot see reads.
            self._watched[leaf["path"]] = self._watched_text(leaf["path"])

    def _write(self, path: str, value: object) -> None:
        scope, name, rest = self._variable_of(path)
        if not rest:
            scope[name] = value  # That does not reach a local.
            return
        step = steps_in(rest)[-1]
        owner = self._value_at(path.removesuffix(step))
        if step[0] == ".":
            setattr(owner, step[1:], value)
        else:
            owner[key_of(owner, step)] = value

    def write(self, leaves: list[dict[str, Any]]) -> None:
        for leaf in leaves:
            # The text may be no literal, and the owner may be a tuple, frozen or absent.
            with contextlib.suppress(
                ValueError, SyntaxError, TypeError, AttributeError, LookupError
            ):
                self._write(leaf["path"], ast.literal_eval(leaf["raw"]))

    def _tell_changes(self) -> None:
        for path, before in [*self._watched.items()]:
            value = self._watched_text(path)
            if value != before:
                self._watched[path] = value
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
