"""The --out folder: one campaign's, with one writer."""

import contextlib
import fcntl
import itertools
import os
import time
from pathlib import Path
from typing import Iterator

from ..support.errors import UserError
from . import database

TREES = "builds"  # Working trees of --ref and --against, kept until the campaign is complete.


def _new_dated() -> Path:
    parent, date = Path("campaigns"), time.strftime("%Y-%m-%d-%H%M%S")
    parent.mkdir(exist_ok=True)
    for count in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            out = parent / (date if count == 1 else f"{date}-{count}")
            out.mkdir()
            break
    return out


@contextlib.contextmanager
def claim(out: Path | None, resume: bool) -> Iterator[Path]:
    if resume and not out:
        raise UserError("--resume needs the --out of the campaign to go on with.")
    out = out or _new_dated()
    out.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(out, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                f"another campaign is writing to {out}. Choose another --out."
            ) from None
        ours = (database.NAME, "summary.json", "junit.xml", "index.html", "failures", TREES)
        taken = [name for name in ours if (out / name).exists()]
        if taken and not (resume and database.NAME in taken):
            advice = "add --resume to go on with it" if database.NAME in taken else "move it away"
            raise UserError(f"{out} already holds {taken[0]}. Choose another --out, or {advice}.")
        # Keeps results out of the user's `git status`, and so out of "uncommitted changes".
        if not any(out.iterdir()):
            (out / ".gitignore").write_text("*\n")
        yield out
    finally:
        os.close(descriptor)


def abandon(out: Path) -> None:
    """Takes back a claim on which no campaign began, so that the same --out can be used again."""
    for suffix in ("", "-wal", "-shm"):
        (out / (database.NAME + suffix)).unlink(missing_ok=True)
    if [path.name for path in out.iterdir()] == [".gitignore"]:
        (out / ".gitignore").unlink()
        out.rmdir()


def size_mb(out: Path) -> float:
    """Of the results, which grow, and not of the builds, which do not."""
    paths = [*out.glob("*"), *out.glob("failures/*/*")]
    return sum(path.stat().st_size for path in paths if path.is_file()) / (1 << 20)
