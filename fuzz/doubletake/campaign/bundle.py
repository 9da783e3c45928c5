"""A game's source or binary as one archive, named by its hash, for workers on other machines."""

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
class Label:
    digest: str
    root: str  # The target's root and file, from the top of the archive.
    file: str


def _visible_files(folder: Path) -> list[str]:
    names = git.listed_files(folder, "--others") if git.repository(folder) else []
    return [name for name in names or os.listdir(folder) if "/." not in f"/{name}"]


def _files(folder: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """What git tracks, through submodules and linked folders; outside git, what is not hidden.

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
    # The campaign's own folder may lie in the tree; so may the tree, in the campaign's folder.
    return out not in top.parents and out in path.resolve().parents


def _paths(game: Game, out: Path) -> tuple[Path, list[Path]]:
    target = game.target
    top = git.repository(target.root)
    if not top or not git.listed_files(top, "--cached"):
        top = target.root
    paths = {*_files(top), *_files(target.root)}  # Git may not know the game's folder yet.
    if not any(target.builds[name].build for name in game.built):  # Prebuilt, so maybe ignored.
        paths.update(
            p.resolve() for n in game.built for p in inventory.programs(target, n).values()
        )
    wanted = [path for path in paths if top in path.parents and not _is_result(path, top, out)]
    return top, sorted(path for path in wanted if path.is_file())


def untracked(game: Game, out: Path) -> list[str]:
    """The new files in the game's folder that workers do not get."""
    root = game.target.root
    if not git.repository(root):
        return []
    top, sent = _paths(game, out.resolve())
    unsent = {root / name for name in git.listed_files(root, "--others")} - {*sent}
    names = (p.relative_to(root) for p in unsent if not _is_result(p, top, out.resolve()))
    return sorted(map(str, names))


def pack(game: Game, out: Path) -> tuple[Label, bytes]:
    top, paths = _paths(game, out.resolve())
    if sum(path.stat().st_size for path in paths) > MAX_BYTES:
        raise UserError(
            f"{top} holds over 1 GiB to send to workers. Have git ignore what is not needed."
        )
    buffer = io.BytesIO()
    # No times or owners, so that the same files give the same hash.
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in paths:
            data, entry = path.read_bytes(), tarfile.TarInfo(str(path.relative_to(top)))
            entry.size, entry.mode = len(data), 0o755 if os.access(path, os.X_OK) else 0o644
            archive.addfile(entry, io.BytesIO(data))
    root = game.target.root.relative_to(top)
    digest = hashlib.sha256(buffer.getvalue()).hexdigest()[:20]
    return Label(digest, str(root), str(root / game.target.path.name)), gzip.compress(
        buffer.getvalue(), 1
    )


def is_unpacked(label: Label) -> bool:
    return (cache.folder() / f"source-{label.digest}").exists()


def unpack_and_build(game: Game, label: Label, data: bytes | None, scratch: Scratch) -> Game:
    """`game` as it is on this machine. `data` may be None if it `is_unpacked`."""

    def extract(folder: Path) -> None:
        with tarfile.open(fileobj=io.BytesIO(data or b"")) as archive:
            archive.extractall(folder)

    top = cache.entry(f"source-{label.digest}", extract)
    (top / label.root).mkdir(parents=True, exist_ok=True)
    target = replace(game.target, root=top / label.root, path=top / label.file, tree=top)
    built = building.build(target, game.built, scratch, lambda _: None)
    for name, reason in built.unbuilt.items():
        raise UserError(f"a worker cannot make the {name} build: {reason}.")
    return replace(game, target=target)
