"""Formats text for people, and keeps a game's output from controlling whatever displays it."""

import re

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """Spells out control characters, so that `text` is safe in a terminal, in XML and in HTML."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def last_lines(text: str, count: int) -> str:
    return "\n".join(clip(line, 300) for line in text.rstrip().splitlines()[-count:])


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def without_numbers(text: str) -> str:
    """Replaces each number with N, leaving what is the same in a message from case to case."""
    return re.sub(r"0x\w+|-?\d+(\.\d+)?", "N", text)
