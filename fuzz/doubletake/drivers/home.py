"""Makes a home in the scratch folder, for a hosted game or an unconfined ported one."""

import contextlib
import os
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

from ..model.target import Target
from ..support.process import Process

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


@dataclass
class Lease:
    """A home that has moved to a usual name while its `process` runs. A link stays behind."""

    home: Path
    name: Path
    process: Process | None = None

    def end(self) -> None:
        with contextlib.suppress(FileNotFoundError):  # Its room has been emptied.
            self.home.unlink()
            self.name.rename(self.home)
        shutil.rmtree(self.name, ignore_errors=True)


_leases: dict[int, list[Lease]] = {}  # By thread.


def under_usual_name(home: Path, scratch: Path) -> Lease:
    """Gives `home` the name that the last run's had, since a game may show where it saves.

    The sandbox does that with a mount, so this is for unconfined games.
    """
    thread = threading.get_native_id()
    running = []
    for lease in _leases.get(thread, ()):
        if lease.process and lease.process.wait(0) is None:
            running.append(lease)
        else:
            lease.end()
    _leases[thread] = running
    for lease in running:
        if lease.home == home:
            return lease
    number = 0
    while (name := scratch / f"home-{thread:07}-{number}").exists():
        number += 1
    home.rename(name)
    home.symlink_to(name)
    running.append(Lease(home, name))
    return running[-1]
