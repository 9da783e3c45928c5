"""Puts an unmodified game's command under the host. docs/hosting.md describes that program."""

import re
from pathlib import Path
from typing import Iterable

from ..model.target import SDL, Target
from ..support.errors import UserError
from . import native

CANNOT_DRIVE = 125
_REFUSAL = re.compile(r"^doubletake-host: (.*)", re.MULTILINE)


def home_beside(folder: Path) -> Path:
    """What fills the home of the process that is started for `folder`."""
    return folder.with_name(f"{folder.name}.home")


def command(
    target: Target,
    folder: Path,
    home: Path,
    attended: bool,
    more: Iterable[str] = (),
) -> list[str]:
    """What goes before the game's own words. It starts in `folder`, with a copy of `home`."""
    options = [f"--folder={folder}", f"--home={home}"]
    options.append("--size={}x{}".format(*target.screen.size))
    options += ("--mask={2}x{3}+{0}+{1}".format(*mask) for mask in target.screen.masks)
    if not attended:
        options.append("--unattended")
    return [str(native.host(target.host == SDL)), *options, *more, "--"]


def raise_refusal(target: Target, status: int | None, log: str) -> None:
    """A game that the host cannot drive, or the sandbox cannot confine, has not failed."""
    if status == CANNOT_DRIVE and (said := _REFUSAL.search(log)):
        output = "".join(f"\n| {line}" for line in log[: said.start()].splitlines()[-8:])
        raise UserError(f"{said[1]}.{output}")
