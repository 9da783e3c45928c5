"""Reads what the host writes while it watches a game. See remote/host/film.h."""

import contextlib
import json
from pathlib import Path
from typing import Any

from ..model.film import Film, Take


def path_in(folder: Path) -> Path:
    """Of the process that was started for `folder`."""
    return folder / ".film"


def read(folder: Path) -> Film:
    """Empty if the host saw nothing. One that was killed may have left half a line."""
    film = []
    with contextlib.suppress(OSError, ValueError), path_in(folder).open("rb") as lines:
        for line in lines:
            film.append(Take(*json.loads(line)))
    return film


def left_out(folder: Path) -> dict[str, str]:
    """Each path of the state that was not read, with the reason."""
    with contextlib.suppress(OSError):
        lines = Path(f"{path_in(folder)}.left-out").read_text(errors="replace").splitlines()
        return {path: reason for path, _, reason in (line.partition("\t") for line in lines)}
    return {}


def dump(folder: Path) -> Any:
    """The whole state at the take that `Setup.dump_at` named; None if there was no such take."""
    with contextlib.suppress(OSError, ValueError):
        return json.loads(Path(f"{path_in(folder)}.dump").read_bytes())
    return None
