"""Keeps a game's words from acting on whatever shows them."""

import re

_CONTROLS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: str) -> str:
    """`text` with control characters spelled out, fit for a terminal, XML or HTML."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def clip(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def last_lines(text: str, count: int) -> str:
    return "\n".join(clip(line, 300) for line in text.rstrip().splitlines()[-count:])


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "s")


def without_numbers(text: str) -> str:
    """What stays the same in a message from one case to the next."""
    return re.sub(r"0x\w+|-?\d+(\.\d+)?", "N", text)
