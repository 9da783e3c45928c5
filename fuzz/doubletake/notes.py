"""Reads the keys, delays and screen sizes that a game noted in a player's replay.

docs/failures.md gives the format: JSON Lines, of which all others are passed over.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from .errors import UserError
from .keys import canonical

MAX_LINE_BYTES = 256 << 20


@dataclass(frozen=True)
class Note:
    key: str
    delay_ms: int  # Since the key before.
    screen: tuple[int, int] | None
    step: int  # Of the last checkpoint before it.


@dataclass(frozen=True)
class Notes:
    seed: int
    cheat: bool
    notes: list[Note]
    unexplained_step: int | None  # The first that no noted key led to, such as a load.


def _objects(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            try:
                if line.strip().removeprefix(b"\xef\xbb\xbf"):
                    yield number, json.loads(line)
            except (ValueError, RecursionError):
                if line.endswith(b"\n"):  # A torn last line is no error.
                    raise UserError(f"{path}:{number}: not JSON, so not a replay with notes.")


def read(path: Path) -> Notes:
    lines = _objects(path)
    header: Any
    number, header = next(lines, (1, {}))
    notes: list[Note] = []
    step, unexplained = 0, None
    try:
        seed, cheats = int(header["seed"]), header.get("cheats") or {}
        for number, line in lines:
            if note := line.get("note"):
                size = note.get("screen")
                screen = (int(size[0]), int(size[1])) if size else None
                notes.append(Note(canonical(note["key"]), int(note["delay_ms"]), screen, step))
            elif "step" in line:
                keyed = notes and notes[-1].step == step
                step = int(line["step"])
                if step and not keyed:
                    unexplained = unexplained or step
            elif "load" in line:
                unexplained = unexplained or step + 1
        return Notes(seed, any(cheats.values()), notes, unexplained)
    except (KeyError, IndexError, TypeError, ValueError, AttributeError) as error:
        raise UserError(
            f"{path}:{number}: expected a header with a seed, then noted keys ({error!r}). "
            "Name a replay that was recorded with notes, as by --checkpoints full."
        ) from None
