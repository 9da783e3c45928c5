"""Provides a private folder for sockets, recordings and saves. It never outlives the harness."""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator, Mapping

from . import git, janitor

MAX_BASE_BYTES = 48  # An ipc:// path holds 107 bytes, and ours add up to 55 to the base.
MIN_FREE_MEMORY_DISK = 2 << 30  # Chosen by judgement. Docker's /dev/shm, for one, has only 64 MiB.


@dataclass(frozen=True)
class Scratch:
    root: Path
    path: Path
    # Our child processes get this environment. It has the mark by which the janitor knows them.
    environment: Mapping[str, str]

    def new_path(self, suffix: str = "") -> Path:
        return self.path / (secrets.token_hex(6) + suffix)

    @contextlib.contextmanager
    def room(self) -> Iterator["Scratch"]:
        """Makes a subfolder that is deleted when the block ends."""
        path = self.root / secrets.token_hex(4)
        path.mkdir()
        try:
            yield replace(self, path=path)
        finally:
            shutil.rmtree(path, ignore_errors=True)


def _base(in_memory: bool) -> str:
    if in_memory and "TMPDIR" not in os.environ and os.access("/dev/shm", os.W_OK):
        if shutil.disk_usage("/dev/shm").free >= MIN_FREE_MEMORY_DISK:
            return "/dev/shm"
    base = tempfile.gettempdir()
    return base if len(os.fsencode(base)) <= MAX_BASE_BYTES else "/tmp"


@contextlib.contextmanager
def open_scratch(in_memory: bool = True) -> Iterator[Scratch]:
    """`in_memory` prefers a RAM disk, which is quick but may refuse to run programs."""
    root = Path(_base(in_memory), f"doubletake-{secrets.token_hex(5)}")
    with subprocess.Popen(
        [sys.executable, "-P", janitor.__file__, root],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            root.mkdir(mode=0o700)
            yield Scratch(root, root, {**git.neutral_environment(), janitor.MARK: str(root)})
        finally:
            guard.communicate(b"goodbye")
