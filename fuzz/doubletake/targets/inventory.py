"""Lists the files that make up a game, so that a change to any of them is noticed."""

import hashlib
import itertools
import os
import re
import shutil
from pathlib import Path
from typing import Iterator, Mapping

from ..model.target import MAIN, Target
from ..support import git

# Both were chosen by judgement, so that a large tree does not delay a run's start.
MAX_FILES = 20_000
MAX_HASHED_BYTES = 256 << 20  # Further files are known by their size.
_NO_PART = re.compile(
    r"(^|/)(\.|__pycache__/|campaigns/|nohup\.out$|corpus\.json$)|\.(md|rst)$|\blog\d*\b"
)


def which(program: str, hosted: bool) -> str | None:
    """Finds a program. The host also searches the folders for games, which root's PATH lacks."""
    found = shutil.which(program)
    if hosted and not found:
        return shutil.which(program, path="/usr/local/games:/usr/games")
    return found


def programs(target: Target, build: str) -> dict[str, Path]:
    """Returns the files that a build's commands name, by how the target file spells them."""
    commands = target.builds[build]
    words = [word for word in (*commands.play, *commands.replay) if "{python}" not in word]
    paths = {word: Path(target.expand((word,))[0]) for word in words}
    if target.host and words and (installed := which(words[0], hosted=True)):
        paths[words[0]] = Path(installed)
    return {word: path for word, path in paths.items() if path.is_absolute() and path.is_file()}


def name_of(target: Target) -> str:
    """Returns a name that tells the game from others, even if its target file gives none."""
    files = {Path(word).name for word in programs(target, MAIN)}
    return " ".join([target.name, *sorted(files)])


def _under_root(root: Path) -> Iterator[Path]:
    if git.repository(root):
        yield from (root / name for name in git.listed_files(root, "--cached", "--others"))
        return
    for folder, folders, names in os.walk(root):
        if "campaign.db" in names:  # It is one of our own output folders.
            folders.clear()
            continue
        folders[:] = [name for name in folders if not name.startswith(".")]
        yield from (Path(folder, name) for name in names)


def _digest(path: Path, by_content: bool) -> str:
    try:
        if not by_content:
            return f"{path.stat().st_size} bytes"
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()[:12]
    except OSError:
        return "unreadable"


def take(target: Target) -> dict[str, str]:
    """Hashes each file under the root that git does not ignore, and the programs on PATH."""
    found = itertools.islice(_under_root(target.root), MAX_FILES)
    names = [str(path.relative_to(target.root)) for path in found]
    names = [name for name in names if not _NO_PART.search(name)]
    names += filter(None, (shutil.which(b.play[0]) for b in target.builds.values() if b.play))
    sizes = {name: path.stat().st_size for name in names if (path := target.root / name).is_file()}
    # An empty file is most likely where this very run's output is about to go.
    names = sorted(filter(sizes.get, sizes), key=sizes.__getitem__)
    totals = itertools.accumulate(map(sizes.__getitem__, names))
    return {n: _digest(target.root / n, sum <= MAX_HASHED_BYTES) for n, sum in zip(names, totals)}


def changed(target: Target, inventory: Mapping[str, str]) -> str | None:
    """Returns one of the files that is no longer as it was, if any is."""
    for name, digest in inventory.items():
        if _digest(target.root / name, not digest.endswith("bytes")) != digest:
            return name
    return None
