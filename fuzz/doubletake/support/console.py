"""Prints to the terminal. Nothing is read as markup, since much of the text comes from a game."""

from typing import Callable

from rich.console import Console
from rich.status import Status
from rich.text import Text

from .text import printable

Say = Callable[[str], None]

console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(words: str, style: str = "") -> None:
    console.print(Text(printable(words), style))


def meanwhile(words: str) -> Status:
    """Shows a spinner with `words` during a `with` block, if the output is a terminal."""
    return Console(stderr=True).status(Text(words))
