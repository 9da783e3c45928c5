"""Reads the keys that a question or a menu offers, such as [ynq], (a-c) or "b - a dagger"."""

import re
from typing import Iterable

from ..model.keys import typing

OFFERED = "an offered key"  # The name of the move that presses one of them.

_LIST = re.compile(r"\[([A-Za-z$-]+)(?:\]| or )")
_RANGE = re.compile(r"(?<![^\s(\[:,])([a-z])-([a-z])\b")
_ENTRY = re.compile(r"(?<![^\s(\[])([A-Za-z0-9])(?: - \S|[)\]] ?[A-Za-z]|\. [A-Za-z])")


def offered_keys(rows: Iterable[str]) -> tuple[str, ...]:
    letters = ""
    for row in rows:
        listed = " ".join(_LIST.findall(row))
        letters += listed + "".join(_ENTRY.findall(row))
        for first, last in _RANGE.findall(row) + re.findall(r"([a-z])-([a-z])", listed):
            letters += "".join(map(chr, range(ord(first), ord(last) + 1)))
    return typing("".join(dict.fromkeys(letters.replace(" ", "").replace("-", ""))))
