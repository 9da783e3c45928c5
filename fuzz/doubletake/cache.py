"""The user's cache, for things that are slow to make and safe to delete."""

import contextlib
import fcntl
import os
import shutil
from pathlib import Path
from typing import Callable, Iterator


def folder() -> Path:
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    path = Path(base).absolute() / "doubletake"
    path.mkdir(parents=True, exist_ok=True)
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
    """The cached folder `name`, which `fill` makes the first time. Never seen half made."""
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
