"""Loaded into a Python game, to obey the orders that diagnosis/blame/probe.py describes."""

from __future__ import annotations

import ast
import contextlib
import json
import os
import random
import sys
import threading
import zlib
from collections import deque
from types import FrameType, ModuleType
from typing import Any, Callable, Iterator

MAX_LEAVES = 50_000
MAX_HITS = 300
_SCALARS = int, float, str, bytes, type(None)

Key = tuple[bool, Any]  # Whether it is an attribute, and else an index.
Member = tuple[str, str, int]


class Load(Warning):
    """Naming this in PYTHONWARNINGS imports the module, even under `python -S`."""


def _is_games(file: object) -> bool:
    return isinstance(file, str) and os.path.abspath(file).startswith(_TREE) and file != __file__


def _frames(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        if _is_games(frame.f_code.co_filename) and frame.f_code.co_filename[0] != "<":
            yield frame
        frame = frame.f_back


def _describe(frame: FrameType, line: int) -> dict[str, Any]:
    code = frame.f_code
    where = {"file": code.co_filename, "line": line, "function_line": code.co_firstlineno}
    return {"function": code.co_name, "allocates": False, "path": "", **where}


def _file_of(value: object) -> str:
    module = value if isinstance(value, ModuleType) else sys.modules.get(type(value).__module__)
    return getattr(module, "__file__", None) or ""


def _text(value: object) -> str:
    if isinstance(value, random.Random):
        return f"(state {zlib.crc32(repr(value.getstate()).encode())})"
    if isinstance(value, (set, frozenset, bytearray)):
        return repr(sorted(map(repr, value)))
    return repr(value) if isinstance(value, _SCALARS) else "(set)"


def _parts(value: Any) -> Iterator[tuple[str, Key, Member | None]]:
    if isinstance(value, dict):
        for key in [key for key in value if isinstance(key, (*_SCALARS, tuple))]:
            yield f".{key}" if isinstance(key, str) else f"[{key!r}]", (False, key), None
    elif isinstance(value, (list, tuple, deque)):
        yield from ((f"[{n}]", (False, n), None) for n in range(len(value)))
    elif _is_games(file := _file_of(value)) and not callable(value):
        owner = "" if isinstance(value, ModuleType) else f"{type(value).__name__}."
        for name in (*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())):
            if not name.startswith("__"):
                yield f".{name}", (True, name), (owner + name, os.path.abspath(file), 1)


def _get(value: Any, keys: tuple[Key, ...]) -> Any:
    try:
        for is_attribute, key in keys:
            value = getattr(value, key) if is_attribute else value[key]
    except (AttributeError, LookupError, TypeError):
        return "(absent)"
    return value


class _Probe:
    def __init__(self, folder: str) -> None:
        self._folder, self._main = folder, threading.get_ident()
        self._orders = open(os.path.join(folder, "orders"))
        self._places: dict[tuple[str, str | int], list[str]] = {}
        self._watched: dict[str, tuple[Callable[[], Any], str]] = {}
        self._last: list[dict[str, Any]] = []  # The stack of the line that has just run.
        self._hits = 0

    def _tell(self, name: str, news: object) -> None:
        with open(os.path.join(self._folder, name), "a") as file:
            print(json.dumps(news), file=file)

    def _roots(self) -> dict[str, Any]:
        modules = {name: m for name, m in [*sys.modules.items()] if _is_games(_file_of(m))}
        waiting = reversed([*_frames(sys._current_frames()[self._main])])
        functions = [frame for frame in waiting if frame.f_code.co_name != "<module>"]
        scopes = {frame.f_code.co_name: dict(frame.f_locals) for frame in functions}
        return {**modules, **scopes, "random": getattr(random, "_inst")}

    def _walk(self) -> Iterator[tuple[str, Any, tuple[Key, ...], tuple[Member, ...]]]:
        """Each value, as a path, a root and the keys that lead from there."""
        waiting = deque[Any]((name, root, (), ()) for name, root in self._roots().items())
        seen = set()
        for _ in range(MAX_LEAVES):
            if not waiting:
                return
            path, root, keys, members = entry = waiting.popleft()
            yield entry
            if id(value := _get(root, keys)) not in seen:
                seen.add(id(value))
                for suffix, key, member in _parts(value):
                    waiting.append(
                        (path + suffix, root, (*keys, key), (member,) if member else members)
                    )

    def memory(self) -> dict[str, Any]:
        leaves, chains = {}, dict[tuple[Member, ...], int]()
        for path, root, keys, members in self._walk():
            text = _text(_get(root, keys))
            leaves[path] = [0, text, text.strip("'"), chains.setdefault(members, len(chains))]
        return {"leaves": leaves, "chains": [*chains]}

    def _find(self, path: str) -> tuple[Any, tuple[Key, ...]]:
        """The value, or the innermost of its containers that exists yet."""
        found = (e for e in self._walk() if (path + ".").startswith((f"{e[0]}.", f"{e[0]}[")))
        _, root, keys, _ = max(found, key=lambda entry: len(entry[0]))
        return root, keys

    def watch(self, leaves: list[dict[str, Any]], reads: bool) -> None:
        for path in () if reads else [leaf["path"] for leaf in leaves]:
            root, keys = self._find(path)

            def look(root: Any = root, keys: tuple[Key, ...] = keys) -> str:
                value = _get(root, keys)
                return f"{len(value)} items" if isinstance(value, (list, dict)) else _text(value)

            self._watched[path] = look, look()

    def write(self, leaves: list[dict[str, Any]]) -> None:
        for leaf in leaves:
            root, (*keys, (is_attribute, key)) = self._find(leaf["path"])
            with contextlib.suppress(ValueError, SyntaxError, TypeError):
                owner, value = _get(root, (*keys,)), ast.literal_eval(leaf["raw"])
                setattr(owner, key, value) if is_attribute else owner.__setitem__(key, value)

    def visits(self, places: list[dict[str, Any]]) -> None:
        for place in places:
            key = place["source"], place.get("function") or place["line"]
            self._places.setdefault(key, []).append(place["name"])

    def obey(self) -> None:
        self._orders.readline()
        with open(os.path.join(self._folder, "order.json")) as file:
            order, answer = json.load(file), None
        try:
            answer = getattr(self, order.pop("op"))(**order)
        finally:
            self._tell("answers", answer)

    def _trace(self, frame: FrameType, event: str, _: object) -> Any:
        code = frame.f_code
        if not _is_games(code.co_filename):
            return None
        place = code.co_filename, code.co_name if event == "call" else frame.f_lineno
        for name in self._places.pop(place, ()):
            self._tell("news", {"visited": name})
        if self._watched and self._hits < MAX_HITS:
            for path, (look, before) in [*self._watched.items()]:
                if (value := look()) != before:
                    self._watched[path], self._hits = (look, value), self._hits + 1
                    self._tell("news", {"path": path, "value": value, "stack": self._last})
            next_to_run = frame.f_back if event == "return" else frame
            self._last = [_describe(each, each.f_lineno) for each in _frames(next_to_run)]
        return self._trace

    def start(self) -> None:
        def serve() -> None:
            while True:
                self.obey()

        self.obey()  # Before the game starts.
        threading.Thread(target=serve, daemon=True).start()
        sys.settrace(self._trace)


# A launcher may be in Python too, so the variable is left for its children.
if _FOLDER := os.environ.get("DOUBLETAKE_PROBE"):
    _TREE = os.environ["DOUBLETAKE_TREE"] + os.sep
    _Probe(_FOLDER).start()
