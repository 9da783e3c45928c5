"""The films that the host writes of a game in a window."""

import contextlib
import json
from pathlib import Path

from ..model.film import Film, Take


def path_in(folder: Path) -> Path:
    """Of the process that was started for `folder`."""
    return folder / ".film"


def read(folder: Path) -> Film:
    """Empty if the game showed no frame. One that was killed may have left half a line."""
    film = []
    with contextlib.suppress(OSError, ValueError), path_in(folder).open("rb") as lines:
        for line in lines:
            film.append(Take(*json.loads(line)))
    return film
