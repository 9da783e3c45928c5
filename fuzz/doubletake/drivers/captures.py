"""Reads what the host writes while it watches a game. The host's option for that is --film."""

import contextlib
import json
import os
from pathlib import Path
from typing import Any

from ..model.capture import Captures, Capture

_LONGEST_LINE = 1 << 15  # Bytes. A capture has one short hash for each field of the state.


def path_in(folder: Path) -> Path:
    """Returns the file of the process that was started for `folder`."""
    return folder / ".film"


def read(folder: Path) -> Captures:
    """Returns none if the host saw nothing. A host that was killed may have left half a line."""
    found = []
    with contextlib.suppress(OSError, ValueError), path_in(folder).open("rb") as lines:
        for line in lines:
            found.append(Capture(*json.loads(line)))
    return found


def last_ms(folder: Path) -> int | None:
    """Returns the virtual time of the latest capture, without reading all of them."""
    with contextlib.suppress(OSError, ValueError, IndexError), path_in(folder).open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _LONGEST_LINE))
        return int(json.loads(file.read().splitlines()[-1])[0])
    return None


def left_out(folder: Path) -> dict[str, str]:
    """Returns each path of the state that was not read, with the reason."""
    with contextlib.suppress(OSError):
        lines = Path(f"{path_in(folder)}.left-out").read_text(errors="replace").splitlines()
        return {path: reason for path, _, reason in (line.partition("\t") for line in lines)}
    return {}


def dump(folder: Path) -> Any:
    """Returns the whole state at the capture that `Setup.dump_at` named, if there was one."""
    with contextlib.suppress(OSError, ValueError):
        return json.loads(Path(f"{path_in(folder)}.dump").read_bytes())
    return None
