"""Reads, writes and copies the files that users and games keep."""

import codecs
import contextlib
import json
import os
import shutil
from pathlib import Path
from typing import Any, Iterator

from .errors import UserError

MAX_JSON_BYTES = 512 << 20


def decode(data: bytes, errors: str = "strict") -> str:
    """Decodes text as editors and shells save it: in UTF-8, or in UTF-16 as PowerShell does."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16" if is_utf16 else "utf-8-sig", errors)


def write_atomically(path: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, whatever happens to the writer or the disk."""
    partial = path.with_name(f".{path.name}.{os.getpid()}.partial")
    try:
        if isinstance(content, str):
            content = content.encode(errors="backslashreplace")
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _plain_files(folder: Path) -> list[Path]:
    return [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]


@contextlib.contextmanager
def copying_changes(folder: Path, copy: Path) -> Iterator[None]:
    """Copies the files of `folder` that the block writes into `copy`, which is emptied first."""
    shutil.rmtree(copy, ignore_errors=True)
    # A file's time is too coarse to be compared with now, so every file is dated to 1970 first.
    for path in _plain_files(folder):
        os.utime(path, (1, 1))
    yield
    for path in _plain_files(folder):
        if path.stat().st_mtime != 1:
            copied = copy / path.relative_to(folder)
            copied.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copied)


def read_json(path: Path, remedy: str) -> Any:
    try:
        if path.stat().st_size > MAX_JSON_BYTES:
            raise UserError(f"{path}: larger than 512 MiB. {remedy}")
        return json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}. {remedy}") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: not valid JSON ({error}). {remedy}") from None


def read_versioned(path: Path, kind: str, newest: int, remedy: str) -> dict[str, Any]:
    """Reads a JSON file of ours, and checks the `format` and `version` that it states."""
    data = read_json(path, remedy)
    if not isinstance(data, dict) or data.get("format") != f"doubletake {kind}":
        raise UserError(f"{path}: not a doubletake {kind}. {remedy}")
    if type(data.get("version")) is not int or data["version"] < 1:
        raise UserError(f"{path} is damaged: 'version' is not a whole number from 1 up. {remedy}")
    if data["version"] > newest:
        raise UserError(
            f"{path}: {kind} format {data.get('version')}, but this doubletake reads up to "
            f"{newest}. Update doubletake."
        )
    return data
