"""Keys, written as chords such as `Shift+Left`."""

import functools
import string
from typing import Any

from .errors import suggest

CODES = (
    *string.ascii_uppercase,
    *(f"D{digit}" for digit in range(10)),
    *(f"NumPad{digit}" for digit in range(10)),
    *(f"F{number}" for number in range(1, 13)),
    *("Up", "Down", "Left", "Right", "Enter", "Space", "Esc", "QuestionMark"),
)
MODIFIERS = ("Ctrl", "Alt", "Shift")

# Clockwise, so that neighbours in this table are 45 degrees apart.
COMPASS = {
    "north": (0, -1),
    "northeast": (1, -1),
    "east": (1, 0),
    "southeast": (1, 1),
    "south": (0, 1),
    "southwest": (-1, 1),
    "west": (-1, 0),
    "northwest": (-1, -1),
}


@functools.lru_cache(maxsize=1024)
def canonical(chord: str) -> str:
    """`chord` with its modifiers in the protocol's order. Raises ValueError if it is no key."""
    *modifiers, code = chord.split("+")
    for modifier in modifiers:
        if modifier not in MODIFIERS:
            raise ValueError(f"'{modifier}' is not a modifier. {suggest(modifier, MODIFIERS)}")
    if code not in CODES:
        raise ValueError(f"'{code}' is not a key. {suggest(code, CODES)}")
    return "+".join([name for name in MODIFIERS if name in modifiers] + [code])


def request(chord: str) -> dict[str, Any]:
    """The plain protocol's message for `chord`."""
    *modifiers, code = chord.split("+")
    return {"code": code, **{name.lower(): name in modifiers for name in MODIFIERS}}
