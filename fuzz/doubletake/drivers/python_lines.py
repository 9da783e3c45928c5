"""Lists the coverage points of a game in Python, and hands them to python_tracer.py."""

import ast
import marshal
import os
import re
import shutil
import warnings
from pathlib import Path
from types import CodeType
from typing import Iterator

from ..model.code_map import LINES, CodeMap, Function, SourceFile
from . import python_tracer

TRACER = "sitecustomize.py"
_INSTALLED = re.compile(r"/lib(64)?/python[\d.]*/|/(site|dist)-packages/|/sitecustomize\.py$")


def install_tracer(folder: Path, code_map: CodeMap) -> None:
    """With an empty map, the tracer only lists the modules that run, for `code_map_of`."""
    shutil.copyfile(python_tracer.__file__, folder / TRACER)
    if code_map.total:
        points = {
            file.path: {line: point for point, line in enumerate(file.lines, file.first)}
            for file in code_map.files
        }
        (folder / python_tracer.POINTS).write_bytes(marshal.dumps(points))


def _own_modules(folder: Path) -> set[Path]:
    """An installed package is the game's own only if it was started with `python -m`."""
    names = (folder / python_tracer.SEEN).read_bytes().split(b"\0")[:-1]
    seen = {Path(os.fsdecode(name)) for name in names}
    started = [path.parent for path in seen if path.name == "__main__.py"]
    return {
        path
        for path in seen
        if not _INSTALLED.search(str(path)) or any(map(path.is_relative_to, started))
    }


def _related(path: Path, tree: ast.Module) -> Iterator[Path]:
    """Yields the files that a module may import later: its package, and what it names beside it."""
    if path.name == "__init__.py":
        yield from path.parent.rglob("*.py")
    for node in ast.walk(tree):
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            package = getattr(node, "module", None) or ""
            for name in (package, *(f"{package}.{alias.name}" for alias in node.names)):
                module = path.parent.joinpath(*name.split("."))
                if name:
                    yield from (Path(f"{module}.py"), module / "__init__.py")


def _lines(code: CodeType) -> set[int]:
    inner = (_lines(each) for each in code.co_consts if isinstance(each, CodeType))
    return {line for _, _, line in code.co_lines() if line}.union(*inner)


def _functions(file: SourceFile, tree: ast.Module) -> Iterator[Function]:
    """A function's points are its body's, since the `def` line runs when it is defined."""
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            body = range(max(node.body[0].lineno, node.lineno + 1), (node.end_lineno or 0) + 1)
            if points := [n for n, line in enumerate(file.lines, file.first) if line in body]:
                yield Function(node.name, file.path, node.lineno, points[0], len(points))


def _parse(path: Path) -> tuple[ast.Module, set[int]] | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(path.read_bytes())
            return tree, _lines(compile(tree, path, "exec", dont_inherit=True))
    except (OSError, SyntaxError, ValueError):  # It may be written for a later Python.
        return None


def code_map_of(folder: Path) -> CodeMap:
    """Returns the lines of the game that ran with a tracer in `folder`."""
    parsed: dict[Path, tuple[ast.Module, set[int]]] = {}
    waiting = _own_modules(folder)
    while waiting:
        path = waiting.pop()
        if module := _parse(path):
            parsed[path] = module
            related = {each.resolve() for each in _related(path, module[0]) if each.is_file()}
            waiting |= related - parsed.keys()
    files: list[SourceFile] = []
    functions: list[Function] = []
    total = 0
    for path in sorted(parsed):
        tree, lines = parsed[path]
        if lines:
            files.append(SourceFile(str(path), total, tuple(sorted(lines))))
            functions += _functions(files[-1], tree)
            total += len(lines)
    return CodeMap(LINES, total, functions=tuple(functions), files=tuple(files))
