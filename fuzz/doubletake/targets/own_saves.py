"""Reads the saves that a user wants every run to start with.

They are read once, so the user may play on meanwhile. A campaign, a corpus and a failure hold only
a hash of them. The files themselves stay in the user's cache under that hash, unless the user asks
for them to be shared.
"""

import base64
import hashlib
import json
import os
import re
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Iterable, Iterator, Sequence

from ..model.target import IN_HOME, SaveFile, Target
from ..support import cache, files
from ..support.errors import UserError

NAME = "saves.json"
# They are copied for every run. Both limits were chosen by judgement; docs/recording.md has them.
MAX_FILES, MAX_BYTES = 1000, 64 << 20


def absolute(spec: str) -> str:
    """Makes the PATH of a PATH[=PLACE] independent of the working folder."""
    path, separator, place = spec.partition("=")
    return f"{os.path.abspath(os.path.expanduser(path))}{separator}{place}"


def _usual_place(source: Path) -> str:
    """A save from a hidden folder of the home goes back there. Any other goes to the home's top."""
    if source.is_relative_to(Path.home()):
        if (inside := str(source.relative_to(Path.home()))).startswith("."):
            return IN_HOME + inside
    return IN_HOME if source.is_dir() else IN_HOME + source.name


def _named_place(place: str, source: Path, target: Target) -> str:
    """The shell may have turned a ~ into the real home, which the game never sees."""
    path, home = Path(os.path.expanduser(place)), Path.home()
    if source.is_file() and (place.endswith("/") or (target.root / path).is_dir()):
        path /= source.name
    in_project = path.is_relative_to(target.root) and not home.is_relative_to(target.root)
    if path.is_relative_to(home) and (place.startswith("~") or not in_project):
        return IN_HOME + str(path.relative_to(home))
    return str(path)


def _files_of(spec: str, target: Target) -> Iterator[tuple[Path, str]]:
    """Yields each file with its place."""
    name, _, named = spec.partition("=")
    source = Path(os.path.abspath(target.root / os.path.expanduser(name)))
    if not (name and (source.is_file() or source.is_dir())):
        raise UserError(f"the saves '{spec}': {source} is no file or folder. Check its path.")
    place = PurePosixPath(_named_place(named, source, target) if named else _usual_place(source))
    if source.is_file():
        yield source, str(place)
    else:
        inside = (path for path in source.rglob("*") if path.is_file())
        yield from ((path, str(place / path.relative_to(source))) for path in inside)


def _require_room_for(place: str, target: Target) -> None:
    path = PurePosixPath(place)
    if ".." in path.parts or str(path) != place:
        raise UserError(f"a save cannot go to {place}. Write that place without '..'.")
    if place.startswith(IN_HOME):
        return
    if target.host and target.unconfined:
        raise UserError(
            f"a save cannot go to {place} without the sandbox, since it would replace your own "
            f"file. Name a place in the game's home, such as {IN_HOME}{path.name}."
        )
    if path.is_absolute() and not target.host:
        raise UserError(
            f"a ported game's save cannot go to {place}. Name a place in its home, such as "
            f"{IN_HOME}{path.name}, or one in its working folder, such as {path.name}."
        )


def _with_files(target: Target, saves: Iterable[SaveFile]) -> Target:
    ordered = sorted(saves)
    for save in ordered:
        _require_room_for(save.place, target)
    return replace(target, own_saves=(*ordered,))


def pack(saves: Sequence[SaveFile]) -> bytes:
    """Returns the contents of saves.json."""
    encoded = {place: base64.b64encode(data).decode() for place, data in saves}
    return json.dumps(encoded, indent=1).encode()


def hash_of(target: Target) -> str:
    """Returns "" if it has no saves."""
    return hashlib.sha256(pack(target.own_saves)).hexdigest()[:16] if target.own_saves else ""


def read(target: Target, flag: str | None) -> Target:
    """Gives the target the saves that --saves names, or else those that its file does."""
    paths, size = dict[str, Path](), 0
    for spec in [absolute(flag)] if flag else target.saves.start:
        count = 0
        for count, (path, place) in enumerate(_files_of(spec, target), 1):
            paths[place], size = path, size + path.stat().st_size
            if len(paths) > MAX_FILES or size > MAX_BYTES:
                raise UserError(
                    f"the saves '{spec}' are over {MAX_FILES:,} files or {MAX_BYTES >> 20} MiB, "
                    "and every run would copy them. Name only the saves that the game should load."
                )
        if not count:
            raise UserError(f"the saves '{spec}': that folder holds no file. Check its path.")
    target = _with_files(target, (SaveFile(place, paths[place].read_bytes()) for place in paths))

    def keep(folder: Path) -> None:
        folder.chmod(0o700)
        (folder / NAME).write_bytes(pack(target.own_saves))

    if paths:
        cache.entry(f"saves-{hash_of(target)}", keep)
    return target


def recall(target: Target, wanted: object, folder: Path) -> Target:
    """Gives the target the saves with this hash, with which something in `folder` was found."""
    if not wanted:
        return target
    paths = [folder / NAME]
    if re.fullmatch("[0-9a-f]+", str(wanted)):
        paths.insert(0, cache.folder() / f"saves-{wanted}" / NAME)
    remedy = "Name them with --saves, or have their owner run with --share-saves."
    for path in filter(Path.is_file, paths):
        try:
            stored = files.read_json(path, remedy).items()
            saves = [SaveFile(place, base64.b64decode(data)) for place, data in stored]
        except (AttributeError, TypeError, ValueError):
            raise UserError(f"{path} is damaged. {remedy}") from None
        if hash_of(found := _with_files(target, saves)) == wanted:
            return found
    if target.saves.start and hash_of(found := read(target, None)) == wanted:
        return found
    raise UserError(f"{folder} began from saves that are not on this machine. {remedy}")
