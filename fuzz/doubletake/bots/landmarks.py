"""Finds features for a game that has no marks: the glyphs and phrases on its screen."""

import functools
import re

from ..model.screen import Screen
from ..model.target import Target

_PHRASE = re.compile(r"\w+(?:[ :/]{1,2}\w+)*")
_WORD = re.compile(r"[^\W\d]{2}")
_NUMBER = re.compile(r"\d{1,18}")
_NUMBER_BITS = 3
_MAX_PHRASE = 60


def _rounded(digits: re.Match[str]) -> str:
    """Keeps only a number's top bits, so that a turn counter is seldom a new feature."""
    number = int(digits[0])
    dropped = max(0, number.bit_length() - _NUMBER_BITS)
    return str(number >> dropped << dropped)


@functools.lru_cache(maxsize=1 << 12)
def _phrases(row: str) -> tuple[str, ...]:
    phrases = filter(_WORD.search, _PHRASE.findall(row))
    return tuple(f"text {_NUMBER.sub(_rounded, phrase)[:_MAX_PHRASE]}" for phrase in phrases)


def on_screen(screen: Screen, target: Target) -> list[str]:
    """Names each phrase, such as "3 pearls", and each glyph."""
    rows = screen.masked_rows(target)
    glyphs = [f"glyph {glyph}" for glyph in sorted(set("".join(rows)))]
    return glyphs + [phrase for row in rows for phrase in _phrases(row)]


def in_view(view: str) -> str:
    """Names the set of glyphs that show together."""
    return "view " + "".join(sorted(set(view)))
