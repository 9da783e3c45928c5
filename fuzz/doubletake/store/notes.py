"""Reads the keys, delays and screen sizes that a game noted in a player's replay.

The replay is in JSON Lines, as docs/failures.md describes. Lines of any other kind are skipped.
"""

import contextlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Iterator

from ..model.keys import canonical
from ..model.note import Note
from ..support import files
from ..support.errors import UserError
from ..support.text import clip

MAX_LINE_BYTES = 256 << 20
_REMEDY = "Name a replay with noted keys, as the game wrote it."


@dataclass(frozen=True)
class Notes:
    seed: int
    cheat: bool
    notes: list[Note]
    unexplained_step: int | None  # The first step that no noted key led to, such as a load.


def _objects(path: Path) -> Iterator[tuple[int, Any]]:
    with path.open("rb") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES), b""), 1):
            try:
                text = files.decode(line)
                if text.strip():
                    yield number, json.loads(text)
            except (ValueError, RecursionError):
                if line.endswith(b"\n"):  # A crash may have cut the last line short.
                    raise UserError(f"{path}:{number}: not a line of JSON. {_REMEDY}")


def _whole(value: Any, name: str) -> int:
    """Reads a whole number. It may be written as decimal text, which a large seed has to be."""
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        number = int(value)
        # A float from 2^53 up has been rounded, and as a seed it would start another game.
        if 0 <= number < (1 << 53 if isinstance(value, float) else 1 << 64):
            return number
    found = "missing" if value is None else clip(json.dumps(value), 40)
    raise ValueError(f"'{name}' must be a whole number from 0 to 2^64-1, and is {found}.")


def _object(value: Any, name: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ValueError(f"{name} is not a JSON object.")
    return value


def _note(fields: dict[str, Any], step: int) -> Note:
    key, size = fields.get("key"), fields.get("screen")
    if not isinstance(key, str):
        raise ValueError("the note names no 'key'.")
    if size and not (isinstance(size, list) and len(size) == 2):
        raise ValueError("'screen' is not [width, height].")
    screen = (_whole(size[0], "screen"), _whole(size[1], "screen")) if size else None
    delay: Any = fields.get("delay_ms")
    if isinstance(delay, int | float):
        delay = max(0, delay)  # The player's clock may have been set back.
    return Note(canonical(key), _whole(delay, "delay_ms"), screen, step)


def read(path: Path) -> Notes:
    lines = _objects(path)
    number, first = next(lines, (0, None))
    if not number:
        raise UserError(f"{path}: empty, or without one whole line of JSON. {_REMEDY}")
    notes: list[Note] = []
    step, unexplained = 0, None
    try:
        header = _object(first, "the header")
        seed = _whole(header.get("seed"), "seed")
        cheats = _object(header.get("cheats") or {}, "'cheats'")
        for number, value in lines:
            line = value if isinstance(value, dict) else {}
            if note := line.get("note"):
                notes.append(_note(_object(note, "'note'"), step))
            elif "step" in line:
                keyed = notes and notes[-1].step == step
                step = _whole(line["step"], "step")
                if step and not keyed:
                    unexplained = unexplained or step
            elif "load" in line:
                unexplained = unexplained or step + 1
        return Notes(seed, any(cheats.values()), notes, unexplained)
    except ValueError as error:
        raise UserError(f"{path}:{number}: {error} {_REMEDY}") from None
