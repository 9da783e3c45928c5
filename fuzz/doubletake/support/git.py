"""Runs git. The user's repository is only ever read."""

import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from .errors import UserError

# These carry `git -c` settings, such as a CI job's credentials, and name no repository.
_SETTING_VARIABLES = ("GIT_CONFIG_PARAMETERS", "GIT_CONFIG_COUNT")
# Hooks are off, since one may have started us. `git diff` must not rewrite the index.
_READ_ONLY = ("-c", "core.hooksPath=/dev/null", "-c", "diff.autoRefreshIndex=false")


@functools.cache
def _repository_variables() -> frozenset[str]:
    if not shutil.which("git"):
        return frozenset()
    listing = subprocess.run(["git", "rev-parse", "--local-env-vars"], capture_output=True)
    return frozenset(os.fsdecode(listing.stdout).split())


def neutral_environment() -> dict[str, str]:
    """Returns os.environ without the variables that tie git to one repository, as in a hook."""
    return {k: v for k, v in os.environ.items() if k not in _repository_variables()}


def run(folder: Path, *arguments: str, ok: tuple[int, ...] = (0,), stdin: str = "") -> str:
    settings = {name: os.environ[name] for name in _SETTING_VARIABLES if name in os.environ}
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *_READ_ONLY, *arguments],
            input=os.fsencode(stdin),
            capture_output=True,
            env={**neutral_environment(), **settings},
        )
    except FileNotFoundError:
        raise UserError("git is not installed. Install it with: apt-get install git") from None
    if done.returncode not in ok:
        words = (done.stderr or done.stdout).decode(errors="replace").strip()
        command = next(word for word in arguments if not word.startswith("-") and "=" not in word)
        raise UserError(f"git {command} failed in {folder}: {words}")
    return os.fsdecode(done.stdout)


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


def is_dirty(top: Path) -> bool:
    """Says whether the working tree differs from HEAD, or has new files."""
    with tempfile.TemporaryDirectory() as elsewhere:  # LFS stores each changed file that it sees.
        diff = ("-c", f"lfs.storage={elsewhere}", "diff", "--no-ext-diff", "--shortstat")
        return bool(run(top, *diff, "HEAD", "--") or listed_files(top, "--others"))
