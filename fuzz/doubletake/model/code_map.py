"""A `CodeMap` numbers the pieces of a game's code, so that coverage is a set of integers.

Each piece is a *point*: one source line, or one basic block of a program without debug info.
"""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Collection, Iterator, NamedTuple

LINES, BLOCKS = "lines", "blocks"
LCOV_HEADER = "TN:doubletake\n"  # This names the test, and marks the file as ours.


class Variable(NamedTuple):
    """A scalar in the program's global data."""

    offset: int  # From the start of the program's first mapping.
    size: int
    is_real: bool  # It is a float or a double.


class Function(NamedTuple):
    name: str  # Such as `mille+0x6f0e`, if it has no symbol.
    file: str  # Without debug info, this is empty and the line is 0.
    line: int
    first: int  # Its points are consecutive, and this is the first.
    size: int

    @property
    def points(self) -> range:
        return range(self.first, self.first + self.size)


class SourceFile(NamedTuple):
    path: str
    first: int  # The point of its first line. The others follow.
    lines: tuple[int, ...]


class Module(NamedTuple):
    """The program or one of its libraries, with what the shim needs to set breakpoints in it."""

    path: str
    first: int  # Its first point.
    sites: bytes  # remote/shim/coverage.h has their layout.


@dataclass(frozen=True)
class CodeMap:
    unit: str
    total: int  # The points are numbered from 0.
    variables: tuple[Variable, ...] = field(default=(), repr=False)
    functions: tuple[Function, ...] = field(default=(), repr=False)
    files: tuple[SourceFile, ...] = field(default=(), repr=False)
    modules: tuple[Module, ...] = field(default=(), repr=False)  # A Python game has none.

    @property
    def layout(self) -> str:
        """Two builds with the same layout give their points the same numbers, wherever they lie."""
        shape = self.unit, self.total, [(own.name, own.first, own.size) for own in self.functions]
        return hashlib.sha256(ascii(shape).encode()).hexdigest()[:16]

    def moved(self, old: str, new: str) -> "CodeMap":
        """Returns the map with the sources of the folder `old` in the folder `new`."""

        def move(path: str) -> str:
            return new + path.removeprefix(old) if path.startswith(f"{old}/") else path

        functions = tuple(own._replace(file=move(own.file)) for own in self.functions)
        files = tuple(own._replace(path=move(own.path)) for own in self.files)
        return replace(self, functions=functions, files=files)

    def never_run(self, reached: Collection[int], most: int) -> list[Function]:
        """Returns the largest functions of which no point was reached."""
        points = frozenset(reached)
        missed = [function for function in self.functions if points.isdisjoint(function.points)]
        return sorted(missed, key=lambda function: -function.size)[:most]

    def lcov(self, reached: Collection[int]) -> str | None:
        """Returns a tracefile for genhtml, or None if lines are unknown. Each count is 0 or 1."""
        if self.unit != LINES:
            return None
        points = frozenset(reached)
        # A header's lines may be compiled into several modules, and each file gets one record.
        lines: dict[str, dict[int, bool]] = {}
        for file in self.files:
            ran = lines.setdefault(file.path, {})
            for point, line in enumerate(file.lines, file.first):
                ran[line] = ran.get(line, False) or point in points
        functions: dict[str, dict[tuple[int, str], bool]] = {path: {} for path in lines}
        for function in self.functions:
            called, key = functions[function.file], (function.line, function.name)
            called[key] = called.get(key, False) or not points.isdisjoint(function.points)
        rows = (row for path in lines for row in _record(path, functions[path], lines[path]))
        return LCOV_HEADER + "".join(f"{row}\n" for row in rows)


def _record(
    path: str, functions: dict[tuple[int, str], bool], lines: dict[int, bool]
) -> Iterator[str]:
    yield f"SF:{path}"
    names: set[str] = set()
    for (line, name), called in sorted(functions.items()):
        # lcov knows a function by its name alone, which overloads share, and ends it at a comma.
        name = name.replace(",", ";")
        name = f"{name}:{line}" if name in names else name
        names.add(name)
        yield f"FN:{line},{name}"
        yield f"FNDA:{called:d},{name}"
    yield f"FNF:{len(functions)}"
    yield f"FNH:{sum(functions.values())}"
    for line, ran in sorted(lines.items()):
        yield f"DA:{line},{ran:d}"
    yield f"LF:{len(lines)}"
    yield f"LH:{sum(lines.values())}"
    yield "end_of_record"
