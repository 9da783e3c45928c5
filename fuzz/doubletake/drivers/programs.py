"""Tells whose code a running process holds: a game's own, or an interpreter's."""

import os
import re
from pathlib import Path
from typing import NamedTuple

import psutil

_SYSTEM_FOLDERS = ("/bin/", "/lib/", "/lib64/", "/usr/bin/", "/usr/lib", "/usr/local/lib")
_INTERPRETER = re.compile(
    r"(python|pypy|love|lua|luajit|java|perl|ruby|node|deno|bun|php|tclsh|wish|guile|racket|sbcl"
    r"|mono|dotnet|godot|wine|[gm]?awk|(ba|da|k|z)?sh|busybox|ld-linux)([-_.]?v?\d.*|-x86.*)?",
    re.IGNORECASE,
)
# A program that has loaded one of these only starts that runtime, whatever it is called. The last
# is the extension module by which PyInstaller unpacks a game.
_RUNTIME = re.compile(r"/lib(love|jvm|coreclr|mono|node)[^a-z][^/]*$|/lib-dynload/_struct\.")


def _is_systems(path: Path) -> bool:
    return str(path).startswith(_SYSTEM_FOLDERS) and "games" not in path.parts


def _has_godot_pack(path: Path) -> bool:
    """An exported Godot game is the engine under another name, with the scripts in a pack."""
    with path.open("rb") as file:
        file.seek(-4, os.SEEK_END)
        return file.read() == b"GDPC" or path.with_suffix(".pck").exists()


class Program(NamedTuple):
    path: Path
    libraries: frozenset[Path]

    @classmethod
    def of(cls, pid: int) -> "Program":
        path = Path(psutil.Process(pid).exe())
        rows = Path(f"/proc/{pid}/maps").read_text(errors="surrogateescape").splitlines()
        mappings = (row.split(maxsplit=5) for row in rows)
        code = {Path(row[5]) for row in mappings if "x" in row[1] and row[-1].startswith("/")}
        return cls(path, frozenset(code - {path}))

    @property
    def is_python(self) -> bool:
        return bool(re.fullmatch(r"python[\d.]*", self.path.name))

    @property
    def is_interpreter(self) -> bool:
        """Debian keeps its games in folders called `games`, and its interpreters elsewhere."""
        return (
            _is_systems(self.path)
            or bool(_INTERPRETER.fullmatch(self.path.name))
            or any(_RUNTIME.search(str(library)) for library in self.libraries)
            or _has_godot_pack(self.path)
        )

    @property
    def own_libraries(self) -> list[Path]:
        return [
            path
            for path in self.libraries
            if not _is_systems(path) and not path.name.startswith("libdoubletake") and path.exists()
        ]
