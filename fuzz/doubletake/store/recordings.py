"""Writes and reads the recordings that a campaign keeps, as a regression suite for later builds.

recordings/ holds only the game's own files, so that `game --verify recordings/*` works. Beside it,
recordings.json says how each was played and what it showed.
"""

import base64
import contextlib
import hashlib
import json
import os
import re
import zlib
from pathlib import Path
from typing import Any, Sequence

from ..model.recording import Recording, to_text, unpack
from ..support import files, typed
from ..support.errors import UserError
from . import upgrade

FOLDER, INDEX = "recordings", "recordings.json"
_REMEDY = f"Name a campaign's folder, or one that holds copies of its {FOLDER}/ and {INDEX}."
_PLAIN_NAME = re.compile(r"(?!\.+$)[^/\0]+")


def _entry(recording: Recording) -> dict[str, Any]:
    fields = typed.dump(recording, {bytes: to_text})
    del fields["data"]
    file = f"case-{recording.case}{''.join(Path(recording.name).suffixes)}"
    return {"file": file, "sha256": recording.sha256, **dict(sorted(fields.items()))}


def _index(out: Path) -> dict[str, Any]:
    """The file may come from anyone, so a name in it must not lead out of its folder."""
    index = files.read_versioned(out / INDEX, "recordings", upgrade.RECORDINGS_VERSION, _REMEDY)
    entries = index.get("recordings")
    if not isinstance(entries, list) or not all(map(_has_plain_names, entries)):
        raise UserError(f"{out / INDEX} is damaged: its list of files is wrong. {_REMEDY}")
    return index


def _has_plain_names(entry: Any) -> bool:
    names = [entry.get("file"), entry.get("name")] if isinstance(entry, dict) else [None]
    return all(isinstance(name, str) and _PLAIN_NAME.fullmatch(name) for name in names)


def _is_untouched(folder: Path, entry: dict[str, Any]) -> bool:
    path = folder / entry["file"]
    if path.is_symlink() or not path.is_file():
        return False
    return hashlib.sha256(path.read_bytes()).hexdigest() == entry.get("sha256")


def write(out: Path, game: str, recordings: Sequence[Recording]) -> None:
    """Never replaces a file, and deletes only those that the last index lists as they still are."""
    if not recordings:
        return
    (folder := out / FOLDER).mkdir(exist_ok=True)
    entries = [*map(_entry, recordings)]
    wanted = {entry["file"] for entry in entries}
    with contextlib.suppress(UserError):  # There may be no index yet.
        for old in _index(out)["recordings"]:
            if old["file"] not in wanted and _is_untouched(folder, old):
                (folder / old["file"]).unlink(missing_ok=True)
    index = {
        "format": "doubletake recordings",
        "version": upgrade.RECORDINGS_VERSION,
        "game": game,
        "recordings": entries,
    }
    files.write_atomically(out / INDEX, json.dumps(index, indent=1) + "\n")
    for entry, recording in zip(entries, recordings):
        if not os.path.lexists(folder / entry["file"]):
            files.write_atomically(folder / entry["file"], recording.data)


def read(path: Path) -> tuple[str, dict[Path, Recording]]:
    """Returns the game's name and its recordings. `path` may also be recordings/ or its index."""
    is_inside = path.resolve().name in (FOLDER, INDEX) and not (path / INDEX).exists()
    out = Path(os.path.normpath(path / "..")) if is_inside else path
    index, found = _index(out), {}
    for entry in index["recordings"]:
        file = out / FOLDER / entry["file"]
        if not file.exists():  # The user has dropped it from the suite.
            continue
        if not _is_untouched(file.parent, entry):
            raise UserError(f"{file} is not the file that was recorded. Restore it, or delete it.")
        try:
            fields = {**entry, "data": to_text(file.read_bytes())}
            found[file] = typed.load(Recording, fields, {bytes: base64.b64decode})
            unpack(found[file].captures)
        except (ValueError, TypeError, zlib.error) as error:
            raise UserError(f"{out / INDEX} is damaged: {error}. {_REMEDY}") from None
    if not found:
        raise UserError(f"{out / FOLDER} holds none of the files that {INDEX} lists. {_REMEDY}")
    return str(index.get("game")), found
