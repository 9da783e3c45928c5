"""Gives each process a home of its own, so that no run changes the user's or spoils the next.

Where namespaces are allowed it is an overlay: the real home to read, with writes thrown away.
Elsewhere it is an empty folder, and interpreters are told where their packages are.
"""

import contextlib
import functools
import os
import pwd
import shutil
import subprocess
import tempfile
from pathlib import Path

from ..model.target import Target
from ..support import cache

EMPTY_NOTE = (
    "Each process had an empty home, since this machine allows no overlay of the real one. "
    "If the game needs files from there, list them as 'from_home' in the target file."
)
_USER_FOLDERS = ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME")
_TOOLS = {
    "PYTHONUSERBASE": ".local",
    "PYENV_ROOT": ".pyenv",
    "CARGO_HOME": ".cargo",
    "RUSTUP_HOME": ".rustup",
    "GOPATH": "go",
    "NVM_DIR": ".nvm",
    "RBENV_ROOT": ".rbenv",
    "ASDF_DATA_DIR": ".asdf",
    "XAUTHORITY": ".Xauthority",
}


@functools.cache
def _overlay(*named: str) -> tuple[str, list[Path]] | None:
    """The program that covers folders, and the outermost of these. None if it cannot."""
    folders = {Path(name).resolve() for name in named if name and os.path.isdir(name)}
    outermost = sorted(f for f in folders if not folders & {*f.parents})
    if not os.path.isdir(named[0]) or Path("/") in folders:
        return None
    with contextlib.suppress(OSError, subprocess.CalledProcessError):
        program = str(cache.compiled(Path(__file__).with_name("overlay.c"), "-D_GNU_SOURCE"))
        with tempfile.TemporaryDirectory() as empty:
            trying = [program, empty, *map(str, outermost), "--", "true"]
            subprocess.run(trying, check=True, capture_output=True)
        return program, outermost
    return None


@functools.cache
def _registered_home() -> str:
    """Java, for one, asks the user database and not $HOME."""
    try:
        return pwd.getpwuid(os.getuid()).pw_dir
    except KeyError:
        return ""


def overlay() -> tuple[str, list[Path]] | None:
    named = (os.environ.get(name, "") for name in _USER_FOLDERS)
    return _overlay(os.path.expanduser("~"), _registered_home(), *named)


def bare(target: Target, home: Path) -> dict[str, str]:
    """Copies `from_home` into an empty folder, and returns the variables that make it the home."""
    real = Path(os.path.expanduser("~"))
    for name in target.from_home:
        source, copy = real / name, home / name
        if source.exists() and not copy.exists() and copy.resolve().is_relative_to(home.resolve()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, dirs_exist_ok=True, ignore_dangling_symlinks=True)
            else:
                shutil.copy(source, copy)
    tools = {name: real / path for name, path in _TOOLS.items() if name not in os.environ}
    variables = {name: str(path) for name, path in tools.items() if path.exists()}
    return {**variables, **dict.fromkeys(_USER_FOLDERS, ""), "HOME": str(home)}


def private(target: Target, scratch: Path, home: Path) -> tuple[list[str], dict[str, str]]:
    """What to put before a command, and what in its environment. `home` is an empty folder."""
    if not (found := overlay()):
        return [], bare(target, home)
    program, covered = found
    # Our own files must be shared, and an interpreter should keep what it compiles.
    shared = [f"+{path}" for path in (target.tree, scratch) if {*path.parents} & {*covered}]
    return [program, str(home), *map(str, covered), *shared, "--"], {}
