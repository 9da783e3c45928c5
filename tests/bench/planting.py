"""Makes scratch copies of comedown and of duel, with faults patched into them."""

import shutil
import subprocess
from pathlib import Path
from typing import Iterable

from doubletake.support import cache, git
from doubletake.support.errors import UserError
from doubletake.targets import target_file

from . import catalogue
from .catalogue import Patch
from .common import ROOT

TARGET = Path("fuzz/targets/comedown.toml")
_COPIED = ("Makefile", ".gitignore", "mk", "game", "remote", "fuzz", "scripts")
_GIT_SETTINGS = ("user.name=doubletake", "user.email=", "commit.gpgsign=false", "core.hooksPath=")


def _copy_tree(source: Path, folder: Path) -> None:
    """Keeps modification times, so that make redoes only what a patch touches."""
    builds = [name or "fuzz" for name in target_file.load(source / TARGET).builds]
    built = ["cjson", "objects/commit", *builds, *(f"objects/{name}" for name in builds)]
    for name in (*_COPIED, *(f"build/{name}" for name in built)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if (source / name).is_dir():
            ignore = shutil.ignore_patterns("__pycache__")
            shutil.copytree(source / name, folder / name, symlinks=True, ignore=ignore)
        elif (source / name).exists():
            shutil.copy2(source / name, folder / name)


def _commit(folder: Path) -> None:
    git.run(folder, "init", "--quiet")
    git.run(folder, "add", "--all")
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    git.run(folder, *settings, "commit", "--quiet", "--message", "The game without patches")


def apply(patch: Patch, folder: Path, *options: str) -> None:
    command = ["patch", "-p1", "--fuzz=1", "--force", "--no-backup-if-mismatch", *options]
    try:
        done = subprocess.run(
            [*command, "--input", patch.path], cwd=folder, capture_output=True, text=True
        )
    except FileNotFoundError:
        raise UserError("patch is not installed. Install it with: apt-get install patch") from None
    if done.returncode:
        words = (done.stdout + done.stderr).strip()
        raise UserError(f"{patch.path} no longer applies. Bring it up to date:\n{words}")


def plant(patches: Iterable[Patch | str], folder: Path, source: Path = ROOT) -> Path:
    """Copies `source` into a new or empty folder, patches it, and returns its target file.

    The copy is a repository whose HEAD is the game without the patches.
    """
    chosen = [catalogue.named(patch) if isinstance(patch, str) else patch for patch in patches]
    folder = folder.resolve()
    with cache.locked((source / TARGET).parent):  # No build is halfway through a file.
        _copy_tree(source, folder)
    _commit(folder)
    for patch in chosen:
        apply(patch, folder)
    return folder / TARGET


def plant_duel(fault: str | None, tree: Path) -> Path:
    """Copies examples/duel into `tree`, with one of its own faults or none. Returns the copy."""
    copy = tree / "examples" / Path(fault or "clean").name
    shutil.copytree(ROOT / "examples/duel", copy)
    if not (tree / "remote").exists():
        (tree / "remote").symlink_to(ROOT / "remote")  # duel's makefile looks for it there.
    if fault:
        subprocess.run(["patch", "-sp1", "-i", f"faults/{fault}.patch"], cwd=copy, check=True)
    return copy
