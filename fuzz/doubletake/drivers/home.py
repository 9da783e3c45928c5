"""Makes a home in the scratch folder, and puts the user's own saves where the game will look.

A ported game gets such a home only if it is unconfined, or has saves to find there.
"""

import contextlib
import os
import shutil
import threading
from dataclasses import dataclass
from pathlib import Path

from ..model.target import IN_HOME, SaveFile, Target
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

# A game may show a save's date, so every copy has this one: the first day of 2020.
_DATE_OF_SAVES = 1_577_836_800


def _put(data: bytes, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    os.utime(path, (_DATE_OF_SAVES, _DATE_OF_SAVES))


def has_saves_in_home(target: Target) -> bool:
    return any(place.startswith(IN_HOME) for place, _ in target.own_saves)


def _outside_home(target: Target) -> list[SaveFile]:
    return [save for save in target.own_saves if not save.place.startswith(IN_HOME)]


def put_saves_in_scratch(target: Target, folder: Path) -> None:
    """Places the saves that belong in the game's working folder, which is a scratch folder."""
    for place, data in _outside_home(target):
        if not os.path.isabs(place):
            _put(data, folder / place)


def put_saves_in_changes(
    target: Target, starts_in_root: bool, changes: Path, later: Path | None
) -> bool:
    """Places the saves that belong in real folders. Returns whether there are any.

    The sandbox lays each folder of `changes` over the real one that it is named after. `later`
    is laid out alike, and has what the game has saved since, which must not be hidden.
    """
    saves = [save for save in _outside_home(target) if starts_in_root or os.path.isabs(save.place)]
    replaced = (
        {str(p.relative_to(later)).replace("\\", "/") for p in later.rglob("*")} if later else ()
    )
    for place, data in saves:
        if str(path := (target.root / place).resolve()) in replaced:
            continue
        real = target.root if path.is_relative_to(target.root) else path.parent
        while not real.is_dir():
            real = real.parent
        _put(data, changes / str(real).replace("/", "\\") / path.relative_to(real))
    return bool(saves)


def bare(target: Target, home: Path) -> dict[str, str]:
    """Fills a folder with the saves and `from_home`. Returns the variables that make it home."""
    real, is_unused = Path(os.path.expanduser("~")), not any(home.iterdir())
    for name in target.from_home:
        source, copy = real / name, home / name
        if source.exists() and not copy.exists() and copy.resolve().is_relative_to(home.resolve()):
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_dir():
                shutil.copytree(source, copy, dirs_exist_ok=True, ignore_dangling_symlinks=True)
            else:
                shutil.copy(source, copy)
    if is_unused:  # In any other, an earlier game may have replaced or deleted a save.
        for place, data in target.own_saves:
            if place.startswith(IN_HOME):
                _put(data, home / place.removeprefix(IN_HOME))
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
