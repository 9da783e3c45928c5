"""What the harness asks of git. The user's repository is only ever read."""

import functools
import os
import shutil
import subprocess
from pathlib import Path

from .errors import UserError

MAX_UNTRACKED_FILES = 200
MAX_UNTRACKED_BYTES = 1 << 20


@functools.cache
def _repository_variables() -> frozenset[str]:
    if not shutil.which("git"):
        return frozenset()
    listing = subprocess.run(["git", "rev-parse", "--local-env-vars"], capture_output=True)
    return frozenset(os.fsdecode(listing.stdout).split())


def neutral_environment() -> dict[str, str]:
    """os.environ, less what ties git to one repository, as it is tied inside a hook."""
    return {k: v for k, v in os.environ.items() if k not in _repository_variables()}


def run(folder: Path, *arguments: str, ok: tuple[int, ...] = (0,)) -> str:
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=neutral_environment(),
        )
    except FileNotFoundError:
        raise UserError("git is not installed. Install it with: apt-get install git") from None
    if done.returncode not in ok:
        words = (done.stderr or done.stdout).decode(errors="replace").strip()
        raise UserError(f"git {arguments[0]} failed in {folder}: {words}")
    return done.stdout.decode(errors="surrogateescape")


def repository(folder: Path) -> Path | None:
    try:
        return Path(run(folder, "rev-parse", "--show-toplevel").rstrip("\n"))
    except UserError:
        return None


def commit(top: Path, ref: str) -> str:
    try:
        return run(top, "rev-parse", "--verify", "--end-of-options", f"{ref}^{{commit}}").strip()
    except UserError:
        raise UserError(f"'{ref}' names no commit in {top}. `git log` lists them.") from None


def listed_files(top: Path, *options: str) -> list[str]:
    return run(top, "ls-files", "-z", "--exclude-standard", *options).split("\0")[:-1]


def uncommitted_diff(top: Path) -> str:
    """A patch from HEAD to the working tree, with small new files."""
    patches = [run(top, "diff", "--no-ext-diff", "--no-color", "HEAD")]
    for name in listed_files(top, "--others")[:MAX_UNTRACKED_FILES]:
        if (top / name).is_file() and (top / name).stat().st_size <= MAX_UNTRACKED_BYTES:
            new_file = ("diff", "--no-color", "--no-index", "--", "/dev/null", name)
            patches.append(run(top, *new_file, ok=(0, 1)))
    return "".join(patches)


def check_out(top: Path, revision: str, tree: Path) -> None:
    """Makes `tree` a working tree of `revision`.

    It is a clone that borrows `top`'s objects. Unlike `git worktree`, that leaves no record in
    the user's repository, however the harness ends.
    """
    if not tree.exists():
        partial = tree.with_name(tree.name + ".partial")
        shutil.rmtree(partial, ignore_errors=True)
        run(top, "clone", "--quiet", "--shared", "--no-checkout", ".", str(partial))
        partial.rename(tree)
    (tree / ".git" / "index.lock").unlink(missing_ok=True)  # A killed run may have held it.
    run(tree, "checkout", "--quiet", "--force", "--detach", revision)
    if (tree / ".gitmodules").exists():
        run(tree, "submodule", "update", "--init", "--recursive")
