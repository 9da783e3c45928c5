"""The user's cache, for things that are slow to make and safe to delete."""

import contextlib
import fcntl
import os
import re
import shutil
import stat
from pathlib import Path
from typing import Callable, Iterator

from .errors import UserError

# make, LD_PRELOAD, LOCPATH and SDL split a path at a space, a colon or a comma, and have no quotes.
_PLAIN_PATH = re.compile(r"[\w/.+@-]+")


def folder() -> Path:
    """Returns ~/.cache/doubletake, or a folder in /var/tmp if tools could not use that path."""
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    path = Path(base).absolute() / "doubletake"
    if not (_PLAIN_PATH.fullmatch(str(path)) and _PLAIN_PATH.fullmatch(str(path.resolve()))):
        return _private_folder(Path(f"/var/tmp/doubletake-cache-{os.getuid()}"))
    path.mkdir(parents=True, exist_ok=True)
    return path


def _private_folder(path: Path) -> Path:
    """Creates a folder, and refuses one that another user controls: programs are run from it."""
    path.mkdir(mode=0o700, exist_ok=True)
    status = path.lstat()
    if status.st_uid != os.getuid() or status.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        raise UserError(
            f"{path} cannot be the cache, since other users can write to it. "
            "Set XDG_CACHE_HOME to a folder with no space or punctuation in its path."
        )
    return path


@contextlib.contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Waits for other processes that work on `directory`."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def entry(name: str, fill: Callable[[Path], object]) -> Path:
    """Returns the cached folder `name`. `fill` makes it the first time, out of others' sight."""
    path = folder() / name
    if not path.exists():
        with locked(path.parent):
            if not path.exists():
                partial = path.with_name(name + ".partial")
                shutil.rmtree(partial, ignore_errors=True)
                partial.mkdir()
                fill(partial)
                partial.rename(path)
    return path
