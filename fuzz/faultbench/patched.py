"""Which functions of a planted copy its patches changed."""

import re
from pathlib import Path

from doubletake.support import git

_HUNK = re.compile(r"@@ -\S+ \+(\d+)(?:,(\d+))? @@")
# clang-format leaves only a definition's first line and closing brace in the first column.
_DEFINITION = re.compile(r"(?:__attribute__\(\(.*\)\) )?[\w *]*?(\w+)\(.*[{,(]$")


def enclosing_function(lines: list[str], number: int) -> str | None:
    for line in reversed(lines[:number]):
        if line.startswith("}"):
            return None
        if match := _DEFINITION.match(line):
            return match[1]
    return None


def functions(folder: Path) -> set[tuple[str, str]]:
    """Each as the name of its file, without folders, and its own name."""
    found = set()
    for name in git.run(folder, "diff", "--name-only", "HEAD").splitlines():
        lines = (folder / name).read_text().splitlines()
        diff = git.run(folder, "diff", "--no-ext-diff", "--no-color", "-U0", "HEAD", "--", name)
        for start, count in _HUNK.findall(diff):
            for number in range(int(start), int(start) + max(1, int(count or 1))):
                if function := enclosing_function(lines, number):
                    found.add((Path(name).name, function))
    return found
