"""Packs a game's source or binary into one archive, for workers on other machines.

The archive is named by its hash, so a worker unpacks and builds each version only once.
"""

import gzip
import hashlib
import io
import os
import tarfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Iterator

from ..model.game import Game
from ..support import cache, git
from ..support.errors import UserError
from ..support.scratch import Scratch
from ..targets import building, inventory

MAX_BYTES = 1 << 30


@dataclass(frozen=True)
class Manifest:
    digest: str
    root: str  # The target's folder, relative to the top of the archive.
    file: str  # The target file, likewise.


def _visible_files(folder: Path) -> list[str]:
    names = git.listed_files(folder, "--others") if git.repository(folder) else []
    return [name for name in names or os.listdir(folder) if "/." not in f"/{name}"]


def _files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Yields what git tracks, through submodules and links. Outside git, it yields visible files.

    An untracked or hidden file, such as .env, is where people keep what must not leave the machine.
    """
    real = folder.resolve()
    if any(path.is_relative_to(real) for path in above):  # A link back up would never end.
        return
    names = git.listed_files(folder, "--cached") if git.repository(folder) else []
    if not names:
        names = _visible_files(folder)
    for path in (folder / name for name in names):
        if path.is_file():
            yield path
        elif path.is_dir():
            yield from _files(path, above | {real})


def _is_result(path: Path, top: Path, out: Path) -> bool:
    """Says whether `path` is a part of the campaign's results, which workers do not need."""
    return out not in top.parents and out in path.resolve().parents


def _paths(game: Game, out: Path) -> tuple[Path, list[Path]]:
    """Returns the folder at the top of the archive, and the files to put in it."""
    target = game.target
    top = git.repository(target.root)
    if not top or not git.listed_files(top, "--cached"):
        top = target.root
    paths = {*_files(top), *_files(target.root)}  # Git may not know the game's folder yet.
    if not any(target.builds[name].build for name in game.built):
        for name in game.built:  # Workers cannot build these programs, and git may ignore them.
            paths.update(path.resolve() for path in inventory.programs(target, name).values())
    wanted = [path for path in paths if top in path.parents and not _is_result(path, top, out)]
    return top, sorted(path for path in wanted if path.is_file())


def untracked(game: Game, out: Path) -> list[str]:
    """Lists the new files in the game's folder that workers do not get."""
    root = game.target.root
    if not git.repository(root):
        return []
    top, sent = _paths(game, out.resolve())
    unsent = {root / name for name in git.listed_files(root, "--others")} - {*sent}
    names = (p.relative_to(root) for p in unsent if not _is_result(p, top, out.resolve()))
    return sorted(map(str, names))


def pack(game: Game, out: Path) -> tuple[Manifest, bytes]:
    top, paths = _paths(game, out.resolve())
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        raise UserError(
            f"{top} holds over 1 GiB to send to workers. Have git ignore what is not needed."
        )
    buffer = io.BytesIO()
    # The entries have no times or owners, so that the same files give the same hash.
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in paths:
            data, entry = path.read_bytes(), tarfile.TarInfo(str(path.relative_to(top)))
            entry.size, entry.mode = len(data), 0o755 if os.access(path, os.X_OK) else 0o644
            archive.addfile(entry, io.BytesIO(data))
    root = game.target.root.relative_to(top)
    digest = hashlib.sha256(buffer.getvalue()).hexdigest()[:20]
    manifest = Manifest(digest, str(root), str(root / game.target.path.name))
    return manifest, gzip.compress(buffer.getvalue(), compresslevel=1)


def is_unpacked(manifest: Manifest) -> bool:
    return (cache.folder() / f"source-{manifest.digest}").exists()


def unpack_and_build(game: Game, manifest: Manifest, data: bytes | None, scratch: Scratch) -> Game:
    """Returns `game` as built on this machine. `data` may be None if it `is_unpacked` already."""

    def extract(folder: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(data or b"")) as archive:
            archive.extractall(folder)

    top = cache.entry(f"source-{manifest.digest}", extract)
    (top / manifest.root).mkdir(parents=True, exist_ok=True)
    target = replace(game.target, root=top / manifest.root, path=top / manifest.file, tree=top)
    built = building.build(target, game.built, scratch, lambda _: None)
    for name, reason in built.unbuilt.items():
        raise UserError(f"a worker cannot make the {name} build: {reason}.")
    return replace(game, target=target)
