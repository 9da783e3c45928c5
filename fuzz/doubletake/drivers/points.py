"""Lists the coverage points of a compiled game, and keeps each file's list in the cache.

remote/host/points/main.c describes the program that does the work, and what it prints.
"""

import functools
import hashlib
import json
import re
import subprocess
from pathlib import Path
from typing import Any, Iterable, NamedTuple

from ..model.code_map import CodeMap, Function, Module, SourceFile, Variable
from ..support import cache
from . import native

# The ELF note that names a file's separate debug info. Linkers put it near the start.
_BUILD_ID = re.compile(rb"\x04\0\0\0\x14\0\0\0\x03\0\0\0GNU\0(.{20})", re.DOTALL)
_DEBUG_INFO = Path("/usr/lib/debug/.build-id")


class _Binary(NamedTuple):
    path: Path
    report: Any
    sites: bytes


@functools.cache
def _lister() -> Path:
    return native.built("points") / "bin/doubletake-points"


def _version(path: Path) -> str:
    """Hashes all that decides a file's points. Installing its debug symbols changes them too."""
    content = path.read_bytes()
    build_id = found[1].hex() if (found := _BUILD_ID.search(content)) else ""
    has_symbols = (_DEBUG_INFO / build_id[:2] / f"{build_id[2:]}.debug").exists()
    version = hashlib.sha256(content)
    version.update(ascii((path.name, has_symbols)).encode() + _lister().read_bytes())
    return version.hexdigest()[:24]


def _read(path: Path) -> _Binary:
    lister = _lister()  # Building it takes the cache's lock, and so does filling an entry.

    def fill(folder: Path) -> None:
        done = subprocess.run([lister, path, folder / "sites"], check=True, capture_output=True)
        (folder / "report.json").write_bytes(done.stdout)

    folder = cache.entry(f"code-map.{_version(path)}", fill)
    report = json.loads((folder / "report.json").read_text("utf-8", "replace"))
    return _Binary(path, report, (folder / "sites").read_bytes())


def _linked(program: _Binary, libraries: Iterable[Path]) -> list[_Binary]:
    """Leaves out the libraries that come from dlopen, which is too late for the shim."""
    by_name = {library.report["soname"]: library for library in map(_read, sorted(libraries))}
    linked = [program]
    for binary in linked:  # It grows meanwhile.
        linked += [by_name.pop(name) for name in binary.report["needed"] if name in by_name]
    return linked


def code_map_of(program: Path, libraries: Iterable[Path]) -> CodeMap:
    """A library counts if it has the program's unit, so lines and blocks are never added up."""
    main = _read(program)
    unit, total = main.report["unit"], 0
    functions: list[Function] = []
    files: list[SourceFile] = []
    modules: list[Module] = []
    for path, report, sites in _linked(main, libraries):
        if report["unit"] != unit:
            continue
        modules.append(Module(str(path), total, sites))
        for name, file, line, first, size in report["functions"]:
            functions.append(Function(name, file, line, total + first, size))
        first = total
        for file, lines in report["files"]:
            files.append(SourceFile(file, first, tuple(lines)))
            first += len(lines)
        total += report["total"]
    variables = (Variable(at, size, bool(real)) for at, size, real in main.report["variables"])
    return CodeMap(unit, total, tuple(variables), tuple(functions), tuple(files), tuple(modules))
