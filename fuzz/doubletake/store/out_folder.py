"""Claims the --out folder for one campaign. The folder may hold the user's own files too."""

import contextlib
import fcntl
import hashlib
import itertools
import os
import time
from pathlib import Path
from typing import Iterable, Iterator

from ..model.code_map import LCOV_HEADER
from ..support import cache
from ..support.errors import UserError
from . import corpus, database, recordings, upgrade

FAILURES, LCOV = "failures", "coverage.info"
_DATABASE_FILES = [database.NAME + suffix for suffix in ("", "-wal", "-shm", "-journal")]
# The files that are written again and again, each with a text that marks it as ours.
_REWRITTEN = {
    "summary.json": b'"format": "doubletake summary"',
    "junit.xml": b'<testsuite name="doubletake ',
    "index.html": b"default-src 'none'; img-src data:",
    corpus.NAME: b'"format": "doubletake corpus"',
    recordings.INDEX: b'"format": "doubletake recordings"',
    LCOV: LCOV_HEADER.encode(),
}
_MARK_WITHIN_BYTES = 4096


def trees_of(out: Path) -> Path:
    """Returns the folder that keeps the trees of --ref and --against until the campaign ends.

    They hold the user's source and git settings, so they lie outside `out`, which gets shared.
    """
    name = hashlib.sha256(os.fsencode(out.resolve())).hexdigest()[:12]
    return upgrade.trees_in(out) or cache.folder() / f"trees-{name}"


def _new_dated() -> Path:
    parent, date = Path("campaigns"), time.strftime("%Y-%m-%d-%H%M%S")
    parent.mkdir(exist_ok=True)
    for count in itertools.count(1):
        with contextlib.suppress(FileExistsError):
            out = parent / (date if count == 1 else f"{date}-{count}")
            out.mkdir()
            break
    return out


def _starts_with_mark(path: Path, mark: bytes) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return mark in file.read(_MARK_WITHIN_BYTES)


def require_own_reports(out: Path) -> None:
    """Refuses a campaign's folder in which a file of the user's has the name of one of ours."""
    for name, mark in _REWRITTEN.items():
        path = out / name
        if os.path.lexists(path) and not _starts_with_mark(path, mark):
            raise UserError(f"doubletake did not write {path}, and would replace it. Move it away.")
    if (path := out / recordings.FOLDER).is_symlink() or path.is_file():
        raise UserError(f"doubletake did not write {path}, and needs that name. Move it away.")


def _require_room(out: Path, resume: bool) -> None:
    names = (*_DATABASE_FILES, *_REWRITTEN, FAILURES, recordings.FOLDER, upgrade.RETIRED_TREES)
    taken = [name for name in names if os.path.lexists(out / name)]
    has_campaign = database.NAME in taken
    if resume and has_campaign:
        require_own_reports(out)
    elif taken:
        advice = "add --resume to go on with it" if has_campaign else "move it away"
        raise UserError(f"{out} already holds {taken[0]}. Choose another --out, or {advice}.")


@contextlib.contextmanager
def claim(out: Path | None, resume: bool) -> Iterator[Path]:
    """Creates and locks the folder. If the block writes no results, it is put back as it was."""
    if resume and not out:
        raise UserError("--resume needs the --out of the campaign to go on with.")
    is_new = not (out and out.exists())
    out = out or _new_dated()
    out.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        descriptor = os.open(out, os.O_RDONLY)
        stack.callback(os.close, descriptor)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(
                f"another campaign is writing to {out}. Choose another --out."
            ) from None
        _require_room(out, resume)
        if not any(out.iterdir()):
            # This keeps results out of the user's `git status`, so they do not make the tree dirty.
            (out / ".gitignore").write_text("*\n")
            stack.callback(_release_if_unused, out, is_new)
        yield out


def _release_if_unused(out: Path, is_new: bool) -> None:
    if [path.name for path in out.glob("*")] == [".gitignore"]:
        (out / ".gitignore").unlink()
        if is_new:
            out.rmdir()


def abandon(out: Path) -> None:
    """Removes the database of a campaign that never began, so that --out can be used again."""
    for name in _DATABASE_FILES:
        (out / name).unlink(missing_ok=True)


def _bytes_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def size_mb(out: Path, due_bytes: int) -> float:
    """Measures the files in `out`, and in its folders of failures and of recordings.

    The recordings and coverage.info are written with the reports, and will then take `due_bytes`.
    """
    late = {out / LCOV, out / recordings.INDEX, *out.glob(f"{recordings.FOLDER}/*")}
    others = {*out.glob("*"), *out.glob(f"{FAILURES}/*/*")} - late
    return (_bytes_of(others) + max(due_bytes, _bytes_of(late))) / (1 << 20)
